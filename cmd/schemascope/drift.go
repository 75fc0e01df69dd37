package main

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/schemascope/schemascope/pipeline"
	"github.com/schemascope/schemascope/pipeline/drift"
	"github.com/schemascope/schemascope/pipeline/render"
)

type driftCommand struct {
	Paths    []string `arg:"" help:"Files, directories, quoted globs or database URLs."`
	Baseline string   `group:"Reading" placeholder:"FILE" help:"A schema or data to compare with. Default: the first file."`
	compareFlags
}

func (*driftCommand) Help() string {
	return `Examples:

  schemascope drift january.csv february.csv
  schemascope drift deliveries/ --baseline schema.yaml --fail-on removed,type
  schemascope drift 'exports/2026-*.csv' -o drift.md`
}

func (c *driftCommand) Run(ctx context.Context) error {
	outputs, err := chooseOutputs(c.outputFlags, comparisonFormats[*drift.Report](), append(slices.Clone(c.Paths), c.Baseline)...)
	if err != nil {
		return err
	}
	options, err := c.options()
	if err != nil {
		return err
	}
	stop := c.showProgress(&options.Scan)
	report, err := drift.Check(ctx, c.Baseline, c.Paths, options)
	stop()
	if err != nil {
		return err
	}
	if err := outputs.write(ctx, report); err != nil {
		return err
	}
	c.printNotes(report.Baseline, report.Notes)
	for _, file := range report.Files {
		c.printNotes(file.Name, file.Notes)
	}
	if err := report.Err(); err != nil {
		return err
	}
	if slices.ContainsFunc(report.Files, func(file drift.File) bool { return file.Has(c.FailOn.has) }) {
		return errFound
	}
	return nil
}

// compareFlags is for drift and diff.
type compareFlags struct {
	outputFlags `set:"formats=text, markdown, json"`
	gateFlags
	schemaFlags
	sampleFlags
}

func (f *compareFlags) options() (drift.Options, error) {
	format, err := f.schemaFormat()
	return drift.Options{Read: f.readerOptions(), Scan: f.pipelineOptions(), SchemaFormat: format}, err
}

type comparison interface {
	WriteText(io.Writer) error
	WriteMarkdown(io.Writer) error
	WriteJSON(io.Writer) error
}

func comparisonFormats[C comparison]() []format[C] {
	return []format[C]{
		{name: "text", extensions: []string{".txt"}, write: func(w io.Writer, c C) error { return c.WriteText(w) }},
		{name: "markdown", extensions: []string{".md", ".markdown"}, write: func(w io.Writer, c C) error { return c.WriteMarkdown(w) }},
		{name: "json", extensions: []string{".json"}, write: func(w io.Writer, c C) error { return c.WriteJSON(w) }},
	}
}

// sampleFlags is scanFlags for the commands that may stop early.
type sampleFlags struct {
	Sample uint32 `group:"Reading" placeholder:"N" help:"Read only the first N rows of each table."`
	scanFlags
}

func (f *sampleFlags) pipelineOptions() pipeline.Options {
	options := f.scanFlags.pipelineOptions()
	options.Sample = int64(f.Sample)
	return options
}

func (f *outputFlags) printNotes(subject string, notes []string) {
	for _, note := range notes {
		fmt.Fprintln(f.notes(), render.Line("note: "+subject+": "+note))
	}
}
