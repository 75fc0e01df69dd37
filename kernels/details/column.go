// Package details takes the statistics of a column: its range, mean, digits,
// lengths, top values and histogram.
//
//	rows ──> tally ──(when full, and at the end)──> statistics, sketch
//
// Most rows only raise a count in the tally. A value is parsed when its rows
// leave the tally, which for most columns is once. Every statistic is an exact
// sum or an extreme, so workers' columns merge to the same result in any order.
package details

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/kernels/classify"
)

// capacity is how many different values each column of a table counts exactly.
// It shares a budget among the columns, and depends on nothing else.
func capacity(columns int) int {
	const budget, least, most = 1 << 18, 64, 8192
	return min(max(budget>>bits.Len(uint(max(columns, 1)-1)), least), most)
}

// MostBytes returns about the most memory that the columns of a table hold, in one worker.
func MostBytes(columns int) int64 {
	const perColumn, perValue = 2 << 10, 112
	return int64(columns) * int64(perColumn+capacity(columns)*perValue)
}

// Column gathers one column's statistics, on one goroutine.
type Column struct {
	// Binary shows values that are not printable text in hexadecimal.
	Binary bool

	// typed holds typed values as they come, to spell each once for the tally.
	typed   tally
	spelled []byte
	tally   tally
	// released is nil until rows leave the tally.
	released sketch
	text     texts
	readings readings
	// limit is the capacity for the whole table, which Merge is the first to know.
	limit int
}

// NewColumn returns a column of a table that is known to have at least so many.
func NewColumn(columns int) *Column {
	c := &Column{readings: readings{alive: parsed}}
	c.typed = tally{capacity: capacity(columns), release: c.measureTyped}
	c.tally = tally{capacity: capacity(columns), release: c.release}
	c.typed.index()
	c.tally.index()
	return c
}

// AddText counts values that are read by what they spell. Their views have one
// buffer, data. Weights, if not nil, has the rows of each.
func (c *Column) AddText(views []batch.View, data []byte, weights []int64) {
	c.tally.addViews(views, data, weights, func(value []byte, rows int64) {
		if len(value) <= maxShown {
			c.tally.add(value, 0, rows)
			return
		}
		c.readings.addText(value, rows)
		c.addMeasured(value, rows)
	})
}

// addMeasured counts a value that the readings have had, or have no use for.
func (c *Column) addMeasured(value []byte, rows int64) {
	c.text.add(value)
	if len(value) > maxShown {
		var key [maxShown + 8]byte
		value = binary.LittleEndian.AppendUint64(append(key[:0], value[:maxShown]...), xxh3.Hash(value))
	}
	c.tally.add(value, measured, rows)
}

func (c *Column) release(value []byte, of *entry, rows int64) {
	if c.released == nil {
		c.released = make(sketch, c.tally.capacity)
	}
	c.released.add(of.hash, rows)
	c.measure(value, of, rows)
}

func (c *Column) measure(value []byte, of *entry, rows int64) {
	if of.hash&measured == 0 {
		c.text.add(value)
		c.readings.addText(value, rows)
	}
}

// Merge joins the workers' parts of a column, of a table that turned out to have
// so many. It uses the parts up, and returns nil if there are none.
func Merge(parts []*Column, columns int) *Column {
	if len(parts) == 0 {
		return nil
	}
	c := parts[0]
	c.limit = min(capacity(columns), c.tally.capacity)
	for _, part := range parts {
		part.typed.subtract(math.MaxInt64)
		if part != c {
			c.merge(part)
		}
	}
	return c
}

func (c *Column) merge(other *Column) {
	for i := range other.tally.entries {
		e := &other.tally.entries[i]
		c.tally.add(e.view.Bytes(other.tally.long), e.hash&measured, e.rows)
	}
	if other.released != nil {
		c.released = c.released.folded(other.released, c.tally.capacity)
	}
	c.Binary = c.Binary || other.Binary
	c.text.merge(&other.text)
	c.readings.merge(&other.readings)
}

// Summarize ends a merged column, given the spelling in which it is read.
func (c *Column) Summarize(spelling classify.Spelling) Summary {
	var summary Summary
	summary.Top, summary.TopApproximate = c.top()
	for i := range c.tally.entries {
		e := &c.tally.entries[i]
		c.measure(e.view.Bytes(c.tally.long), e, e.rows)
	}
	c.text.describe(&summary, spelling, c.show)
	c.readings.describe(&summary, spelling)
	return summary
}
