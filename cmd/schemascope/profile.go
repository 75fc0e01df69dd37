package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/schemascope/schemascope/pipeline"
	"github.com/schemascope/schemascope/pipeline/render"
	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/schema"
)

type profileCommand struct {
	Inputs []string `arg:"" optional:"" name:"inputs" help:"SCHEMA is a schema file. DATA is a directory, a file, a quoted glob, - for standard input, or a database URL."`

	outputFlags `set:"formats=json, yaml, table, markdown, html, junit, github"`
	gateFlags
	Details  bool   `group:"Output" help:"Add statistics, top values and misfits. Only this puts cell values in a report."`
	Distinct string `group:"Output" enum:"exact,approx" default:"exact" placeholder:"HOW" help:"Count distinct values: exact (the default), or approx in constant memory."`
	schemaFlags
	scanFlags
}

func (*profileCommand) Help() string {
	return `Examples:

  schemascope orders.csv -o table
  schemascope schema.yaml exports/ --fail-on any
  schemascope schema.yaml 'orders/*.parquet' --details -o report.html -o report.json
  schemascope schema.yaml postgresql://app@db.example.com/shop --table orders`
}

func reportFormats() []format[*pipeline.Report] {
	return []format[*pipeline.Report]{
		{name: "json", extensions: []string{".json"}, write: render.JSON},
		{name: "yaml", extensions: []string{".yaml", ".yml"}, write: render.YAML},
		{name: "table", extensions: []string{".txt"}, write: render.Terminal{}.Table, print: standardOutput().Table},
		{name: "markdown", extensions: []string{".md", ".markdown"}, write: render.Markdown},
		{name: "html", extensions: []string{".html", ".htm"}, write: render.HTML},
		{name: "junit", extensions: []string{".xml"}, write: render.JUnit},
		{name: "github", write: render.GitHub},
	}
}

func (c *profileCommand) Run(ctx context.Context) error {
	if len(c.Inputs) == 0 {
		return usagef("expected [SCHEMA] DATA, or a command")
	}
	if len(c.Inputs) > 2 {
		return usagef("expected [SCHEMA] DATA, but got %d arguments; quote a glob, so that the shell leaves it whole", len(c.Inputs))
	}
	outputs, err := chooseOutputs(c.outputFlags, reportFormats(), c.Inputs...)
	if err != nil {
		return err
	}
	report, err := c.profile(ctx)
	if err != nil {
		return err
	}
	if err := outputs.write(ctx, report); err != nil {
		return err
	}
	// On a terminal the table has just shown the findings.
	if !outputs.prints("table") || !isTerminal(os.Stdout) || !isTerminal(os.Stderr) {
		_ = render.Log(c.notes(), report) // There is nowhere to say that standard error failed.
	}
	for _, entity := range report.Entities {
		for _, finding := range entity.Findings {
			if c.FailOn.has(finding.Kind) {
				return errFound
			}
		}
	}
	return nil
}

func (c *profileCommand) profile(ctx context.Context) (*pipeline.Report, error) {
	var declared *schema.Schema
	if len(c.Inputs) == 2 {
		var err error
		if declared, err = c.loadSchema(c.Inputs[0]); err != nil {
			if schema.IsFile(c.Inputs[1]) {
				err = fmt.Errorf("%w; the schema comes first, and then the data", err)
			} else if _, named := schema.FormatOfPath(c.Inputs[0]); !named && filepath.Ext(c.Inputs[0]) != "" && filepath.Ext(c.Inputs[0]) == filepath.Ext(c.Inputs[1]) {
				err = fmt.Errorf("%w; to read several files as one table quote a glob, and to compare two use diff", err)
			}
			return nil, err
		}
	}
	source, err := readers.Open(ctx, c.Inputs[len(c.Inputs)-1], c.readerOptions())
	if err != nil {
		if declared == nil && schema.IsFile(c.Inputs[0]) {
			return nil, usagef("%s is a schema: name the data after it", c.Inputs[0])
		}
		return nil, err
	}
	defer source.Close()

	options := c.pipelineOptions()
	options.Details = c.Details
	options.ExactKeys = c.FailOn.has(pipeline.Key)
	if c.Distinct == "approx" {
		options.Distinct = pipeline.DistinctApprox
		debug.SetGCPercent(40) // This mode is chosen to save memory, and half of that would be garbage.
	}
	defer c.showProgress(&options)()
	return pipeline.Profile(ctx, declared, source, options)
}
