package readers_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/schemascope/schemascope/pipeline"
	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/readers/internal/fixture"
	"github.com/schemascope/schemascope/schema"
)

// column holds its values as text. An empty one is null.
type column struct {
	name   string
	kind   schema.Type
	values []string
}

type table []column

func (t table) rows() int { return len(t[0].values) }

func (t table) slice(from, to int) table {
	sliced := slices.Clone(t)
	for i := range sliced {
		sliced[i].values = t[i].values[from:to]
	}
	return sliced
}

var (
	epoch = time.Date(1999, 12, 31, 0, 0, 0, 0, time.UTC)
	words = []string{"Oslo", "Smith, Jo", "a;b", "c|d", "two\nlines", `5" nail`, "größe 樫", "a\ttab", "<b>&amp;", `back\slash`, "a value too long for a view"}
)

// spell returns the nth value of a type. No two are equal, and none fits a narrower type.
func spell(kind schema.Type, n int) string {
	switch kind {
	case schema.Integer:
		return fmt.Sprint((n*n*n + 2) * (1 - n%2*2))
	case schema.Float:
		return fmt.Sprintf("%d.%02d25", n/100, n%100)
	case schema.Boolean:
		return fmt.Sprint(n%2 == 0)
	case schema.Date:
		return epoch.AddDate(0, 0, n).Format(time.DateOnly)
	case schema.Datetime:
		return epoch.Add(time.Duration(n) * 4001 * time.Second).Format(time.DateTime)
	default:
		return fmt.Sprint(words[n%len(words)], " ", n/len(words))
	}
}

func randomTable(random *rand.Rand, rows int) table {
	kinds := []schema.Type{schema.Integer, schema.Float, schema.Boolean, schema.Date, schema.Datetime, schema.String}
	generated := make(table, 1+random.IntN(7))
	for i := range generated {
		kind, nulls, spread := kinds[random.IntN(len(kinds))], []int{0, 0, 10, 90, 100}[random.IntN(5)], 1+random.IntN(2*rows)
		generated[i] = column{name: fmt.Sprintf("%s é%d", kind, i), kind: kind}
		for row := range rows {
			// Text formats cannot tell empty rows at either end from padding.
			value, edge := "", i == 0 && (row == 0 || row == rows-1)
			if edge || random.IntN(100) >= nulls {
				value = spell(kind, random.IntN(spread))
			}
			generated[i].values = append(generated[i].values, value)
		}
	}
	return generated
}

const countsLine = "%s: %d rows, %d null, %d distinct, %s"

func (t table) counts() (lines []string) {
	for _, c := range t {
		values := slices.DeleteFunc(slices.Sorted(slices.Values(c.values)), func(value string) bool { return value == "" })
		kind, nulls := c.kind, t.rows()-len(values)
		if len(values) == 0 {
			kind = schema.Unknown
		}
		lines = append(lines, fmt.Sprintf(countsLine, c.name, t.rows(), nulls, len(slices.Compact(values)), kind))
	}
	return lines
}

func checkCounts(t *testing.T, data string, threads int, want table) {
	t.Helper()
	source, err := readers.Open(t.Context(), data, readers.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer source.Close()
	report, err := pipeline.Profile(t.Context(), nil, source, pipeline.Options{Threads: threads})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, field := range report.Entities[0].Fields {
		got = append(got, fmt.Sprintf(countsLine, field.Name, field.RowCount, field.NullCount, field.DistinctCount, field.InferredType))
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want.counts()))) {
		t.Errorf("%s:\n got %q\nwant %q", data, got, want.counts())
	}
}

func TestEveryFormatGivesTheSameCounts(t *testing.T) {
	for seed := range uint64(18) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			saved := randomTable(random, []int{1, 3, 40, 40, 300, 5000}[seed%6])
			files := map[string]string{}
			for name, save := range savers {
				files[name] = save(t, saved)
			}
			fixture.Write(t, files)
			for name := range files {
				checkCounts(t, name, 1+random.IntN(4), saved)
			}
		})
	}
}

// The parts of a table are all text or all typed, since a date in CSV is distinct by its bytes.
func TestPartsGiveTheSameCounts(t *testing.T) {
	families := [][]string{{"commas.csv", "semicolons.csv", "packed.csv.gz", "tabs.tsv"}, {"t.parquet", "t.arrow", "t.xlsx"}, {"t.parquet"}, {"lines.jsonl", "array.json"}}
	for seed := range uint64(12) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random, family := rand.New(rand.NewPCG(seed, 1)), families[int(seed)%len(families)]
			rows := 1 + random.IntN(6000)
			whole := append(table{{name: "id", kind: schema.Integer}}, randomTable(random, rows)...)
			key := column{name: "key", kind: schema.Date}
			for row := range rows {
				whole[0].values = append(whole[0].values, spell(schema.Integer, row))
			}
			files := map[string]string{}
			for from := 0; from < rows; {
				to, value := min(rows, from+1+random.IntN(rows)), spell(schema.Date, random.IntN(3))
				part := whole.slice(from, to)
				if last := len(part) - 1; from > 0 && random.IntN(2) == 0 {
					clear(part[last].values)
					part = part[:last]
				}
				random.Shuffle(len(part), func(i, j int) { part[i], part[j] = part[j], part[i] })
				name := family[random.IntN(len(family))]
				files[fmt.Sprintf("d/t/key=%s/%d%s", value, from, name)] = savers[name](t, part)
				key.values, from = append(key.values, slices.Repeat([]string{value}, to-from)...), to
			}
			fixture.Write(t, files)
			checkCounts(t, "d", 1+random.IntN(4), append(whole, key))
			checkCounts(t, "d/t/**", 1+random.IntN(4), append(whole, key))
		})
	}
}

// line joins the cells of a row, each as spelled by a function.
func (t table) line(row int, separator string, cell func(c column, value string) string) string {
	cells := make([]string, len(t))
	for i, c := range t {
		cells[i] = cell(c, c.values[row])
	}
	return strings.Join(cells, separator)
}
