package csv

import (
	"bytes"
	"slices"

	"github.com/schemascope/schemascope/batch"
)

// origin returns where a block lies in the file, if that can be read at any offset.
func (w *worker) origin(offset int64) batch.Origin {
	if !w.text.Seekable() {
		return batch.Origin{}
	}
	return batch.Origin{File: w.scan, Data: w.bytes, Offset: offset - int64(w.headroom)}
}

func (s *scan) Size() int64 { return s.text.Stored() }

func (s *scan) Cursor(readAhead int) batch.Cursor { return &cursor{scan: s, readAhead: readAhead} }

type cursor struct {
	*scan
	readAhead int
	// window holds the file's bytes from start on.
	window []byte
	start  int64
	value  []byte
}

func (c *cursor) Value(offset int64, length int) []byte {
	// A value may be written with every byte doubled. The byte before tells if it is quoted.
	from, to := max(offset-1, 0), offset+2*int64(length)+2
	if from < c.start || to > c.start+int64(len(c.window)) {
		size := max(int(to-from), c.readAhead)
		c.start, c.window = from, slices.Grow(c.window[:0], size)[:size]
		if err := c.text.ReadAt(c.window[:min(int64(size), c.Size()-from)], from); err != nil {
			c.rereadFailure.CompareAndSwap(nil, &err)
		}
	}
	written := c.window[offset-c.start:]
	if offset == 0 || c.window[from-c.start] != '"' {
		return written[:length]
	}
	c.value = c.value[:0]
	for quoted := true; quoted; {
		quote := bytes.IndexByte(written[:length-len(c.value)], '"')
		if quote < 0 {
			break
		}
		c.value, written = append(c.value, written[:quote]...), written[quote+1:]
		if quoted = written[0] == '"'; quoted {
			c.value, written = append(c.value, '"'), written[1:]
		}
	}
	c.value = append(c.value, written[:length-len(c.value)]...)
	return c.value
}
