// Schemascope profiles tables against a schema and catches drift.
// Run "schemascope --help" for its commands.
package main

import (
	"context"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	_ "github.com/schemascope/schemascope/readers/all"
	"github.com/schemascope/schemascope/schema"
)

// commands is the command line. Each command is a file, with a method
// Run(context.Context) error.
type commands struct {
	Version kong.VersionFlag `help:"Print the version."`

	Profile profileCommand `cmd:"" default:"withargs" help:"Profile DATA, against SCHEMA if one is given. The default command."`
	Infer   inferCommand   `cmd:"" help:"Write the schema that DATA has."`
	Drift   driftCommand   `cmd:"" aliases:"schema-drift" help:"Compare each file with a baseline."`
	Diff    diffCommand    `cmd:"" help:"Compare two things, each a schema or data."`
	Track   trackCommand   `cmd:"" help:"Store each table's schema on the first run, and check against it on later ones."`

	Completion completionCommand `cmd:"" help:"Print a script that completes commands and flags in a shell."`
	Candidates candidatesCommand `cmd:"" hidden:"" name:"__complete"`
}

func main() {
	// A closed pipe then shows as an error from Write, and the exit status stays ours.
	signal.Ignore(syscall.SIGPIPE)
	args := os.Args[1:]
	os.Exit(exitStatus(runUntilInterrupted(args), args))
}

// runUntilInterrupted gives an interrupted command a moment to cancel its
// queries. A second interrupt ends it at once.
func runUntilInterrupted(args []string) error {
	interrupts := make(chan os.Signal, 2)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGTERM)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()

	done := make(chan error, 1)
	go func() { done <- run(ctx, args) }()
	select {
	case err := <-done:
		return err
	case <-interrupts:
		cancel()
	}

	grace := 5 * time.Second
	if slices.Contains(args, "-") {
		grace = 200 * time.Millisecond // A read of standard input cannot be cancelled.
	}
	select {
	case <-done:
	case <-interrupts:
	case <-time.After(grace):
	}
	return errInterrupted
}

func run(ctx context.Context, args []string) error {
	parser := kong.Must(&commands{},
		kong.Name("schemascope"),
		kong.Description("Profile tables against a schema, and catch drift."),
		kong.Vars{"version": "schemascope " + currentVersion(), "kinds": kindNames(), "schemaFormats": commaList(schema.Formats())},
		kong.Help(printHelp),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, FlagsLast: true, WrapUpperBound: 110}),
		kong.WithHyphenPrefixedParameters(true),
		kong.BindFor(ctx),
	)
	if len(args) == 0 {
		return usagef("expected [SCHEMA] DATA, or a command")
	}
	command, err := parser.Parse(args)
	if err != nil {
		return usageError{err}
	}
	return command.Run()
}
