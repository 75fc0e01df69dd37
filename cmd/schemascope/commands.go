package main

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/schemascope/schemascope/schema"
)

// defaultCommandLine is all that most runs need. Building the other commands
// would add a tenth to the time of a small one.
type defaultCommandLine struct {
	Version kong.VersionFlag `help:"Print the version."`

	Profile profileCommand `cmd:"" default:"withargs" help:"Profile DATA, against SCHEMA if one is given. The default command."`
}

// commandLine has every command. Each is a file, with a method Run(context.Context) error.
type commandLine struct {
	defaultCommandLine

	Infer inferCommand `cmd:"" help:"Write the schema that DATA has."`
	Drift driftCommand `cmd:"" aliases:"schema-drift" help:"Compare each file with a baseline."`
	Diff  diffCommand  `cmd:"" help:"Compare two things, each a schema or data."`
	Track trackCommand `cmd:"" help:"Store each table's schema, and check against it on later runs."`

	Completion completionCommand `cmd:"" help:"Print a script that completes commands and flags in a shell."`
	Candidates candidatesCommand `cmd:"" hidden:"" name:"__complete"`
}

func parse(args []string) (*kong.Context, error) {
	if len(args) > 0 && len(args) <= 2 && args[0] == "help" {
		args = append(slices.Clone(args[1:]), "--help")
	}
	var grammar any = new(commandLine)
	// No command has a dot or a slash in its name.
	if len(args) > 0 && strings.ContainsAny(args[0], "./") && !slices.Contains(args, "--help") && !slices.Contains(args, "-h") {
		grammar = new(defaultCommandLine)
	}
	command, err := newParser(grammar).Parse(args)
	if err != nil {
		return nil, usageError{err}
	}
	return command, nil
}

func newParser(grammar any) *kong.Kong {
	return kong.Must(grammar,
		kong.Name("schemascope"),
		kong.Vars{"version": "schemascope " + currentVersion(), "kinds": kindNames(), "schemaFormats": commaList(schema.Formats())},
		kong.Help(printHelp),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, FlagsLast: true, WrapUpperBound: 110}),
		kong.WithHyphenPrefixedParameters(true),
	)
}
