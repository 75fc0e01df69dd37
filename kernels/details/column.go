// Package details takes the statistics of a column: its range, mean, digits,
// lengths, top values and histogram.
//
//	rows ──> tally ──(when full, and at the end)──> statistics, sketch
//	  └─────(rare values, once the tally has been full)─────┘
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
	typed        tally
	spelled, cut []byte
	tally        tally
	// released is nil until rows leave the tally.
	released *sketch
	text     texts
	readings readings
	// limit is the capacity for the whole table, which Merge is the first to know.
	limit int
}

// NewColumn returns a column of a table that is known to have at least so many.
func NewColumn(columns int) *Column {
	c := new(Column)
	c.readings.alive = parsed
	c.typed = tally{capacity: capacity(columns), release: c.measureTyped}
	c.tally = tally{capacity: capacity(columns), release: c.release}
	c.typed.index()
	c.tally.index()
	return c
}

// Narrow says that the values so far, and those about to be added, share only these spellings.
func (c *Column) Narrow(shared classify.Mask) { c.readings.alive &= shared }

// AddText counts values that are read by what they spell. Their views have one
// buffer, data. Weights, if not nil, has the rows of each.
func (c *Column) AddText(views []batch.View, data []byte, weights []int64) {
	if c.released == nil {
		c.tally.addViews(views, data, weights, c.addText)
		return
	}
	// The sketch has a loop of its own, so that its cache misses overlap.
	var rare [256]int32
	for done := 0; done < len(views); done += len(rare) {
		n := 0
		for i := done; i < min(done+len(rare), len(views)); i++ {
			value, hash := views[i].Bytes(data), hashShort(views[i])
			if len(value) > batch.MaxInline && len(value) <= maxShown {
				hash = hashOf(value)
			}
			if len(value) <= maxShown && c.released.addIfRare(hash, weightAt(weights, i)) {
				rare[n] = int32(i)
				n++
			} else {
				c.addText(value, weightAt(weights, i))
			}
		}
		for _, i := range rare[:n] {
			c.measure(views[i].Bytes(data), 0, weightAt(weights, int(i)))
		}
	}
}

func (c *Column) addText(value []byte, rows int64) {
	if len(value) <= maxShown {
		c.count(value, hashOf(value), rows)
		return
	}
	c.readings.addText(value, rows)
	c.addMeasured(value, rows)
}

// addMeasured counts a value that the readings have had, or have no use for.
func (c *Column) addMeasured(value []byte, rows int64) {
	c.text.add(value)
	if len(value) > maxShown {
		c.cut = binary.LittleEndian.AppendUint64(append(c.cut[:0], value[:maxShown]...), xxh3.Hash(value))
		value = c.cut
	}
	c.count(value, hashOf(value)|measured, rows)
}

func (c *Column) count(value []byte, hash uint64, rows int64) {
	if c.released != nil && c.released.addIfRare(hash, rows) {
		c.measure(value, hash, rows)
	} else {
		c.tally.add(value, hash, rows)
	}
}

func (c *Column) release(value []byte, hash uint64, rows int64) {
	if c.released == nil {
		c.released = newSketch(c.tally.capacity)
	}
	c.released.add(hash, rows)
	c.measure(value, hash, rows)
}

func (c *Column) measure(value []byte, hash uint64, rows int64) {
	if hash&measured == 0 {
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
	c.readings.merge(&other.readings)
	for i := range other.tally.entries {
		e := &other.tally.entries[i]
		c.tally.add(e.view.Bytes(other.tally.long), e.hash, e.rows)
	}
	if other.released != nil {
		c.released = joinSketches(c.limit, c.released, other.released)
	}
	c.Binary = c.Binary || other.Binary
	c.text.merge(&other.text)
}

// Summarize ends a merged column, given the spelling in which it is read.
func (c *Column) Summarize(spelling classify.Spelling) Summary {
	var summary Summary
	summary.Top, summary.TopApproximate = c.top()
	for i := range c.tally.entries {
		e := &c.tally.entries[i]
		c.measure(e.view.Bytes(c.tally.long), e.hash, e.rows)
	}
	c.text.describe(&summary, spelling, c.show)
	c.readings.describe(&summary, spelling)
	return summary
}
