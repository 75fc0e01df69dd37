package postgres

import (
	"bytes"
	"cmp"
	"context"
	"database/sql/driver"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/internal/conformance"
	"github.com/schemascope/schemascope/pipeline"
	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/readers/internal/sqlsource"
	"github.com/schemascope/schemascope/schema"
)

func TestURLs(t *testing.T) {
	for text, want := range map[string]string{
		"postgresql+psycopg://app@db:6000/shop":               "app db:6000 shop plain allowed",
		"postgresql://app@/shop?host=/run/postgresql":         "app /run/postgresql:5432 shop plain allowed",
		"postgresql://app@a:1,b:2/shop?sslmode=require":       "app a:1 b:2 shop",
		"postgresql://app@/shop?host=a:1&host=b:2&ssl=true":   "app a:1 b:2 shop",
		"postgresql://app@[::1]/my%20shop?sslmode=verify-ca":  "app ::1:5432 my shop",
		"cockroachdb://app@db/shop?sslmode=verify-full":       "app db:26257 shop",
		"redshift+redshift_connector://app@cluster/warehouse": "app cluster:5439 warehouse",
	} {
		url, err := sqlsource.ParseURL(text)
		if err != nil {
			t.Fatal(err)
		}
		config, err := configure(url)
		if err != nil {
			t.Fatal(err)
		}
		got, plain := []string{config.User, fmt.Sprint(config.Host, ":", config.Port)}, config.TLSConfig == nil
		for _, other := range config.Fallbacks {
			got, plain = append(got, fmt.Sprint(other.Host, ":", other.Port)), plain || other.TLSConfig == nil
		}
		if got = append(slices.Compact(got), config.Database); plain {
			got = append(got, "plain allowed")
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func FuzzBinaryRows(f *testing.F) {
	var columns []sqlsource.Column
	for kind := range sqlsource.Any {
		columns = append(columns, sqlsource.Column{Column: batch.Column{Name: fmt.Sprint(kind)}, Type: sqlsource.Type{Kind: kind}})
	}
	f.Add(bytes.Repeat([]byte("12345678|"), len(columns)))
	f.Add(bytes.Repeat([]byte(`1."\|`), len(columns)))
	f.Add([]byte("too|few"))
	f.Fuzz(func(t *testing.T, row []byte) {
		values := 0
		sink := sqlsource.NewSink(columns, func(b *batch.Batch) error {
			for i := range b.Layout.Columns {
				values += b.Rows - b.Array(i).NullN()
			}
			return nil
		})
		if cmp.Or(decodeRow(sink, bytes.Split(row, []byte("|"))), sink.Flush()) == nil && values != len(columns) {
			t.Errorf("%d cells gave %d values", len(columns), values)
		}
	})
}

// recorder answers as a Redshift table of a text column and a decimal would.
type recorder struct{ statements *[]string }

func (recorder) Close() error { return nil }

func (r recorder) Query(_ context.Context, query sqlsource.Query, row func([]driver.Value) error) error {
	*r.statements = append(*r.statements, query.SQL)
	switch {
	case strings.Contains(query.SQL, "svv_tables"):
		return row([]driver.Value{"public", "t", nil})
	case strings.Contains(query.SQL, "svv_columns"):
		return cmp.Or(row([]driver.Value{"s", "character varying", "t", "f", "f"}), row([]driver.Value{"n", "numeric", "t", "f", "f"}))
	case strings.Contains(query.SQL, "count(*)"):
		return row([]driver.Value{"9", "8", "7", "a", "z", "9", "2", "1.50", "2.00"})
	}
	return nil
}

func TestRedshiftCountsInPlace(t *testing.T) {
	var statements []string
	sqlsource.Register(func(*sqlsource.URL) (*sqlsource.Database, error) {
		connect := func(context.Context) (sqlsource.Conn, error) { return recorder{&statements}, nil }
		return &sqlsource.Database{Dialect: redshiftDialect(), Connect: connect}, nil
	}, "recorded")
	report, err := conformance.Profile(t.Context(), "recorded://", readers.PushdownAuto, schema.Entity{Name: "t"}, pipeline.Options{Distinct: pipeline.DistinctApprox})
	if err != nil {
		t.Fatal(err)
	}
	if s, n := report.Fields[0], report.Fields[1]; s.NullCount != 1 || s.DistinctCount != 7 || !s.DistinctApproximate || n.InferredType != schema.Float {
		t.Errorf("got %+v", report)
	}
	last := statements[len(statements)-3:]
	if last[0] != "BEGIN READ ONLY" || !strings.HasSuffix(last[1], `FROM "public"."t"`) ||
		!strings.Contains(last[1], `APPROXIMATE COUNT(DISTINCT COLLATE("s"::varchar(max), 'case_sensitive') || '.')`) {
		t.Errorf("got the statements %q", last)
	}
}
