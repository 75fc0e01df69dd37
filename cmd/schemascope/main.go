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

	_ "github.com/schemascope/schemascope/readers/all"
)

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
	command, err := parse(args)
	if err != nil {
		return err
	}
	command.BindTo(ctx, (*context.Context)(nil))
	return command.Run()
}
