package pipeline_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/schemascope/schemascope/pipeline"
	"github.com/schemascope/schemascope/readers"
	_ "github.com/schemascope/schemascope/readers/csv"
	"github.com/schemascope/schemascope/readers/records"
	"github.com/schemascope/schemascope/schema"
)

func ExampleProfile() {
	ctx := context.Background()
	declared, err := schema.Load("../examples/schema.yaml")
	if err != nil {
		panic(err)
	}
	source, err := readers.Open(ctx, "../examples/drifted", readers.Options{})
	if err != nil {
		panic(err)
	}
	defer source.Close()

	report, err := pipeline.Profile(ctx, declared, source, pipeline.Options{NullTokens: []string{"n/a"}})
	if err != nil {
		panic(err)
	}
	for _, finding := range report.Entities[0].Findings {
		fmt.Println(finding.Kind, finding.Field, finding.Count)
	}
	// Output:
	// key id 1
	// nullability email 1
	// added referrer 1
}

func ExampleProfile_arrowRecords() {
	shape := arrow.NewSchema([]arrow.Field{{Name: "kg", Type: arrow.PrimitiveTypes.Float64, Nullable: true}}, nil)
	reader := array.NewJSONReader(strings.NewReader(`{"kg": 2.5} {"kg": null} {"kg": 4} {"kg": 2.5}`), shape)
	defer reader.Release()

	report, err := pipeline.Profile(context.Background(), nil, records.FromReader("parcels", reader), pipeline.Options{Details: true})
	if err != nil {
		panic(err)
	}
	kg := report.Entities[0].Fields[0]
	fmt.Println(kg.InferredType, kg.NullCount, kg.DistinctCount)
	fmt.Println(kg.Details.Min.Text, kg.Details.Max.Text, *kg.Details.Mean)
	// Output:
	// float 1 2
	// 2.5 4 3
}
