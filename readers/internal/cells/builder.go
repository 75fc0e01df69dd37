// Package cells gathers values that arrive row by row into batches.
package cells

import (
	"github.com/apache/arrow-go/v18/arrow"

	"github.com/schemascope/schemascope/batch"
)

// Builder gathers rows. A cell that is not set is null, and a column may hold
// values of several kinds. Set a row's cells, call EndRow, and take the Batch
// when the builder is Full.
type Builder struct {
	columns  []column
	rows     int
	capacity int
	// text holds the bytes of every value too long to lie in its view.
	text []byte

	layout *batch.Layout
	listed []*lane
	batch  batch.Batch
	views  batch.ViewArray
}

type column struct {
	batch.Column
	lanes [kinds]*lane
}

const (
	maxRows      = 4096
	minRows      = 64
	targetCells  = 1 << 17
	maxTextBytes = 1 << 20
)

// NewBuilder returns a builder for these columns. Their Content is ignored.
func NewBuilder(columns []batch.Column) *Builder {
	b := &Builder{capacity: max(minRows, min(maxRows, targetCells/max(1, len(columns))))}
	for _, described := range columns {
		b.AddColumn(described)
	}
	b.batch.Array = b.array
	return b
}

// AddColumn adds a column, which is null in earlier rows, and returns its index.
func (b *Builder) AddColumn(described batch.Column) int {
	b.columns = append(b.columns, column{Column: described})
	return len(b.columns) - 1
}

// Bytes sets a cell to a string or to bytes, which are copied.
func (b *Builder) Bytes(column int, content batch.Content, value []byte) {
	var view batch.View
	if len(value) <= batch.MaxInline {
		view = batch.MakeView(value[:cap(value)], 0, len(value))
	} else {
		b.text = append(b.text, value...)
		view = batch.MakeView(b.text, len(b.text)-len(value), len(b.text))
	}
	b.lane(column, firstText+kind(content)).views[b.rows] = view
}

// Int sets a cell to an integer.
func (b *Builder) Int(column int, value int64) { b.lane(column, integer).words[b.rows] = value }

// Float sets a cell to a floating-point number.
func (b *Builder) Float(column int, value float64) {
	batch.Cast[float64](b.lane(column, float).words)[b.rows] = value
}

// Bool sets a cell to a boolean.
func (b *Builder) Bool(column int, value bool) {
	word, bit := &b.lane(column, boolean).words[b.rows/64], int64(1)<<(b.rows%64)
	if *word &^= bit; value {
		*word |= bit
	}
}

// Date sets a cell to a date, in days since 1970-01-01.
func (b *Builder) Date(column int, days int32) {
	batch.Cast[int32](b.lane(column, date).words)[b.rows] = days
}

// Timestamp sets a cell to an instant, in microseconds since 1970-01-01.
func (b *Builder) Timestamp(column int, micros int64) {
	b.lane(column, timestampMicros).words[b.rows] = micros
}

// TimestampNanos sets a cell to an instant, in nanoseconds since 1970-01-01. It
// equals the Timestamp of the same instant.
func (b *Builder) TimestampNanos(column int, nanos int64) {
	b.lane(column, timestampNanos).words[b.rows] = nanos
}

// Time sets a cell to a time of day, in nanoseconds since midnight.
func (b *Builder) Time(column int, nanos int64) { b.lane(column, timeOfDay).words[b.rows] = nanos }

// lane marks the current row as set in a column's lane for one kind of value.
func (b *Builder) lane(column int, of kind) *lane {
	l := b.columns[column].lanes[of]
	if l == nil {
		l = b.addLane(column, of)
	}
	row := uint(b.rows) % maxRows
	l.validity[row/8] |= 1 << (row % 8)
	return l
}

func (b *Builder) addLane(column int, of kind) *lane {
	l := newLane(of, b.capacity, column)
	b.columns[column].lanes[of], b.layout = l, nil
	return l
}

// EndRow ends the current row.
func (b *Builder) EndRow() { b.rows++ }

// Rows returns the number of rows ended since the last Reset.
func (b *Builder) Rows() int { return b.rows }

// Full reports whether the builder must be emptied before another cell is set.
func (b *Builder) Full() bool { return b.rows == b.capacity || len(b.text) >= maxTextBytes }

// Batch returns the rows so far, the first of which lies at start. It lasts
// until Reset.
func (b *Builder) Batch(start batch.Position) *batch.Batch {
	if b.layout == nil {
		b.layout, b.listed = &batch.Layout{}, b.listed[:0]
		for i := range b.columns {
			for _, l := range b.columns[i].lanes {
				if l != nil {
					described := b.columns[i].Column
					described.Content = l.kind.content()
					b.layout.Columns, b.listed = append(b.layout.Columns, described), append(b.listed, l)
				}
			}
		}
	}
	b.batch = batch.Batch{Layout: b.layout, Rows: b.rows, Start: start, Array: b.batch.Array}
	return &b.batch
}

func (b *Builder) array(i int) arrow.Array { return b.listed[i].array(b.rows, b.text, &b.views) }

// Reset empties the builder after its Batch has been used.
func (b *Builder) Reset() {
	for _, l := range b.listed {
		clear(l.validity[:(b.rows+7)/8])
	}
	b.rows, b.text = 0, b.text[:0]
}
