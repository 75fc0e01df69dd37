package readers

import (
	"context"
	"io"
)

// Format is a kind of file.
type Format struct {
	Name string
	// Extensions are lower case and start with a dot.
	Extensions []string
	// Text formats may be compressed, and may come as a stream.
	Text bool
	// Open returns the file's tables. A format of one table returns One(table).
	Open func(ctx context.Context, file File, options Options) (Source, error)
}

// File is a file for a Format to open.
type File struct {
	// Path is where the file is, and what messages call it.
	Path string
	// Stem is the file's name without its extensions, and so its table's name.
	Stem string
	// Extension is the one that chose the format.
	Extension string
	// Compression is ".gz", ".zst" or empty.
	Compression string
	// Stream, if not nil, is read in place of Path, once.
	Stream io.Reader
}

// Engine is a kind of database.
type Engine struct {
	// Dialects are the URL schemes that it answers to, without their "+driver".
	Dialects []string
	// Open connects. Its errors, and those of its tables, must hold no secret.
	Open func(ctx context.Context, url string, options Options) (Source, error)
}

var (
	formats = map[string]Format{}
	engines = map[string]Engine{}
)

// RegisterFormat makes a format known to Open. Call it from an init function.
func RegisterFormat(format Format) {
	for _, extension := range format.Extensions {
		formats[extension] = format
	}
}

// RegisterEngine makes an engine known to Open. Call it from an init function.
func RegisterEngine(engine Engine) {
	for _, dialect := range engine.Dialects {
		engines[dialect] = engine
	}
}
