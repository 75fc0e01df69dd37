package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/schemascope/schemascope/pipeline"
	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/schema"
)

// scanFlags is for every command that reads data.
type scanFlags struct {
	Table     []string  `group:"Reading" aliases:"sheet" sep:"none" placeholder:"NAME" help:"Read only this table or sheet (also --sheet). Can be repeated."`
	Null      tokens    `group:"Reading" placeholder:"TOKEN" help:"Take this text as null in every text column. Can be repeated."`
	Strict    bool      `group:"Reading" help:"Guess nothing: commas, a header on line 1, plain numbers and ISO dates."`
	Delimiter delimiter `group:"Reading" placeholder:"CHAR" help:"The separator of text files: one character, or 'tab'."`
	SkipRows  *uint32   `group:"Reading" placeholder:"N" help:"The number of lines above the header."`
	NoHeader  bool      `group:"Reading" help:"The first row is data. Declared fields match by position."`
	Encoding  string    `group:"Reading" placeholder:"NAME" help:"The encoding of text files, such as windows-1250 or utf-16le."`
	DBSchema  string    `group:"Reading" name:"db-schema" placeholder:"NAME" help:"The database schema that holds the tables."`
	Pushdown  string    `group:"Reading" enum:"auto,on,off" default:"auto" placeholder:"WHEN" help:"Let the database do the counting: auto (the default: in warehouses), on or off."`

	Threads     uint16   `group:"Resources" placeholder:"N" help:"The number of workers. Default: the CPUs allowed."`
	MemoryLimit byteSize `group:"Resources" placeholder:"SIZE" help:"The most memory to use, such as 512MiB. Default: half of what is allowed."`
	TempDir     string   `group:"Resources" placeholder:"DIR" help:"Where exact counts spill past the memory limit."`
}

// AfterApply makes the garbage collector keep to the memory limit.
func (f *scanFlags) AfterApply() error {
	f.MemoryLimit = cmp.Or(f.MemoryLimit, byteSize(pipeline.DefaultMemoryLimit()))
	debug.SetMemoryLimit(pipeline.HeapLimit(int64(f.MemoryLimit)))
	return nil
}

func (f *scanFlags) readerOptions() readers.Options {
	options := readers.Options{
		Strict:    f.Strict,
		Delimiter: byte(f.Delimiter),
		NoHeader:  f.NoHeader,
		Encoding:  f.Encoding,
		Namespace: f.DBSchema,
		Pushdown:  map[string]readers.Pushdown{"on": readers.PushdownOn, "off": readers.PushdownOff}[f.Pushdown],
		TempDir:   f.TempDir,
	}
	if f.SkipRows != nil {
		options.SkipRows = new(int(*f.SkipRows))
	}
	return options
}

func (f *scanFlags) pipelineOptions() pipeline.Options {
	return pipeline.Options{
		Tables:      f.Table,
		NullTokens:  f.Null,
		Strict:      f.Strict,
		Threads:     int(f.Threads),
		MemoryLimit: int64(f.MemoryLimit),
		TempDir:     f.TempDir,
	}
}

// schemaFlags is for every command that reads a schema.
type schemaFlags struct {
	SchemaFormat string `group:"Reading" choices:"schemaFormats" placeholder:"FORMAT" help:"The schema's format, where its name would mislead: ${schemaFormats}."`
}

// schemaFormat is empty where the format is to be detected.
func (f *schemaFlags) schemaFormat() (schema.Format, error) {
	format, err := schema.ParseFormat(f.SchemaFormat)
	if err != nil && f.SchemaFormat != "" {
		return "", usagef("--schema-format: %w", err)
	}
	return format, nil
}

func (f *schemaFlags) loadSchema(path string) (*schema.Schema, error) {
	format, err := f.schemaFormat()
	if err != nil {
		return nil, err
	}
	return schema.LoadAs(path, format)
}

// gateFlags is for every command that has findings.
type gateFlags struct {
	FailOn kindSet `group:"Output" choices:"kinds" placeholder:"KINDS" help:"Exit with 1 on these findings, a comma list of: ${kinds}."`
}

// kindSet is the value of --fail-on. Repeating the flag adds to it.
type kindSet struct{ kinds []pipeline.Kind }

func (s *kindSet) UnmarshalText(text []byte) error {
	for name := range strings.SplitSeq(string(text), ",") {
		switch kind := pipeline.Kind(strings.ToLower(strings.TrimSpace(name))); {
		case kind == "any":
			s.kinds = pipeline.Kinds()
		case slices.Contains(pipeline.Kinds(), kind):
			s.kinds = append(s.kinds, kind)
		default:
			return fmt.Errorf("'%s' is not a kind of finding: expected %s", name, kindNames())
		}
	}
	return nil
}

func kindNames() string { return "any, " + commaList(pipeline.Kinds()) }

func (s *kindSet) has(kind pipeline.Kind) bool { return slices.Contains(s.kinds, kind) }

// tokens differs from []string in that kong lets one be empty, or start with a hyphen.
type tokens []string

func (t *tokens) UnmarshalText(text []byte) error {
	*t = append(*t, string(text))
	return nil
}

type delimiter byte

func (d *delimiter) UnmarshalText(text []byte) error {
	switch {
	case string(text) == `\t` || strings.EqualFold(string(text), "tab"):
		*d = '\t'
	case len(text) == 1 && !strings.ContainsAny(string(text), "\"\r\n"):
		*d = delimiter(text[0])
	default:
		return errors.New("expected 'tab', or one ASCII character that is not a quote or a line end")
	}
	return nil
}

type byteSize int64

func (s *byteSize) UnmarshalText(text []byte) error {
	size, err := humanize.ParseBytes(string(text))
	if err != nil || size < 1<<20 || size > math.MaxInt64 {
		return fmt.Errorf("expected a size with its unit, at least 1MiB, such as 512MiB or 4GB, but got '%s'", text)
	}
	*s = byteSize(size)
	return nil
}
