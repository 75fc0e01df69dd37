package csv

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// awkwardColumns make values that hold separators, quotes and what titles look like.
var awkwardColumns = [][]string{
	{"1", "22", "-3", "2019", ""},
	{"2,5", "1.234,75", "3"},
	{"2.5", "1,234.75", "n/a"},
	{"2024-01-31", "2024-02-01"},
	{"Oslo", "Lima", "New York", ""},
	{"Smith, Jo", "Doe, Al", "Cher"},
	{"a;b;c", "d;e;f"},
	{"a|b", "c|d|e", "f"},
	{"# 1", "#fff", "Note: late", "two\nlines", `5" nail`, "a\tb"},
	{""},
}

var awkwardNames = []string{"id", "Full name", "kg", "Price, EUR", "a;b", "in|out", "Q1: age", "# of items", "2024", "größe", "x.y"}

// savedTable returns a table as a program would save it, and the names in its header.
func savedTable(random *rand.Rand, separator, padding, lineEnd string) (text string, names []string) {
	width, quoteAll := 2+random.IntN(6), random.IntN(4) == 0
	var columns [][]string
	for _, name := range random.Perm(len(awkwardNames))[:width] {
		names, columns = append(names, awkwardNames[name]), append(columns, awkwardColumns[random.IntN(len(awkwardColumns))])
	}
	var saved strings.Builder
	for row := range 2 + random.IntN(80) {
		for i, cell := range names {
			if row > 0 {
				cell = columns[i][random.IntN(len(columns[i]))]
			}
			if quoteAll || strings.ContainsAny(cell, separator+"\"\n") {
				cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
			}
			if i > 0 {
				saved.WriteString(separator + padding)
			}
			saved.WriteString(cell)
		}
		saved.WriteString(lineEnd)
	}
	return saved.String(), names
}

func TestSavedTablesAreRecognised(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 2))
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	var cases []sniffCase
	for i := range 2000 {
		separator, padding, lineEnd := pick(",", ",", ";", "\t", "|"), pick("", "", "", " "), pick("\n", "\r\n", "\r")
		text, names := savedTable(random, separator, padding, lineEnd)
		c, above := sniffCase{name: fmt.Sprint(i)}, ""
		if random.IntN(2) == 0 {
			c.declared = strings.Join(names, "/")
			above = pick("", "Weights in May\n\n", "# Exported: today\n# Source: scales, Oslo\n", "Exported: today\nRows: 3\n\n")
		}
		c.text = above + text
		c.want = fmt.Sprintf("%s%s %d %s", separator, strings.Repeat("_", len(padding)), strings.Count(above, "\n")+2, strings.Join(names, "/"))
		cases = append(cases, c)
	}
	checkSniffs(t, cases)
}
