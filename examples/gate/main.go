// Gate checks the files in its second argument against the schema in its first.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/schemascope/schemascope/pipeline"
	"github.com/schemascope/schemascope/readers"
	_ "github.com/schemascope/schemascope/readers/csv"
	"github.com/schemascope/schemascope/schema"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: gate SCHEMA DATA")
	}
	report, err := profile(context.Background(), os.Args[1], os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	for _, entity := range report.Entities {
		for _, finding := range entity.Findings {
			fmt.Println(entity.Name, finding.Kind, finding.Field, finding.Message)
		}
	}
}

func profile(ctx context.Context, schemaPath, data string) (*pipeline.Report, error) {
	declared, err := schema.Load(schemaPath)
	if err != nil {
		return nil, err
	}
	source, err := readers.Open(ctx, data, readers.Options{})
	if err != nil {
		return nil, err
	}
	defer source.Close()
	return pipeline.Profile(ctx, declared, source, pipeline.Options{})
}
