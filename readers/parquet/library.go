package parquet

import (
	"context"
	"errors"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"

	"github.com/schemascope/schemascope/readers/internal/guard"
)

// libraryCursor reads a nested field through the Arrow library, which
// starts no goroutine unless it is asked to read in parallel.
type libraryCursor struct {
	reader *pqarrow.ColumnReader
	// first is the field's first leaf, which takes the blame for errors.
	first chunk
	// step is how many rows to read at once, and left how many are to come.
	step int
	left int64
	last *arrow.Chunked
}

// libraryBytes is about how much of a field the library decodes at once.
const libraryBytes = 1 << 20

var errRowCount = errors.New("the column does not have the number of rows that the footer gives")

func newLibraryCursor(ctx context.Context, f *file, group int, of *field, pages *pageReader) (*libraryCursor, error) {
	c := &libraryCursor{left: f.meta.RowGroups[group].NumRows}
	included, size := map[int]bool{}, 1.0
	for i, leaf := range of.leaves {
		chunk, err := f.chunk(group, leaf)
		if err == nil {
			err = chunk.verify(pages)
		}
		if err != nil {
			return nil, err
		}
		if i == 0 {
			c.first = chunk
		}
		included[leaf], size = true, size+float64(max(chunk.unpacked, chunk.values))
	}
	c.step = int(max(1, min(batchRows, libraryBytes*float64(c.left)/size)))
	var err error
	if c.reader, err = f.library.GetFieldReader(ctx, of.index, included, []int{group}); err != nil {
		return nil, c.failure(err)
	}
	return c, nil
}

func (c *libraryCursor) failure(err error) error { return c.first.failure(c.first.offset, err) }

func (c *libraryCursor) ready() (int, error) { return c.step, nil }

func (c *libraryCursor) read(rows int) (arrow.Array, error) {
	// Asking for one more at the end shows whether the column is too long.
	asked := int64(rows)
	if c.left -= asked; c.left == 0 {
		asked++
	}
	c.release()
	values, err := c.reader.NextBatch(asked)
	switch {
	case err != nil && strings.Contains(err.Error(), "INT96"):
		return nil, c.failure(errors.New("a nested INT96 timestamp lies outside the years 1677 to 2262"))
	case err != nil:
		return nil, c.failure(guard.ErrDamaged)
	case values.Len() != rows || len(values.Chunks()) != 1:
		return nil, c.failure(errRowCount)
	}
	c.last = values
	return values.Chunk(0), nil
}

// release lets the library use the memory of the last rows again.
func (c *libraryCursor) release() {
	if c.last != nil {
		c.last.Release()
		c.last = nil
	}
}
