package readers

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/schemascope/schemascope/readers/internal/content"
	"github.com/schemascope/schemascope/schema"
)

// nameFile describes a file by its name alone. Extension is empty unless a
// format has it.
func nameFile(path string) File {
	file := File{Path: path, Stem: filepath.Base(path)}
	cut := func() string {
		extension := filepath.Ext(file.Stem)
		if extension != file.Stem {
			file.Stem = strings.TrimSuffix(file.Stem, extension)
		}
		return strings.ToLower(extension)
	}
	extension := cut()
	if extension == content.Gzip || extension == content.Zstd {
		file.Compression, extension = extension, cut()
	}
	if _, known := formats[extension]; known {
		file.Extension = extension
	}
	return file
}

// IsDataFile reports whether a file's name is that of a format that Open reads.
func IsDataFile(path string) bool { return nameFile(path).Extension != "" }

// mayHoldTables is false of text formats, which always hold one.
func mayHoldTables(path string) bool {
	format, known := formats[nameFile(path).Extension]
	return known && !format.Text
}

// openFile opens a file or a named pipe.
func openFile(ctx context.Context, path string, options Options) (Source, error) {
	file := nameFile(path)
	opened, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := opened.Stat()
	if err == nil && !info.Mode().IsRegular() {
		return openStream(ctx, file, opened, options)
	}
	if err == nil {
		err = identify(&file, bufio.NewReaderSize(opened, lookahead(file)), options)
	}
	if err := errors.Join(err, opened.Close()); err != nil {
		return nil, err
	}
	return formats[file.Extension].Open(ctx, file, options)
}

// compressedLookahead holds a whole zstd block.
const compressedLookahead = 256 << 10

func lookahead(file File) int {
	if file.Extension == "" {
		return compressedLookahead
	}
	return content.Sample
}

// identify settles a file's format and compression. A binary format's signature
// outranks the name, since exports often come under the wrong one.
func identify(file *File, source *bufio.Reader, options Options) error {
	start, err := source.Peek(content.Sample)
	if err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("%s: %w", file.Path, err)
	}
	found := content.Extension(start)
	if found == content.Gzip || found == content.Zstd {
		file.Compression, start = found, nil
		if file.Extension == "" {
			start = unpackedStart(source, found)
		}
		found = content.Extension(start)
	}
	// A binary format's own reader says best what is wrong with its files.
	if _, readable := formats[found]; readable || found != "" && !mayHoldTables(file.Path) {
		file.Extension = found
	}
	if err := settleFormat(file, start, options); err != nil {
		return err
	}
	if format := formats[file.Extension]; !format.Text && file.Compression != "" {
		return fmt.Errorf("%s: cannot read a compressed %s file; unpack it first", file.Path, format.Name)
	} else if !format.Text && file.Stream != nil {
		return fmt.Errorf("%s: cannot read %s from a pipe; give the file's path", file.Path, format.Name)
	}
	return nil
}

// unpackedStart returns as much as it can. The reader that goes on to read all
// of the stream reports any damage, with its position.
func unpackedStart(source *bufio.Reader, compression string) []byte {
	packed, _ := source.Peek(source.Size())
	unpacked, err := content.Decompress(bytes.NewReader(packed), compression)
	if err != nil {
		return nil
	}
	defer unpacked.Close()
	start, _ := io.ReadAll(io.LimitReader(unpacked, content.Sample))
	return start
}

// settleFormat leaves file with the extension of a format, or says why not.
func settleFormat(file *File, start []byte, options Options) error {
	written := strings.ToLower(filepath.Ext(file.Path))
	refusal := content.Refusal(file.Extension)
	// Some programs name their tab-separated exports .xls, so that name is no proof.
	if byName := content.Refusal(written); byName != nil && written != ".xls" {
		refusal = byName
	}
	if refusal == nil && options.Encoding == "" && (file.Extension == "" || formats[file.Extension].Text) {
		refusal = content.CheckText(start)
	}
	if refusal != nil {
		return fmt.Errorf("%s: %w", file.Path, refusal)
	}
	if file.Extension == "" {
		file.Extension = content.TextExtension(start)
		sure := file.Extension != ".csv" || file.Stream != nil || file.Compression != "" || options.Delimiter != 0
		if !sure && schema.IsFile(file.Path) {
			return fmt.Errorf("cannot determine a connector for %s (it looks like a schema, which goes before the data)", file.Path)
		}
		if !sure && written != "" && !looksDelimited(start) {
			return fmt.Errorf("cannot determine a connector for %s (expected a directory, a database URL or a data file; --delimiter reads any text as CSV)", file.Path)
		}
	}
	if _, known := formats[file.Extension]; !known {
		return fmt.Errorf("%s: this program was built without a reader for %s files", file.Path, file.Extension)
	}
	return nil
}

// looksDelimited keeps a document given by mistake from being profiled: two
// lines in a row must hold one separator equally often.
func looksDelimited(start []byte) bool {
	if bytes.HasPrefix(bytes.TrimSpace(start), []byte("<")) {
		return false
	}
	lines := bytes.FieldsFunc(bytes.ReplaceAll(start, []byte{0}, nil), func(r rune) bool { return r == '\n' || r == '\r' })
	for i := 1; i < len(lines); i++ {
		for _, separator := range []string{",", ";", "\t", "|"} {
			count := func(line []byte) int { return bytes.Count(bytes.TrimLeft(line, " \t"), []byte(separator)) }
			if count(lines[i]) > 0 && count(lines[i]) == count(lines[i-1]) {
				return true
			}
		}
	}
	return false
}
