package records_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/schemascope/schemascope/pipeline"
	"github.com/schemascope/schemascope/readers/records"
)

func ExampleFromReader() {
	// Any array.RecordReader will do: from Flight, ADBC, DuckDB or your own code.
	reader := array.NewJSONReader(strings.NewReader(`
		{"id": 1, "customer": {"town": "Oslo"}}
		{"id": 2, "customer": {"town": "Oslo"}}
		{"id": 3}`,
	), arrow.NewSchema([]arrow.Field{
		{Name: "id", Type: arrow.PrimitiveTypes.Int64},
		{Name: "customer", Type: arrow.StructOf(arrow.Field{Name: "town", Type: arrow.BinaryTypes.String}), Nullable: true},
	}, nil))

	report, err := pipeline.Profile(context.Background(), nil, records.FromReader("orders", reader), pipeline.Options{})
	reader.Release()
	if err != nil {
		log.Fatal(err)
	}
	for _, field := range report.Entities[0].Fields {
		fmt.Printf("%s: %s, %d null, %d distinct\n", field.Name, field.InferredType, field.NullCount, field.DistinctCount)
	}
	// Output:
	// id: integer, 0 null, 3 distinct
	// customer: string, 1 null, 1 distinct
	// customer.town: string, 1 null, 1 distinct
}
