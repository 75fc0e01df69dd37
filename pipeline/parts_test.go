package pipeline_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"

	"github.com/schemascope/schemascope/pipeline"
	_ "github.com/schemascope/schemascope/readers/parquet"
)

// writePart writes a Parquet file of two rows with integer columns.
func writePart(t *testing.T, path string, names ...string) {
	t.Helper()
	values, _, err := array.FromJSON(memory.DefaultAllocator, arrow.PrimitiveTypes.Int64, strings.NewReader("[5, 6]"))
	if err != nil {
		t.Fatal(err)
	}
	var fields []arrow.Field
	var columns [][]arrow.Array
	for _, name := range names {
		fields = append(fields, arrow.Field{Name: name, Type: values.DataType()})
		columns = append(columns, []arrow.Array{values})
	}
	var content strings.Builder
	table := array.NewTableFromSlice(arrow.NewSchema(fields, nil), columns)
	if err := pqarrow.WriteTable(table, &content, 1, nil, pqarrow.DefaultWriterProps()); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content.String()), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestNullsOfAColumnThatAPartLacksArePlaced(t *testing.T) {
	dir := t.TempDir()
	writePart(t, filepath.Join(dir, "a.parquet"), "id", "qty")
	writePart(t, filepath.Join(dir, "b.parquet"), "id")
	writePart(t, filepath.Join(dir, "c.parquet"), "id")
	report := mustProfile(t, "{name: id, type: int}, {name: qty, type: int, nullable: false}", filepath.Join(dir, "*.parquet"), pipeline.Options{})
	if len(report.Findings) != 1 {
		t.Fatalf("got findings %+v", report.Findings)
	}
	if got := report.Findings[0]; got.Count != 4 || !strings.Contains(got.Message, "first in row 1 of ") || !strings.HasSuffix(got.Message, "b.parquet") {
		t.Errorf("got %+v", got)
	}
}
