//go:build cgo

package files

import (
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	_ "github.com/duckdb/duckdb-go/v2"

	"github.com/schemascope/schemascope/pipeline"
	"github.com/schemascope/schemascope/readers"
	_ "github.com/schemascope/schemascope/readers/all"
	"github.com/schemascope/schemascope/schema"
)

//go:embed tables.sql
var tables string

type workload struct {
	// file starts with the name of a macro in tables.sql.
	file string
	rows int
	// options are those of DuckDB's COPY.
	options string
}

var (
	sales    = workload{"sales.csv", 3_000_000, "FORMAT csv"}
	readings = workload{"readings.csv", 8_000_000, "FORMAT csv"}
	shapes   = []workload{
		sales, readings,
		{"reviews.csv", 1_000_000, "FORMAT csv"},
		{"visits.csv", 3_000_000, "FORMAT csv"},
		{"requests.csv", 3_000_000, "FORMAT csv"},
		{"samples.csv", 2_000_000, "FORMAT csv"},
		{"sales.quoted.csv", 2_000_000, "FORMAT csv, FORCE_QUOTE *, NEW_LINE '\r\n'"},
		{"fittings.csv", 6_000_000, "FORMAT csv, QUOTE ''"},
		{"survey.csv", 8_000, "FORMAT csv"},
		{"refs.csv", 15_000_000, "FORMAT csv"},
		{"sales.csv.gz", 1_000_000, "FORMAT csv"},
		{"sales.parquet", 3_000_000, "FORMAT parquet"},
		{"readings.parquet", 8_000_000, "FORMAT parquet"},
		{"sales.jsonl", 2_000_000, "FORMAT json"},
	}
)

// contest is a generated file, and the DuckDB that wrote it.
type contest struct {
	*testing.B
	db   *sql.DB
	path string
}

func generate(b *testing.B, w workload) contest {
	db, err := sql.Open("duckdb", "?autoinstall_known_extensions=false")
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = db.Close() })
	if testing.Short() {
		w.rows /= 200
	}
	c := contest{b, db, filepath.Join(b.TempDir(), w.file)}
	macro, _, _ := strings.Cut(w.file, ".")
	c.exec(tables)
	c.exec(fmt.Sprintf("COPY (FROM %s(%d)) TO '%s' (%s)", macro, w.rows, c.path, w.options))
	if info, err := os.Stat(c.path); err == nil {
		b.SetBytes(info.Size())
	}
	return c
}

func (c contest) exec(statement string) {
	if _, err := c.db.ExecContext(c.Context(), statement); err != nil {
		c.Fatal(err)
	}
}

func (c contest) profile(declared *schema.Schema, options pipeline.Options) pipeline.EntityReport {
	source, err := readers.Open(c.Context(), c.path, readers.Options{})
	if err != nil {
		c.Fatal(err)
	}
	defer source.Close()
	report, err := pipeline.Profile(c.Context(), declared, source, options)
	if err != nil {
		c.Fatal(err)
	}
	return report.Entities[0]
}

// count returns the rows, each column's values, and each column's distinct values.
func (c contest) count(distinct string) (counts []int64) {
	from := "'" + c.path + "'"
	if strings.Contains(c.path, ".csv") {
		from = "read_csv(" + from + ", all_varchar = true)"
	}
	query := "SELECT count(*), count(COLUMNS(*)), " + distinct + " FROM " + from
	if strings.Contains(c.path, "survey") {
		// DuckDB overflows its stack on 5,000 distinct aggregates. The table has no nulls.
		query = `SELECT unnest([max(n)] || list(n ORDER BY q) || list(d ORDER BY q)) FROM (
			SELECT name[2:]::INT AS q, count(*) AS n, count(DISTINCT value) AS d FROM (UNPIVOT ` + from + ` ON COLUMNS(*)) GROUP BY name)`
	}
	rows, err := c.db.QueryContext(c.Context(), query)
	if err != nil {
		c.Fatal(err)
	}
	defer rows.Close()
	names, _ := rows.Columns()
	row, into := make([]int64, len(names)), make([]any, len(names))
	for i := range into {
		into[i] = &row[i]
	}
	for rows.Next() && err == nil {
		err = rows.Scan(into...)
		counts = append(counts, row...)
	}
	if err := errors.Join(err, rows.Err()); err != nil {
		c.Fatal(err)
	}
	return counts
}

const exactly = "count(DISTINCT COLUMNS(*))"

func (c contest) check(report pipeline.EntityReport, want []int64, tolerance float64) {
	for i, field := range report.Fields {
		values, distinct := want[1+i], want[1+len(report.Fields)+i]
		if field.RowCount != want[0] || field.RowCount-field.NullCount != values ||
			math.Abs(float64(field.DistinctCount-distinct)) > tolerance*float64(distinct) {
			c.Errorf("%+v, but DuckDB counts %d rows, %d values and %d distinct", field, want[0], values, distinct)
		}
	}
}

// race runs two jobs in turn, and reports the best time of each.
func (c contest) race(ours func(), rival string, theirs func()) {
	best := [2]time.Duration{math.MaxInt64, math.MaxInt64}
	for c.Loop() {
		for i, job := range []func(){ours, theirs} {
			start := time.Now()
			job()
			best[i] = min(best[i], time.Since(start))
			if i == 0 {
				c.StopTimer()
			}
		}
		c.StartTimer()
	}
	c.ReportMetric(best[0].Seconds(), "s/profile")
	c.ReportMetric(best[1].Seconds(), "s/"+rival)
	c.ReportMetric(best[1].Seconds()/best[0].Seconds(), "x-faster")
}

func (c contest) raceExactly(options pipeline.Options) {
	var report pipeline.EntityReport
	c.race(func() { report = c.profile(nil, options) }, "duckdb", func() { c.check(report, c.count(exactly), 0) })
}

func BenchmarkExact(b *testing.B) {
	for _, w := range shapes {
		b.Run(w.file, func(b *testing.B) { generate(b, w).raceExactly(pipeline.Options{}) })
	}
}

func BenchmarkApprox(b *testing.B) {
	c := generate(b, sales)
	options := pipeline.Options{Distinct: pipeline.DistinctApprox}
	c.check(c.profile(nil, options), c.count(exactly), 0.02)
	c.race(func() { c.profile(nil, options) }, "duckdb", func() { c.count("approx_count_distinct(COLUMNS(*))") })
}

func BenchmarkMemoryLimit(b *testing.B) {
	c := generate(b, sales)
	c.exec(fmt.Sprintf("SET memory_limit = '256MiB'; SET temp_directory = '%s'", b.TempDir()))
	c.raceExactly(pipeline.Options{MemoryLimit: 256 << 20, TempDir: b.TempDir()})
}

func BenchmarkDetails(b *testing.B) {
	for _, w := range []workload{sales, readings} {
		b.Run(w.file, func(b *testing.B) {
			c := generate(b, w)
			c.race(func() { c.profile(nil, pipeline.Options{Details: true}) }, "duckdb", func() { c.exec("SUMMARIZE FROM '" + c.path + "'") })
		})
	}
}

// BenchmarkDeclared times a run against a schema beside one without.
func BenchmarkDeclared(b *testing.B) {
	for _, misfit := range []string{"", "token", "mail", "paid"} {
		b.Run("misfit="+misfit, func(b *testing.B) {
			c, entity := generate(b, sales), schema.Entity{Name: "sales"}
			for _, field := range c.profile(nil, pipeline.Options{}).Fields {
				if field.Name == misfit {
					field.InferredType = schema.Integer
				}
				entity.Fields = append(entity.Fields, schema.Field{Name: field.Name, Type: field.InferredType, Nullable: field.NullCount > 0})
			}
			declared := &schema.Schema{Entities: []schema.Entity{entity}}
			c.race(func() { c.profile(declared, pipeline.Options{}) }, "undeclared", func() { c.profile(nil, pipeline.Options{}) })
		})
	}
}

// BenchmarkScaling times a run on every CPU beside a run on one.
func BenchmarkScaling(b *testing.B) {
	for _, w := range []workload{sales, readings} {
		b.Run(w.file, func(b *testing.B) {
			c := generate(b, w)
			c.race(func() { c.profile(nil, pipeline.Options{}) }, "one-thread", func() { c.profile(nil, pipeline.Options{Threads: 1}) })
		})
	}
}
