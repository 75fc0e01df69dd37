package main

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/alecthomas/kong"
)

// version is set by the linker in a release build.
var version string

func currentVersion() string {
	if version != "" {
		return version
	}
	if build, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(build.Main.Version, "v") {
		return build.Main.Version[1:]
	}
	return "devel"
}

func commaList[Name ~string](names []Name) string {
	return strings.Join(strings.Fields(strings.Trim(fmt.Sprint(names), "[]")), ", ")
}

const exitStatusHelp = `
Exit status: 0 finished, 1 found something named in --fail-on, 2 could not be done, 130 interrupted.
`

// printHelp makes the bare --help that of the default command, with the list of commands.
func printHelp(options kong.HelpOptions, ctx *kong.Context) error {
	if selected := ctx.Selected(); selected != nil && selected != ctx.Model.DefaultCmd {
		return kong.DefaultHelpPrinter(options, ctx)
	}
	profile, err := kong.Trace(ctx.Kong, []string{ctx.Model.DefaultCmd.Name})
	if err != nil {
		return err
	}
	fmt.Fprint(ctx.Stdout, "Usage: schemascope [profile] [SCHEMA] DATA [flags]\n       schemascope COMMAND ...\n")
	options.NoAppSummary = true
	if err := kong.DefaultHelpPrinter(options, profile); err != nil {
		return err
	}
	var text strings.Builder
	text.WriteString("\nCommands (each has its own --help):\n")
	for _, command := range ctx.Model.Leaves(true) {
		fmt.Fprintf(&text, "  %-12s%s\n", command.Name, command.Help)
	}
	_, err = fmt.Fprint(ctx.Stdout, text.String(), exitStatusHelp)
	return err
}
