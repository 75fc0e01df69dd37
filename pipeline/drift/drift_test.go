package drift_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schemascope/schemascope/pipeline/drift"
	_ "github.com/schemascope/schemascope/readers/csv"
	_ "github.com/schemascope/schemascope/readers/json"
)

func write(t testing.TB, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// diff compares two texts, each a TXT schema, JSON Lines or CSV, and lists what it finds.
func diff(t *testing.T, before, after string) string {
	t.Helper()
	save := func(text string) string {
		name := "t.csv"
		if strings.HasPrefix(text, "entity") {
			name = "t.txt"
		} else if strings.HasPrefix(text, "{") {
			name = "t.jsonl"
		}
		return write(t, filepath.Join(t.TempDir(), name), strings.ReplaceAll(text, "|", "\n")+"\n")
	}
	difference, err := drift.Diff(t.Context(), save(before), save(after), drift.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return summary(difference.Comparison)
}

func summary(difference drift.Comparison) string {
	var found []string
	for _, c := range difference.Changes {
		found = append(found, strings.Join(strings.Fields(fmt.Sprint(c.Kind, " ", c.Table, " ", c.Field, " ", c.Old, " ", c.New)), " "))
	}
	for _, r := range difference.Renames {
		overlap := "null"
		if r.ValueOverlap != nil {
			overlap = fmt.Sprintf("%.1f", *r.ValueOverlap)
		}
		found = append(found, fmt.Sprintf("rename %s %s %.2f %s", r.Old, r.New, r.NameSimilarity, overlap))
	}
	return strings.Join(found, "; ")
}

func TestChanges(t *testing.T) {
	for _, c := range []struct{ why, before, after, want string }{
		{"integers fit a number", "k,v|a,1.5", "k,v|a,2", ""},
		{"0 and 1 fit a boolean", "k,v|a,true", "k,v|a,1", ""},
		{"dates fit a datetime", "k,v|a,2024-01-31 10:00", "k,v|a,2024-02-01", ""},
		{"anything fits a column that had no values", "k,v|a,", "k,v|a,7", ""},
		{"lost nulls, moved columns and letter case", "k,v|a,7|b,", "V,k|7,a", ""},
		{"nulls fit any type", "k,v|a,7", "k,v|a,NA", "nullability v"},
		{"NA among words is a word", "k,v|a,CZ", "k,v|a,NA", ""},
		{"a fraction", "k,v|a,0|b,1", "k,v|a,0.5", "type v integer number"},
		{"words for 0 and 1", "k,v|a,0|b,1", "k,v|a,yes", "type v integer boolean"},
		{"a time of day", "k,v|a,10:30", "k,v|a,noon", "type v time string"},
		{"text that is now all dates", "k,v|a,2024-01", "k,v|a,2024-01-01", "type v string date"},
		{"but a declared string takes anything", "entity t|k: text|v: text", "k,v|a,2024-01-01", ""},
		{"a decimal comma", "k;v|a;1.5", "k;v|a;1,5", "format v iso 1234,5"},
		{"day and month swapped", "k,v|a,31/01/2024", "k,v|a,01/31/2024", "format v DD/MM/YYYY MM/DD/YYYY"},
		{"an ambiguous date follows the baseline", "k,v|a,31/01/2024", "k,v|a,01/02/2024", ""},
		{"quoted digits", `{"v": 1}`, `{"v": "1"}`, "type v integer string"},
		{"an object became a list", `{"v": {}}`, `{"v": []}`, "type v object array"},
		{"a list became text", `{"v": []}`, `{"v": "x"}`, "type v array string"},
		{"a new member", `{"v": {"a": 1}}`, `{"v": {"a": 1, "zz": "x"}}`, "added v.zz string"},
		{"a declared object covers its members", "entity t|v: object", `{"v": {"a": 1}}`, ""},
		{"one of two names that differ by case", "a,A|5,x", "a,b|5,", "added b string; removed A string"},
		{"no rows", "k,v|a,7", "k,v", "empty"},
		{"a ragged row", "k,v|a,7", "k,v|a,7|b,8,9", "malformed"},
		{"added first, then in the baseline's order", "a,b,c|5,6,7", "c,x,a|z,z,", "added x string; nullability a; removed b integer; type c integer string"},

		{"a rename by name", "k,price|a,7", "k,prices|a,8", "added prices integer; removed price integer; rename price prices 0.91 0.0"},
		{"half the values, across formats", "k,a|5,w|5,x", `{"k": 5, "z": "x"}|{"k": 5, "z": "y"}`, "added z string; removed a string; rename a z 0.00 0.5"},
		{"not across types", "k,price|a,7", "k,prices|a,x", "added prices string; removed price integer"},
		{"no overlap with a schema", "entity t|k: text|price: int", "k,prices|a,8", "added prices integer; removed price integer; rename price prices 0.91 null"},
		{"one to one, the likeliest first", "k,n1,n2|a,5,6", "k,n2_|a,6", "added n2_ integer; removed n1 integer; removed n2 integer; rename n2 n2_ 0.80 1.0"},

		{"a wider schema", "entity t|a: int not null|b: date", "entity t|a: float|b: timestamp", "type a integer number; nullability a; type b date datetime"},
		{"a narrower schema", "entity t|a: float|b: timestamp|c: int", "entity t|a: int not null|b: date|c:", ""},
		{"a string declared otherwise", "entity t|a: text", "entity t|a: int", "type a string integer"},
		{"tables come and go", "entity t|a: int|entity u|a: int", "entity v|a: int|entity t|a: text", "added v; removed u; type t a integer string"},
		{"an object in place of its members", "entity t|v.a: int|w: object", "entity t|v: object|w.a: int", ""},
		{"members of a declared object", "entity t|v: object|v.a: int", "entity t|v: object|v.b: date", "added v.b date; removed v.a integer"},
		{"a second table", "entity t|a: int", "entity t|a: int|entity u|a: int", "added u"},
	} {
		if got := diff(t, c.before, c.after); got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.why, got, c.want)
		}
	}
}

func TestOverlapIsJudgedOnWholeColumns(t *testing.T) {
	const rows = 50_000
	var before, after strings.Builder
	for i := range rows {
		fmt.Fprintf(&before, "|k%d,%d", i, i)
		fmt.Fprintf(&after, "|k%d,%d", rows-1-i, rows+i)
	}
	if got, want := diff(t, "a,b"+before.String(), "x,y"+after.String()), "removed b integer; rename a x 0.00 1.0"; !strings.HasSuffix(got, want) {
		t.Errorf("got %q, want it to end in %q", got, want)
	}
}

func TestEveryColumnOfAWideTableRenamed(t *testing.T) {
	const columns = 3000
	var before, after, row []string
	for i := range columns {
		before, after, row = append(before, fmt.Sprint("col_", i)), append(after, fmt.Sprint("c_", i)), append(row, fmt.Sprint("v", i))
	}
	got := diff(t, strings.Join(before, ",")+"|"+strings.Join(row, ","), strings.Join(after, ",")+"|"+strings.Join(row, ","))
	if renames := strings.Count(got, "rename "); renames != columns || !strings.Contains(got, "rename col_1234 c_1234 ") {
		t.Errorf("%d renames", renames)
	}
}

func deliveries(t testing.TB, files, rows int) string {
	t.Helper()
	dir := t.TempDir()
	for file := range files {
		var text strings.Builder
		text.WriteString("id,town,kg,on\n")
		for row := range rows {
			fmt.Fprintf(&text, "%d,town %d,%d.5,2024-01-%02d\n", file*rows+row, row%97, row%1013, 1+row%28)
		}
		if file%100 == 99 {
			text.WriteString("0,x,heavy,2024-01-01\n")
		}
		write(t, filepath.Join(dir, fmt.Sprintf("%04d.csv", file)), text.String())
	}
	return dir
}

func TestManyFilesKeepTheirOrderAndTheirOwnChanges(t *testing.T) {
	report, err := drift.Check(t.Context(), "", []string{deliveries(t, 300, 3)}, drift.Options{})
	if err != nil || len(report.Files) != 299 {
		t.Fatalf("%+v, %v", report, err)
	}
	for i, file := range report.Files {
		if filepath.Base(file.Name) != fmt.Sprintf("%04d.csv", i+1) || file.Err != nil || (len(file.Changes) == 1) != ((i+1)%100 == 99) {
			t.Errorf("file %d: %+v", i+1, file)
		}
	}
}
