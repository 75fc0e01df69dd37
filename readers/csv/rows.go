package csv

import (
	"math/bits"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/readers/csv/internal/index"
)

// chunk is a run of whole records in a worker's buffers, after one line end.
type chunk struct {
	number     int32
	first, end int
	// line is that of the first record.
	line   int64
	seen   index.Seen
	stored int64
}

// batchRows keeps a column's views in the first-level cache.
const batchRows = 1024

// rows is the batch being made from a chunk.
type rows struct {
	worker *worker
	chunk
	// ends lists where each cell ends, after the line end that precedes the first.
	ends []uint32
	// grid holds a row every stride entries: the end before its first cell, and
	// then the end of each. It is a part of ends if the rows are regular.
	grid    []uint32
	stride  int
	regular bool

	// lines holds the line at the start of each word, once one is asked for.
	lines []int64
	irregularRows
	escapedCells

	views []batch.View
	array batch.ViewArray
	batch batch.Batch
}

func (r *rows) forget() { r.worker, r.batch = nil, batch.Batch{} }

// nothing returns a batch that only reports progress.
func (r *rows) nothing(stored int64) *batch.Batch {
	r.batch = batch.Batch{Layout: &noColumns, Bytes: stored}
	return &r.batch
}

var noColumns batch.Layout

func (w *worker) emitRows(c chunk) error {
	r := &w.rows
	r.worker, r.chunk, r.lines = w, c, r.lines[:0]
	r.ends = index.List(r.ends, w.bitmaps.Ends[c.first:c.end], c.first*index.Word)
	r.listEscapes()
	blanks := r.dropBlankEnd()
	if err := w.blanks.settle(c.number, len(r.ends) > 1, w.emit); err != nil {
		return err
	}
	var err error
	if count, regular := r.countRegular(); regular {
		err = r.emitRegular(count)
	} else {
		err = r.emitIrregular()
	}
	if err != nil {
		return err
	}
	if err := w.blanks.hold(blanks, w.emit); err != nil {
		return err
	}
	return w.emit(r.nothing(c.stored))
}

func (r *rows) endsRow(end uint32) bool { return r.worker.bytes[end] != r.worker.separator }

// countRegular reports whether every row has a cell for each column.
func (r *rows) countRegular() (count int, regular bool) {
	w := r.worker
	width, last := len(w.columns), int(r.ends[len(r.ends)-1])
	for word := r.first; word <= last/index.Word; word++ {
		rowEnds := w.bitmaps.Ends[word] & w.bitmaps.Breaks[word]
		if word == last/index.Word {
			rowEnds <<= index.Word - 1 - last%index.Word
		}
		count += bits.OnesCount64(rowEnds)
	}
	// A strict reading skips the empty lines of a one-column file.
	if count--; count*width != len(r.ends)-1 || (width == 1 && w.options.Strict) {
		return 0, false
	}
	for at := width; at < len(r.ends); at += width {
		if !r.endsRow(r.ends[at]) {
			return 0, false
		}
	}
	return count, true
}

func (r *rows) emitRegular(count int) error {
	r.stride, r.regular = len(r.worker.columns), true
	for done := 0; done < count; done += batchRows {
		r.grid = r.ends[done*r.stride:]
		if err := r.emitGrid(min(batchRows, count-done), r.batch.Faults[:0]); err != nil {
			return err
		}
	}
	return nil
}

func (r *rows) emitGrid(count int, faults []batch.Fault) error {
	if cap(r.views) < count {
		r.views = make([]batch.View, max(count, min(2*count, batchRows)))
	}
	r.batch = batch.Batch{
		Layout: &r.worker.layout, Rows: count, Array: r.column, Offset: r.lineOfRow, Faults: r.unescape(count, faults),
		Start: batch.Position{Offset: r.lineOfRow(0)},
	}
	return r.worker.emit(&r.batch)
}

func (r *rows) column(i int) arrow.Array {
	w := r.worker
	trim := index.Trim{Skip: index.NoSkip, Careful: r.seen.Quotes || !r.regular}
	if i == 0 && r.seen.CarriageReturns {
		trim.Skip = '\n'
	} else if i > 0 && w.padded {
		trim.Skip = ' '
	}
	views := r.views[:r.batch.Rows]
	index.Views(views, w.bytes, r.grid[i:], r.stride, trim)
	r.patch(i, views)
	return r.array.Of(views, w.bytes, nil, 0)
}

func (r *rows) lineOfRow(row int) int64 { return r.lineAfter(r.grid[row*r.stride]) }

// lineAfter returns the line that starts after a line end.
func (r *rows) lineAfter(end uint32) int64 {
	breaks := r.worker.bitmaps.Breaks[r.first:r.end]
	word := int(end)/index.Word - r.first
	if len(r.lines) == 0 {
		r.lines = append(r.lines, r.line-1)
	}
	for known := len(r.lines) - 1; known < word; known++ {
		r.lines = append(r.lines, r.lines[known]+int64(bits.OnesCount64(breaks[known])))
	}
	return r.lines[word] + int64(bits.OnesCount64(breaks[word]<<(index.Word-1-end%index.Word)))
}
