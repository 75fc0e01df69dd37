package readers

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

// Open opens data: a directory, a file, a glob, "-" for standard input, or a
// database URL. The caller closes the source.
func Open(ctx context.Context, data string, options Options) (Source, error) {
	if scheme, _, isURL := strings.Cut(data, "://"); isURL {
		dialect, _, _ := strings.Cut(strings.ToLower(scheme), "+")
		engine, known := engines[dialect]
		if !known {
			return nil, fmt.Errorf("no reader for the database dialect '%s'", dialect)
		}
		return engine.Open(ctx, data, options)
	}
	extension := filepath.Ext(data)
	format, known := formats[strings.ToLower(extension)]
	if !known {
		return nil, fmt.Errorf("cannot determine a connector for %s", data)
	}
	file := File{Path: data, Stem: strings.TrimSuffix(filepath.Base(data), extension), Extension: strings.ToLower(extension)}
	return format.Open(ctx, file, options)
}
