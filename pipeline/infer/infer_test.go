package infer_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/schemascope/schemascope/internal/testserver"
	"github.com/schemascope/schemascope/pipeline"
	"github.com/schemascope/schemascope/pipeline/drift"
	"github.com/schemascope/schemascope/pipeline/infer"
	"github.com/schemascope/schemascope/pipeline/track"
	"github.com/schemascope/schemascope/readers"
	_ "github.com/schemascope/schemascope/readers/csv"
	_ "github.com/schemascope/schemascope/readers/json"
	_ "github.com/schemascope/schemascope/readers/sqlite"
	"github.com/schemascope/schemascope/schema"
)

func open(t *testing.T, data string) readers.Source {
	t.Helper()
	source, err := readers.Open(t.Context(), data, readers.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = source.Close() })
	return source
}

func inferred(t *testing.T, data string, format schema.Format) []byte {
	t.Helper()
	s, err := infer.Schema(t.Context(), open(t, data), pipeline.Options{})
	if err != nil {
		t.Fatal(err)
	}
	text, err := s.Marshal(format)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func isSchemaChange(kind pipeline.Kind) bool {
	return kind != pipeline.Empty && kind != pipeline.Malformed
}

func TestDataPassesTheSchemaInferredFromIt(t *testing.T) {
	formats := []schema.Format{schema.FormatJSON, schema.FormatYAML, schema.FormatXML, schema.FormatJSONSchema, schema.FormatFrictionless}
	for seed := range uint64(400) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 5))
			data := randomData(t, r, t.TempDir())
			text := inferred(t, data, formats[r.IntN(len(formats))])
			path := write(t, filepath.Join(t.TempDir(), "inferred"), text)
			declared, err := schema.Load(path)
			if err != nil {
				t.Fatal(err)
			}
			report, err := pipeline.Profile(t.Context(), declared, open(t, data), pipeline.Options{})
			if err != nil {
				t.Fatal(err)
			}
			for _, finding := range report.Entities[0].Findings {
				if isSchemaChange(finding.Kind) {
					t.Errorf("%+v against\n%s", finding, text)
				}
			}
			for _, sides := range [][2]string{{data, data}, {path, data}, {data, path}, {path, path}} {
				difference, err := drift.Diff(t.Context(), sides[0], sides[1], drift.Options{})
				if err != nil || difference.Has(isSchemaChange) {
					t.Errorf("%q: %+v, %v with\n%s", sides, difference, err, text)
				}
			}
		})
	}
}

func TestDataPassesItsTrackedSchema(t *testing.T) {
	for seed := range uint64(150) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			data, store := randomData(t, rand.New(rand.NewPCG(seed, 6)), t.TempDir()), track.NewStore(t.TempDir())
			for run := range 2 {
				results, err := store.TrackSource(t.Context(), open(t, data), pipeline.Options{})
				if err != nil || results[0].Stored != (run == 0) ||
					slices.ContainsFunc(results[0].Changes, func(c track.Change) bool { return isSchemaChange(c.Kind) }) {
					t.Errorf("run %d: %+v, %v", run, results, err)
				}
			}
		})
	}
}

func TestAColumnAsALoaderNeedsIt(t *testing.T) {
	for values, want := range map[string]string{
		"0|1":                       "type: integer, nullable: false",
		"0|yes":                     "type: boolean, nullable: false",
		"00420|98110":               "type: string, nullable: false",
		"-01|0|0.5":                 "type: float, nullable: false, format: iso",
		"4|NA|n/a":                  "type: integer, nullable: true, null_values: [NA, n/a]",
		"NO|NA":                     "type: string, nullable: false",
		"true|NA":                   "type: boolean, nullable: true, null_values: [NA]",
		"NO|NA|CZ":                  "type: string, nullable: false",
		"oak|None|NULL":             `type: string, nullable: true, null_values: ["NULL"]`,
		"|":                         "type: unknown, nullable: true",
		"1.234,5|2,5":               `type: float, nullable: false, format: "1.234,5"`,
		"03/04/2024":                "type: date, nullable: false",
		"03/04/2024|13/04/2024":     "type: date, nullable: false, format: DD/MM/YYYY",
		"2024-01-31 10:00:00+02:00": `type: datetime, nullable: false, format: "YYYY-MM-DD hh:mm+zz"`,
		"10:30|23:59:59":            "type: time, nullable: false, format: iso",
		"[1]|[]":                    "type: json, nullable: false",
	} {
		data := write(t, filepath.Join(t.TempDir(), "t.csv"), []byte("k;v\nx;"+strings.ReplaceAll(values, "|", "\nx;")+"\n"))
		if got := string(inferred(t, data, schema.FormatYAML)); !strings.Contains(got, "{name: v, "+want+"}") {
			t.Errorf("%s: want %s in\n%s", values, want, got)
		}
	}
}

func TestSQLiteTypesAreWidenedToFitTheCells(t *testing.T) {
	data := sqliteFile(t, filepath.Join(t.TempDir(), "w.db"), `
		create table t(id integer primary key, a integer, b integer not null, c datetime, d varchar(9), e, f real, g boolean);
		insert into t values (1, 2.5, 'n/a', '2024-01-31', '12', 0, null, 2)`)
	want := "entity t\n  id: integer pk\n  a: float\n  b: string not null\n  c: date\n  d: string\n  e: integer\n  f: float\n  g: integer\n"
	if got := string(inferred(t, data, schema.FormatTXT)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestRealValidatorsAcceptTheDataUnderItsSchema(t *testing.T) {
	dir := t.TempDir()
	table := write(t, filepath.Join(dir, "t.csv"), []byte("id;zip;kg;big;ok;on;named;at;clock;tags;none\n"+
		"1;007;2,5;1.234.567;yes;31.01.2024;31 Jan 2024;2024-01-31 10:00;2:30 PM;[1];\n"+
		"2;420;n/a;12;F;01.02.2024;1 February 2024;2024-01-31T10:00:05Z;9:00 AM;[];\n"))
	lines := write(t, filepath.Join(dir, "t.jsonl"), []byte(`{"id": 1, "on": "2024-01-31", "who": {"name": "x", "kg": 1.5}, "tags": [1], "none": null}`+"\n"+
		`{"id": 0, "on": null, "who": {"name": "y"}, "tags": [], "late": true}`+"\n"))
	write(t, filepath.Join(dir, "table.json"), inferred(t, table, schema.FormatFrictionless))
	write(t, filepath.Join(dir, "row.json"), inferred(t, lines, schema.FormatJSONSchema))
	got := testserver.Python(t, dir, `
import frictionless, json, jsonschema
report = frictionless.Resource("t.csv", schema="table.json").validate()
print(report.flatten(["message"]), report.task.stats["rows"])
validator = jsonschema.Draft202012Validator(json.load(open("row.json")), format_checker=jsonschema.FormatChecker())
rows = [json.loads(line) for line in open("t.jsonl")]
print([validator.is_valid(row) for row in rows + [rows[0] | {"id": "x"}, rows[0] | {"who": {}}]])`)
	if want := "[] 2\n[True, True, False, False]\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
