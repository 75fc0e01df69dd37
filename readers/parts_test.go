package readers_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/readers/internal/fixture"
)

func TestParts(t *testing.T) {
	fixture.Write(t, map[string]string{
		"d/t/land=NO/a.csv":                              "id;town\n1;Oslo\n",
		"d/t/land=NO/b.csv.gz":                           gzipped("town;id;kg\n\nBergen;2;5\n"),
		"d/t/land=NO/empty.csv":                          "",
		"d/t/land=New%20Zealand%2FAotearoa/c.jsonl":      `{"id": 3}`,
		"d/t/land=PE/d.xlsx":                             workbook("Lima"),
		"d/t/land=PE/e.csv":                              "id,land\n5,own\n",
		"d/t/land=__HIVE_DEFAULT_PARTITION__/_x=1/f.tsv": "id\n6\n",
		"d/t/_SUCCESS":                                   "",
		"d/t/_temporary/g.csv":                           townsCSV,
		"d/t/.a.csv.crc":                                 "",
		"d/t/README":                                     "",
	})
	const want = "id|town|kg|land|_x\n1|Oslo||NO|\n2|Bergen|5|NO|\n3|||New Zealand/Aotearoa|\n1|Lima||PE|\n5|||own|\n6||||1"
	checkTable(t, "d/t", "", want)
	checkTable(t, "d/t/**", "", want)
	got := checkTable(t, "d", "T", want)
	if want := (batch.Location{File: filepath.FromSlash("d/t/land=NO/b.csv.gz"), Line: 3}); got.Locations[1] != want {
		t.Errorf("got %v, want %v", got.Locations[1], want)
	}
	notes := filepath.ToSlash(strings.Join(got.Notes, "\n"))
	if !strings.Contains(notes, "d/t/README: left out") || !strings.Contains(notes, "d/t/land=NO/a.csv and 1 more: read cells as separated by semicolons") {
		t.Errorf("got notes %q", notes)
	}
}

func TestNamesInAnotherCaseAreNoted(t *testing.T) {
	fixture.Write(t, map[string]string{"a.csv": "id\n1\n", "b.csv": "ID\n2\n"})
	if got := checkTable(t, "*.csv", "", "id|ID\n1|\n|2"); !strings.Contains(fmt.Sprint(got.Notes), "b.csv: column 'ID' was kept apart") {
		t.Errorf("got notes %q", got.Notes)
	}
}

func TestSheetOfEveryWorkbook(t *testing.T) {
	fixture.Write(t, map[string]string{"a.xlsx": workbook("Oslo", "Lima"), "b.xlsx": workbook("Lima", "Rome")})
	checkTable(t, "*.xlsx", "Lima", "id|town\n1|Lima\n1|Lima")
}

func TestLinkedPartsAreReadOnce(t *testing.T) {
	fixture.Write(t, map[string]string{"d/t/a.csv": "id\n1\n", "elsewhere/b.csv": "id\n2\n"})
	link(t, "../../elsewhere", "d/t/more")
	link(t, ".", "d/t/self")
	checkTable(t, "d", "t", "id\n1\n2")
}

func TestPartsKeepTheirOrderWithAnyWorkers(t *testing.T) {
	files, want := map[string]string{}, []string{"n"}
	for part := range 200 {
		first, rows := len(want), part%4
		if part%90 == 19 {
			rows = 150_000
		}
		for range rows {
			want = append(want, fmt.Sprint(len(want)))
		}
		files[fmt.Sprintf("%03d.csv", part)] = "n\n" + strings.Join(want[first:], "\n")
	}
	fixture.Write(t, files)
	for _, workers := range []int{1, 2, 16} {
		got, err := fixture.Read(t.Context(), "*.csv", "", readers.Options{}, readers.Request{Workers: workers, Memory: 1 << 20})
		if err != nil || !slices.Equal(got.Lines, want) {
			t.Errorf("%d workers: got %d lines of %d, %v", workers, len(got.Lines), len(want), err)
		}
	}
}

func TestOneBadPartFailsTheTable(t *testing.T) {
	for name, content := range map[string]string{"b.csv": "id\n\"1\n", "b.csv.gz": gzipped(townsCSV)[:20], "b.parquet": "words", "b.jsonl": "{"} {
		fixture.Write(t, map[string]string{"t/a.csv": townsCSV, "t/" + name: content, "t/c.csv": townsCSV})
		checkRefusal(t, ".", "t", name)
	}
}
