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
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/schemascope/schemascope/kernels/classify"
)

// MaxTop is the most top values that a summary lists.
const MaxTop = 10

// capacity is how many different values each column of a table counts exactly.
// It shares a budget among the columns, and depends on nothing else.
func capacity(columns int) int {
	const budget, least, most = 1 << 18, 64, 8192
	return min(max(budget>>bits.Len(uint(max(columns, 1)-1)), least), most)
}

// Column gathers one column's statistics, on one goroutine.
type Column struct {
	tally tally
	// released is nil until rows leave the tally.
	released sketch
	text     texts
	readings readings
}

// NewColumn returns a column of a table that is known to have at least so many.
func NewColumn(columns int) *Column {
	c := &Column{readings: readings{alive: parsed}}
	c.tally = tally{capacity: capacity(columns), release: c.release}
	c.tally.index()
	return c
}

// addText counts a value that is read by what it spells.
func (c *Column) addText(value []byte, rows int64) {
	if len(value) <= maxShown {
		c.tally.add(value, 0, rows)
		return
	}
	c.readings.addText(value, rows)
	c.addMeasured(value, rows)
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

// Merge adds the rows of other, which must not be used afterwards.
func (c *Column) Merge(other *Column) {
	for i := range other.tally.entries {
		e := &other.tally.entries[i]
		c.tally.add(e.view.Bytes(other.tally.long), e.hash&measured, e.rows)
	}
	if other.released != nil {
		c.released = c.released.folded(other.released, c.tally.capacity)
	}
	c.text.merge(&other.text)
	c.readings.merge(&other.readings)
}

// Summarize ends the column, given the spelling in which it is read and how many
// columns its table turned out to have. decode turns a value's bytes into text.
func (c *Column) Summarize(spelling classify.Spelling, columns int, decode func([]byte) string) Summary {
	var summary Summary
	limit := min(capacity(columns), c.tally.capacity)
	top := slices.Clone(c.tally.entries)
	if summary.TopApproximate = c.released != nil || len(top) > limit; summary.TopApproximate {
		top = c.standingOut(limit)
	}
	slices.SortFunc(top, func(a, b entry) int {
		if a.rows != b.rows {
			return cmp.Compare(b.rows, a.rows)
		}
		return bytes.Compare(a.view.Bytes(c.tally.long), b.view.Bytes(c.tally.long))
	})
	for i := range top[:min(len(top), MaxTop)] {
		summary.Top = append(summary.Top, Count{Value: show(top[i].view.Bytes(c.tally.long), decode), Rows: top[i].rows})
	}

	for i := range c.tally.entries {
		e := &c.tally.entries[i]
		c.measure(e.view.Bytes(c.tally.long), e, e.rows)
	}
	c.text.describe(&summary, spelling, decode)
	c.readings.describe(&summary, spelling)
	return summary
}

// standingOut returns the values with a large share of the rows, and their
// estimated counts. The share is four times what the tally can have lost, so such
// a value is in the tally in any order of rows, with over half of it counted.
func (c *Column) standingOut(limit int) []entry {
	all := c.released.folded(nil, limit)
	for _, e := range c.tally.entries {
		all.add(e.hash, e.rows)
	}
	total, estimate := all.estimator()
	share := int64(math.Ceil(8 * float64(total) / float64(limit)))
	var top []entry
	for _, e := range c.tally.entries {
		if rows := estimate(e.hash); rows >= share && 2*e.rows >= share {
			top = append(top, entry{view: e.view, rows: rows})
		}
	}
	return top
}

// Bytes returns about how much memory the column holds.
func (c *Column) Bytes() int {
	const statisticsBytes, counterBytes = 2 << 10, 8
	return statisticsBytes + c.tally.bytes() + len(c.released)*sketchDepth*counterBytes
}
