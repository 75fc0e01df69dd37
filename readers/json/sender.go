package json

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/readers/internal/flat"
	"github.com/schemascope/schemascope/readers/internal/padded"
)

// sender turns a parser's cells into batches.
type sender struct {
	scan   *scan
	parser *parser
	emit   readers.Emit
	chunk  int32

	// lines line ends lie before the index counted.
	counted int
	lines   int64

	// lanes is the arrays of the batch being sent, which starts at firstRow. If
	// packed is set they hold one column's cells and no row between them.
	lanes    []lane
	firstRow int
	packed   bool
	batch    batch.Batch
	// layout was last sent without packed.
	layout *batch.Layout

	needed   []*column
	views    []batch.View
	validity []byte
	truths   []byte
	array    batch.ViewArray
}

// lane is those of some cells that have one kind.
type lane struct {
	column *column
	cells  []cell
	kind   kind
}

var contents = [null]batch.Content{quoted: batch.Quoted, number: batch.Number, object: batch.Object, list: batch.List}

func (l lane) described() batch.Column {
	described := l.column.Column
	described.Content = contents[l.kind]
	return described
}

// begin starts on a newly parsed text, and returns its number of line ends.
func (s *sender) begin(text []byte) int64 {
	s.counted, s.lines = len(text), int64(bytes.Count(text, s.scan.lineEnd))
	return s.lines
}

// line returns how many line ends lie before a record.
func (s *sender) line(row int) int64 {
	text, start := s.parser.text, int(s.parser.starts[row])
	switch {
	case start >= s.counted:
		s.lines += int64(bytes.Count(text[s.counted:start], s.scan.lineEnd))
	case start < s.counted/2:
		s.lines = int64(bytes.Count(text[:start], s.scan.lineEnd))
	default:
		s.lines -= int64(bytes.Count(text[start:s.counted], s.scan.lineEnd))
	}
	s.counted = start
	return s.lines
}

func (s *sender) offset(row int) int64 {
	if row += s.firstRow; s.packed {
		row = int(s.lanes[0].cells[row].row)
	}
	return s.line(row)<<rowBits | int64(row)
}

var noColumns = &batch.Layout{}

// skip reports progress through a block in which no record ended.
func (s *sender) skip(stored int64) error {
	return s.emit(&batch.Batch{Layout: noColumns, Partial: !s.scan.request.Whole, Bytes: stored})
}

const (
	// Rows are sparse when they have a value in under one of so many cells.
	sparseness = 16
	// sparseRows is the size of a whole batch of sparse rows.
	sparseRows = 32
)

// send emits the parser's records.
func (s *sender) send(chunk int32, stored int64) error {
	rows, cells := len(s.parser.starts), 0
	if rows == 0 {
		return s.skip(stored)
	}
	s.parser.output = slices.Grow(s.parser.output, padded.Slack)
	s.chunk, s.needed, s.lanes = chunk, s.needed[:0], s.lanes[:0]
	for _, column := range s.parser.touched {
		if column.needed && len(column.cells) > 0 {
			s.needed, cells = append(s.needed, column), cells+len(column.cells)
		}
	}
	if rows*len(s.needed) <= sparseness*cells {
		// One order lets one layout serve many blocks.
		slices.SortFunc(s.needed, func(a, b *column) int { return cmp.Compare(a.id, b.id) })
		for _, column := range s.needed {
			s.add(column, column.cells)
		}
		return s.sendRows(0, rows, stored)
	}
	if s.scan.request.Whole {
		return s.sendFewRows(rows, stored)
	}
	return s.sendPacked(rows, stored)
}

// sendFewRows sends sparse rows in batches so short that most columns are absent.
func (s *sender) sendFewRows(rows int, stored int64) error {
	unsent := make([][]cell, len(s.needed))
	for i, column := range s.needed {
		unsent[i] = column.cells
	}
	for from := 0; from < rows; from, stored = from+sparseRows, 0 {
		to := min(from+sparseRows, rows)
		s.lanes = s.lanes[:0]
		for i, cells := range unsent {
			n := 0
			for n < len(cells) && int(cells[n].row) < to {
				n++
			}
			if n > 0 {
				s.add(s.needed[i], cells[:n])
				unsent[i] = cells[n:]
			}
		}
		if err := s.sendRows(from, to, stored); err != nil {
			return err
		}
	}
	return nil
}

// sendPacked sends the columns that the first row has as rows, which rightly puts
// the first null of all others in that row. Their values follow as partial batches.
func (s *sender) sendPacked(rows int, stored int64) error {
	for _, column := range s.needed {
		if column.cells[0].row == 0 {
			s.add(column, column.cells)
		}
	}
	err := s.sendRows(0, rows, stored)
	for _, column := range s.needed {
		if err != nil || column.cells[0].row == 0 {
			continue
		}
		s.lanes, s.packed = s.lanes[:0], true
		s.add(column, column.cells)
		column.layout = s.layoutLike(column.layout)
		// Start may lie before the first value, and this one costs no count of lines.
		s.batch.Layout, s.batch.Rows, s.batch.Partial, s.batch.Bytes = column.layout, len(column.cells), true, 0
		err = s.emit(&s.batch)
	}
	return err
}

func (s *sender) add(column *column, cells []cell) {
	for of := range null {
		if column.kinds>>of&1 != 0 {
			s.lanes = append(s.lanes, lane{column, cells, of})
		}
	}
}

// layoutLike returns the layout of the lanes: the one given, if it still holds.
func (s *sender) layoutLike(last *batch.Layout) *batch.Layout {
	if last != nil && slices.EqualFunc(last.Columns, s.lanes, func(c batch.Column, l lane) bool { return c == l.described() }) {
		return last
	}
	layout := &batch.Layout{Columns: make([]batch.Column, len(s.lanes))}
	for i, lane := range s.lanes {
		layout.Columns[i] = lane.described()
	}
	return layout
}

func (s *sender) sendRows(from, to int, stored int64) error {
	s.firstRow, s.packed, s.layout = from, false, s.layoutLike(s.layout)
	s.batch = batch.Batch{
		Layout: s.layout, Rows: to - from, Array: s.values,
		Start: batch.Position{Chunk: s.chunk, Offset: s.offset(0)}, Offset: s.offset, Bytes: stored,
	}
	return s.emit(&s.batch)
}

func zeroed[T any](buffer []T, length int) []T { return append(buffer[:0], make([]T, length)...) }

func (s *sender) values(i int) arrow.Array {
	l, rows, text := s.lanes[i], s.batch.Rows, s.parser.output
	s.views = slices.Grow(s.views[:0], rows)[:rows]
	if views := s.views; len(l.cells) == rows && l.column.kinds == 1<<l.kind && l.kind != boolean {
		for row, cell := range l.cells {
			views[row] = padded.View(text, int(cell.start), int(cell.end-cell.start))
		}
		return s.array.Of(views, text, nil, 0)
	}
	size, nulls := (rows+7)/8, rows
	s.validity, s.truths = zeroed(s.validity, size), zeroed(s.truths, size)
	clear(s.views)
	for at, cell := range l.cells {
		if cell.kind != l.kind {
			continue
		}
		row := uint(at)
		if !s.packed {
			row = uint(cell.row) - uint(s.firstRow)
		}
		s.validity[row/8] |= 1 << (row % 8)
		if nulls--; l.kind == boolean {
			// True is the shorter word, and its length is even.
			s.truths[row/8] |= byte(^(cell.end-cell.start)&1) << (row % 8)
		} else {
			s.views[row] = padded.View(text, int(cell.start), int(cell.end-cell.start))
		}
	}
	if l.kind == boolean {
		return flat.Assemble(arrow.FixedWidthTypes.Boolean, rows, nulls, s.validity, s.truths)
	}
	return s.array.Of(s.views, text, s.validity, nulls)
}
