package drift

import (
	"bufio"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/schema"
)

// open opens data, or a schema as a declaredSource. A format, if given, says that it is a schema.
func open(ctx context.Context, input string, format schema.Format, options readers.Options) (readers.Source, error) {
	if info, err := os.Stat(input); input == readers.Stdin || err == nil && info.Mode()&os.ModeNamedPipe != 0 && !readers.IsDataFile(input) {
		return openPipe(ctx, input, format, options)
	}
	if format == "" && !schema.IsFile(input) {
		return readers.Open(ctx, input, options)
	}
	return asSource(schema.LoadAs(input, format))
}

// openPipe looks at the start of a stream without using it up, as for <(git show HEAD:schema.yaml).
func openPipe(ctx context.Context, input string, format schema.Format, options readers.Options) (readers.Source, error) {
	stream := options.Stdin
	if stream == nil {
		stream = os.Stdin
	}
	if input != readers.Stdin {
		pipe, err := os.Open(input)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, func() { _ = pipe.Close() })
		stream = pipe
	}
	buffered := bufio.NewReaderSize(stream, schema.SniffBytes)
	// A failure comes again to whoever reads on.
	head, _ := buffered.Peek(schema.SniffBytes)
	if format != "" || schema.IsStart(head) {
		return asSource(schema.Read(input, buffered, format))
	}
	options.Stdin = buffered
	return readers.Open(ctx, readers.Stdin, options)
}

func asSource(declared *schema.Schema, err error) (readers.Source, error) {
	if err != nil {
		return nil, err
	}
	return newDeclaredSource(declared), nil
}

// withoutRepeats drops the inputs that came before, and the baseline under any name
// unless it is all that was given.
func withoutRepeats(inputs []string, baseline string) []string {
	base, _ := os.Stat(baseline)
	seen := map[string]bool{}
	others := slices.DeleteFunc(slices.Clone(inputs), func(input string) bool {
		info, _ := os.Stat(input)
		repeated := seen[input] || input == baseline || base != nil && os.SameFile(base, info)
		seen[input] = true
		return repeated
	})
	if len(others) == 0 && baseline != readers.Stdin {
		return inputs[:min(1, len(inputs))]
	}
	return others
}

// displayName drops a URL's user, password and options.
func displayName(input string) string {
	if !readers.IsURL(input) {
		return input
	}
	scheme, rest, _ := strings.Cut(input, "://")
	host, options := strings.LastIndexByte(rest, '@')+1, strings.IndexAny(rest+"?", "?;=")
	if options < host {
		// There is no telling where the password ends.
		return scheme + "://***"
	}
	return scheme + "://" + rest[host:options]
}
