package xlsx

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"sync"
	"weak"

	"github.com/schemascope/schemascope/internal/tempfile"
)

// stringsCache lets a workbook's sheets share its strings. It holds them weakly,
// so that a directory of workbooks does not keep those of every one in memory.
type stringsCache struct {
	// part is empty if the workbook has no shared strings.
	part string

	mutex  sync.Mutex
	loaded weak.Pointer[sharedStrings]
}

func (c *stringsCache) load(ctx context.Context, zipped archive, memory int64, tempDir string) (*sharedStrings, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if loaded := c.loaded.Value(); loaded != nil {
		return loaded, nil
	}
	shared := &sharedStrings{bounds: []uint32{0}}
	if c.part != "" {
		if err := shared.read(ctx, zipped, c.part, memory, tempDir); err != nil {
			return nil, errors.Join(fmt.Errorf("shared string %d: %w", shared.count+1, err), shared.close())
		}
	}
	c.loaded = weak.Make(shared)
	return shared, nil
}

func (c *stringsCache) close() error {
	if loaded := c.loaded.Value(); loaded != nil {
		return loaded.close()
	}
	return nil
}

// sharedStrings is the text that cells refer to by number. The first strings,
// which include nearly all that repeat, are in memory and any others on disk.
type sharedStrings struct {
	count int64
	// text holds string i from bounds[i] to bounds[i+1].
	text   []byte
	bounds []uint32
	// spilledText and spilledBounds are the same for the rest, with 64-bit bounds.
	spilledText, spilledBounds *spill
}

type spill struct {
	*bufio.Writer
	file *os.File
	size uint64
}

func newSpill(tempDir string) (*spill, error) {
	file, err := tempfile.Create(tempDir)
	if err != nil {
		return nil, err
	}
	return &spill{Writer: bufio.NewWriterSize(file, 64<<10), file: file}, nil
}

func (s *sharedStrings) read(ctx context.Context, zipped archive, part string, memory int64, tempDir string) error {
	tags, err := openTags(ctx, zipped, part)
	if err != nil {
		return err
	}
	defer tags.close()
	// The text is shorter than its XML, and growing into that would leave copies behind.
	room := min(memory/2, math.MaxInt32)
	s.text = make([]byte, 0, min(room, tags.size))
	var text []byte
	for {
		if err := tags.nextInside(); err != nil {
			return err
		}
		if string(tags.name) == "sst" && tags.closes {
			break
		}
		if string(tags.name) != "si" || !tags.opens {
			continue
		}
		if text, err = tags.appendRuns(text[:0]); err != nil {
			return err
		}
		if s.spilledText == nil && int64(len(s.text)+len(text)+4*len(s.bounds)) <= room {
			s.text = append(s.text, text...)
			s.bounds = append(s.bounds, uint32(len(s.text)))
		} else if err := s.spill(text, tempDir); err != nil {
			return err
		}
		s.count++
	}
	if s.spilledText != nil {
		if err := cmp.Or(s.spilledText.Flush(), s.spilledBounds.Flush()); err != nil {
			return err
		}
	}
	return tags.finish()
}

func (s *sharedStrings) spill(text []byte, tempDir string) (err error) {
	bounds := make([]byte, 0, 16)
	if s.spilledText == nil {
		if s.spilledText, err = newSpill(tempDir); err != nil {
			return err
		}
		if s.spilledBounds, err = newSpill(tempDir); err != nil {
			return err
		}
		bounds = binary.LittleEndian.AppendUint64(bounds, 0)
	}
	if _, err := s.spilledText.Write(text); err != nil {
		return err
	}
	s.spilledText.size += uint64(len(text))
	_, err = s.spilledBounds.Write(binary.LittleEndian.AppendUint64(bounds, s.spilledText.size))
	return err
}

// stringReader looks strings up for one scan.
type stringReader struct {
	*sharedStrings
	// Sheets meet new strings in the order of the table, so a read from disk serves many.
	textWindow, boundsWindow window
}

// appendString appends the string with an index.
func (r *stringReader) appendString(text []byte, index int64) ([]byte, error) {
	held := int64(len(r.bounds) - 1)
	if index < 0 || index >= r.count {
		return text, errors.New("a cell refers to a shared string that is not there")
	}
	if index < held {
		return append(text, r.text[r.bounds[index]:r.bounds[index+1]]...), nil
	}
	bounds, err := r.boundsWindow.read(r.spilledBounds.file, 8*(index-held), 16)
	if err != nil {
		return text, err
	}
	start, end := binary.LittleEndian.Uint64(bounds), binary.LittleEndian.Uint64(bounds[8:])
	spilled, err := r.textWindow.read(r.spilledText.file, int64(start), int(end-start))
	return append(text, spilled...), err
}

// window is the last piece read from a file.
type window struct {
	offset int64
	bytes  []byte
}

func (w *window) read(file *os.File, offset int64, length int) ([]byte, error) {
	const leastRead = 4 << 10
	if offset < w.offset || offset+int64(length) > w.offset+int64(len(w.bytes)) {
		size := max(length, leastRead)
		w.offset, w.bytes = offset, slices.Grow(w.bytes[:0], size)
		read, err := file.ReadAt(w.bytes[:size], offset)
		if w.bytes = w.bytes[:read]; read < length {
			return nil, err
		}
	}
	return w.bytes[offset-w.offset:][:length], nil
}

func (s *sharedStrings) close() (err error) {
	for _, spilled := range []*spill{s.spilledText, s.spilledBounds} {
		if spilled != nil {
			err = errors.Join(err, spilled.file.Close())
		}
	}
	return err
}
