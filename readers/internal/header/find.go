// Package header finds the header among the first rows of a text file or a
// sheet, and turns it into columns.
//
// The first row is the header unless it is plainly a title or an export note.
// Taking a header for a title loses rows with no finding, while the opposite
// mistake shows as missing columns, so every doubt goes to the first row.
package header

import (
	"slices"
	"strings"

	"github.com/schemascope/schemascope/batch"
)

const (
	// maxTitles is the most rows, comments aside, that can stand above a header.
	maxTitles = 40
	// bodyRows is how many rows below a header are compared with it.
	bodyRows = 20
	// Window is how many rows Find can use, not counting leading comments.
	Window = maxTitles + 1 + bodyRows
)

// Finder finds headers.
type Finder struct {
	declared map[string]bool
}

// NewFinder returns a finder that expects some of these names, if any.
func NewFinder(declared []string) Finder {
	finder := Finder{make(map[string]bool, len(declared))}
	for _, name := range declared {
		finder.declared[strings.ToLower(strings.TrimSpace(name))] = true
	}
	return finder
}

// Known counts the declared names in a row.
func (f Finder) Known(row Row) int {
	if len(f.declared) == 0 {
		return 0
	}
	seen := map[string]bool{}
	for _, cell := range row.Cells {
		if name := strings.ToLower(strings.TrimSpace(batch.Decode(cell))); f.declared[name] {
			seen[name] = true
		}
	}
	return len(seen)
}

// Find returns the index of the header among rows, of which there is at least one.
func (f Finder) Find(rows []Row) int {
	first := f.afterComments(rows)
	rows = rows[first:]
	known := f.Known(rows[0])
	if known >= 2 {
		return first
	}
	if at := f.byName(rows, known); at > 0 {
		return first + at
	}
	if at := byShape(rows); at > 0 && f.Known(rows[at]) >= known {
		return first + at
	}
	return first
}

// afterComments steps over leading comments, but not over a header that starts
// like one, as "#,name" and "# of items" do.
func (f Finder) afterComments(rows []Row) int {
	next := slices.IndexFunc(rows, func(row Row) bool { return !row.Comment() })
	if next <= 0 {
		return 0
	}
	last, below := rows[next-1], rows[next]
	if f.Known(below) > max(f.Known(rows[0]), f.Known(last)) {
		return next
	}
	split := func(row Row) bool { return row.filled() > 1 && (!row.Prose || below.Prose) }
	if at := slices.IndexFunc(rows[:next], func(row Row) bool {
		return split(row) && len(row.Cells) == len(below.Cells) && row.filled() >= below.filled() && row.names() && !row.labelled()
	}); at >= 0 {
		return at
	}
	switch {
	case f.Known(last) > f.Known(below), split(last) && !below.names() && !lone(below):
		return next - 1
	case len(below.Cells) == 1 && (!slices.ContainsFunc(rows[:next], Row.wordy) || kindOf(below.lead()) != word):
		return 0
	default:
		return next
	}
}

// byName finds a lower row that has more of the declared names than the first.
func (f Finder) byName(rows []Row, known int) int {
	best, widest := 0, 0
	for at := 1; at < min(len(rows), maxTitles+1); at++ {
		widest = max(widest, rows[at-1].filled())
		row := rows[at]
		// A value can happen to be a field's name, so one name needs more to go on.
		found := f.Known(row)
		apart := row.filled() > widest || row.AfterGap
		if found > known && (found >= 2 && (apart || found*2 > row.filled()) || apart && found*2 > len(f.declared)) {
			best, known = at, found
		}
	}
	return best
}

// byShape finds the first row that plainly heads a table under titles or notes.
func byShape(rows []Row) int {
	for at := 1; at < min(len(rows), maxTitles+1); at++ {
		above, row, body := rows[:at], rows[at], rows[at+1:min(len(rows), at+1+bodyRows)]
		if kindOf(above[at-1].lead()) == quantity {
			break
		}
		if row.names() && heads(row, body) && preamble(above, row, body) {
			return at
		}
		noted := every(above, func(r Row) bool { return r.filled() == 1 && r.labelled() })
		if noted && row.AfterGap && !row.labelled() && kindOf(row.lead()) == word && every(rows[at:], lone) {
			return at
		}
	}
	return 0
}

// heads reports whether most of the body has the shape of row, and row names
// most of its columns.
func heads(row Row, body []Row) bool {
	alike := 0
	for _, below := range body {
		if below.span() <= len(row.Cells) && len(below.Cells) >= row.span() && below.filled() < 2*row.filled() {
			alike++
		}
	}
	if len(body) > 0 && body[0].filled() > row.filled() && body[0].names() {
		return false
	}
	return alike*2 >= len(body)
}

// preamble reports whether the rows above are plainly no part of row's table.
func preamble(above []Row, row Row, body []Row) bool {
	first, typed := above[0], overValues(row, body)
	width := func(r Row) int {
		if r.Comment() && !first.Comment() || r.Prose && !row.Prose && (row.AfterGap || r.filled() < row.filled()) {
			return 1
		}
		return r.filled()
	}
	if every(above, func(r Row) bool { return width(r) == 1 }) {
		// Several lone cells and a gap could also be one column with a null in it.
		titled := len(above) == 1 || len(first.Cells) > 1 && !first.Prose || first.wordy() && len(body) > 0 && !row.Prose
		switch {
		case typed, every(above, Row.labelled), row.AfterGap && titled:
			return true
		case len(body) == 0 || row.Prose:
			return false
		default:
			return every(above, Row.wordy) && (row.filled() > 2 || first.span() < len(first.Cells)) ||
				len(above) == 1 && row.filled() > 2 && len(first.Cells) == len(row.Cells)
		}
	}
	if repeats(first, row) {
		return false
	}
	narrower := every(above, func(r Row) bool { return width(r) < row.filled() })
	switch {
	case every(above, func(r Row) bool { return width(r) == 1 || r.labelled() }):
		return typed || row.AfterGap
	case row.AfterGap && narrower:
		return typed || every(above, func(r Row) bool { return width(r)*2 <= row.filled() })
	case row.AfterGap:
		return typed && !first.names() && every(above, func(r Row) bool { return width(r) <= 2 })
	default:
		// Group names over the column names, or "key,value" notes with no gap below.
		grouped := every(above, func(r Row) bool {
			return width(r) == 1 || r.gappy() || r.span() < len(r.Cells) && width(r)*3 <= row.filled()*2
		})
		return typed && narrower && (grouped || !first.names() || width(first) == 1 && first.wordy())
	}
}

// overValues reports whether a word in row stands over a column of numbers or dates.
func overValues(row Row, body []Row) bool {
	for i := range row.Cells {
		if kindOf(row.cell(i)) != word {
			continue
		}
		values, words := 0, 0
		for _, below := range body {
			if found := kindOf(below.cell(i)); found == word {
				words++
			} else if found != nothing {
				values++
			}
		}
		if values > 2*words {
			return true
		}
	}
	return false
}

// repeats reports whether row starts with the same two names as first, which
// makes it a header written again for rows that have grown.
func repeats(first, row Row) bool {
	return first.filled() > 1 && first.cell(0) == row.cell(0) && first.cell(1) == row.cell(1) && first.cell(1) != ""
}

func lone(row Row) bool { return row.filled() == 1 }

func every(rows []Row, holds func(Row) bool) bool {
	return !slices.ContainsFunc(rows, func(row Row) bool { return !holds(row) })
}
