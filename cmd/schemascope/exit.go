package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/schemascope/schemascope/pipeline/render"
	"github.com/schemascope/schemascope/schema"
)

var (
	// errFound ends a run that found something named in --fail-on.
	errFound       = errors.New("found something named in --fail-on")
	errInterrupted = errors.New("interrupted")
)

// usageError is a fault in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// exitStatus says what went wrong, in one line, and picks the exit status.
func exitStatus(err error, args []string) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFound):
		return 1
	case errors.Is(err, errInterrupted):
		return 130
	}
	message := render.Line(strings.TrimSpace(hideSecrets(err.Error(), args)))
	switch {
	case errors.As(err, new(usageError)):
		fmt.Fprintf(os.Stderr, "schemascope: error: %s (see schemascope --help)\n", message)
	case errors.As(err, new(*schema.Error)):
		fmt.Fprintln(os.Stderr, "schema error:", message)
	default:
		fmt.Fprintln(os.Stderr, "data source error:", message)
	}
	return 2
}
