package infer_test

import (
	"bytes"
	"database/sql"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "modernc.org/sqlite"
)

// pools are the kinds of value that a column draws on. Many overlap, or are ambiguous.
var pools = [][]string{
	{"0", "1"}, {"7", "-12", "+3"}, {"1234", "99999999999999999999999"}, {"007", "00420"}, {"-01", "00.5"},
	{"1.5", "2e3", ".5", "0.12345678901234567890"}, {"2,5", "10,25"}, {"1,234"}, {"1.234"}, {"1,234,567"}, {"1.234.567,5"}, {"1 234", "1'234"},
	{"true", "No", "y"}, {"2024-01-31", "1999-12-01"}, {"03/04/2024"}, {"31/01/2024"}, {"01/31/2024"}, {"31.01.2024"}, {"31 Jan 2024"}, {"Jan 31, 2024"},
	{"2024-01-31T10:00:00Z", "2024-01-31 23:59"}, {"2024-01-31 10:00:00+02:00"}, {"03/04/2024 1:30 PM"}, {"31.01.2024 10:00"},
	{"10:30", "23:59:59"}, {"2:30 PM"}, {`{"a": 1}`}, {"[1, 2]", "[]"}, {"oak", "樫", " two\nlines "},
	{"", " "}, {"n/a", "N/A", "null", "NULL", "-", " - "}, {"NA", "None", "NaN", "nan"},
}

type table struct {
	names []string
	rows  [][]string
}

func randomTable(r *rand.Rand) table {
	t := table{rows: make([][]string, r.IntN(12))}
	for column := range 2 + r.IntN(5) {
		t.names = append(t.names, []string{"id", "größe", "Unit price", "on", "a: b", "<&>"}[column])
		var values []string
		for range 1 + r.IntN(2) {
			values = append(values, pools[r.IntN(len(pools))]...)
		}
		if r.IntN(3) == 0 {
			values = append(values, pools[len(pools)-1-r.IntN(3)]...)
		}
		for i := range t.rows {
			t.rows[i] = append(t.rows[i], values[r.IntN(len(values))])
		}
	}
	return t
}

func write(t *testing.T, path string, content []byte) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func (t table) csv(r *rand.Rand) []byte {
	var text bytes.Buffer
	w := csv.NewWriter(&text)
	w.Comma = []rune{',', ';', '\t'}[r.IntN(3)]
	_ = w.WriteAll(append([][]string{t.names}, t.rows...)) // A buffer cannot fail.
	return text.Bytes()
}

// jsonLines writes what is JSON as JSON, mostly, and leaves out some keys.
func (t table) jsonLines(r *rand.Rand) []byte {
	text := []byte(`{"id": null, "": 0}` + "\n")
	for _, row := range t.rows {
		object := map[string]json.RawMessage{}
		for i, value := range row {
			if object[t.names[i]] = json.RawMessage(value); !json.Valid([]byte(value)) || r.IntN(20) == 0 {
				object[t.names[i]], _ = json.Marshal(value)
			}
			if value == "" {
				delete(object, t.names[i])
			}
		}
		line, _ := json.Marshal(object)
		text = append(append(text, line...), '\n')
	}
	return text
}

func (t table) sqlite(tb *testing.T, r *rand.Rand, path string) string {
	tb.Helper()
	types := []string{"", "integer", "real", "text", "date", "datetime", "time", "boolean", "json", "numeric(10, 2)", "text not null"}
	columns := make([]string, len(t.names))
	for i, name := range t.names {
		columns[i] = `"` + name + `" ` + types[r.IntN(len(types))]
	}
	script := fmt.Appendf(nil, "pragma synchronous = off; create table t(%s);", strings.Join(columns, ", "))
	for _, row := range t.rows {
		cells := make([]string, len(row))
		for i, value := range row {
			cells[i] = strings.ReplaceAll(value, "'", "''")
		}
		script = fmt.Appendf(script, "insert into t values('%s');", strings.Join(cells, "', '"))
	}
	return sqliteFile(tb, path, string(script))
}

func sqliteFile(t *testing.T, path, script string) string {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.ExecContext(t.Context(), script); err != nil {
		t.Fatal(err)
	}
	return path
}

// randomData saves a table as one file, or several as the parts of one.
func randomData(t *testing.T, r *rand.Rand, dir string) string {
	t.Helper()
	switch r.IntN(5) {
	case 0:
		return write(t, filepath.Join(dir, "t.jsonl"), randomTable(r).jsonLines(r))
	case 1:
		write(t, filepath.Join(dir, "t/year=2023/a.csv"), randomTable(r).csv(r))
		write(t, filepath.Join(dir, "t/year=2024/b.csv"), randomTable(r).csv(r))
		write(t, filepath.Join(dir, "t/year=2024/c.jsonl"), randomTable(r).jsonLines(r))
		return dir
	case 2:
		write(t, filepath.Join(dir, "t.db"), nil)
		return randomTable(r).sqlite(t, r, filepath.Join(dir, "t.db"))
	default:
		return write(t, filepath.Join(dir, "t.csv"), randomTable(r).csv(r))
	}
}
