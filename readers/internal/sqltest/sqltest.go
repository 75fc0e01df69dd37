// Package sqltest shows the SQL that is written for an engine that tests cannot start.
package sqltest

import (
	"context"
	"database/sql/driver"
	"slices"
	"strings"
	"testing"

	"github.com/schemascope/schemascope/internal/conformance"
	"github.com/schemascope/schemascope/pipeline"
	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/readers/internal/sqlsource"
	"github.com/schemascope/schemascope/schema"
)

// Table is the only table of an imagined database.
type Table struct {
	Dialect         sqlsource.Dialect
	Namespace, Name string
	// Columns are each a name, a space and a type as the catalog gives it.
	Columns []string
	// Rows is what streaming gets, in the driver's own types.
	Rows [][]driver.Value
}

// Sample returns the statements that read so many rows, after those for the catalog.
func (table Table) Sample(t *testing.T, rows int64) []string {
	t.Helper()
	_, statements := table.profile(t, readers.PushdownOff, pipeline.Options{Sample: rows})
	return statements
}

// Totals returns the statements that count the table by pushdown, and finds it empty.
func (table Table) Totals(t *testing.T) []string {
	t.Helper()
	_, statements := table.profile(t, readers.PushdownOn, pipeline.Options{})
	return statements
}

// Report streams the table's rows.
func (table Table) Report(t *testing.T) pipeline.EntityReport {
	t.Helper()
	report, _ := table.profile(t, readers.PushdownOff, pipeline.Options{})
	return report
}

func (table Table) profile(t *testing.T, mode readers.Pushdown, options pipeline.Options) (pipeline.EntityReport, []string) {
	t.Helper()
	conn := &recorder{Table: table}
	sqlsource.Register(func(*sqlsource.URL) (*sqlsource.Database, error) {
		return &sqlsource.Database{Dialect: table.Dialect, Connect: func(context.Context) (sqlsource.Conn, error) { return conn, nil }}, nil
	}, "imagined")
	report, err := conformance.Profile(t.Context(), "imagined://", mode, schema.Entity{Name: table.Name}, options)
	if err != nil {
		t.Fatal(err)
	}
	return report, conn.statements
}

type recorder struct {
	Table
	statements []string
}

func (r *recorder) Close() error { return nil }

func (r *recorder) Query(_ context.Context, query sqlsource.Query, row func([]driver.Value) error) error {
	for _, values := range r.answer(query.SQL) {
		if err := row(values); err != nil {
			return err
		}
	}
	return nil
}

func (r *recorder) answer(statement string) (rows [][]driver.Value) {
	switch statement {
	case r.Dialect.Namespaces:
		return [][]driver.Value{{r.Namespace}}
	case r.Dialect.Tables("").SQL:
		return [][]driver.Value{{r.Namespace, r.Name, nil}}
	case r.Dialect.Columns(r.Namespace, r.Name).SQL:
		for _, column := range r.Columns {
			name, typeName, _ := strings.Cut(column, " ")
			rows = append(rows, []driver.Value{name, typeName, true, false, false})
		}
		return rows
	}
	if !slices.Contains(r.Dialect.Setup, statement) {
		r.statements = append(r.statements, statement)
	}
	if aggregates := strings.Count(statement, " AS schemascope_"); aggregates > 0 {
		return [][]driver.Value{make([]driver.Value, aggregates)}
	}
	return r.Rows
}
