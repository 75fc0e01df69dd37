package details

import (
	"bytes"
	"math/bits"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/schemascope/schemascope/batch"
)

// tally counts the rows of up to capacity different values. Past that it is a
// Misra-Gries summary: when it is full, every count loses the median count. That
// frees half of the entries, and costs no value more than 2/capacity of all rows.
type tally struct {
	capacity int
	entries  []entry
	// slots is an open-addressed index. Each holds an entry's position plus one.
	slots []uint16
	// long holds the values that do not fit their view.
	long []byte
	// release is told of the rows that leave the tally.
	release func(value []byte, hash uint64, rows int64)
}

type entry struct {
	view batch.View
	// hash is the same on every run. Its lowest bit is measured.
	hash uint64
	rows int64
}

// measured marks a value whose statistics were taken before it was tallied.
const measured = 1

const slotsPerEntry = 4

func hashShort(view batch.View) uint64 {
	high, low := bits.Mul64(view.Head^0x9e3779b97f4a7c15, view.Tail^0xd6e8feb86659fd93)
	return (high ^ low) * 0xff51afd7ed558ccd &^ measured
}

func hashOf(value []byte) uint64 {
	if len(value) <= batch.MaxInline {
		return hashShort(batch.MakeView(value[:cap(value)], 0, len(value)))
	}
	return xxh3.Hash(value) &^ measured
}

func (t *tally) home(hash uint64) int { return int(hash>>48) & (len(t.slots) - 1) }

// addViews adds the values that lie in their views, and passes on the others.
func (t *tally) addViews(views []batch.View, data []byte, weights []int64, other func(value []byte, rows int64)) {
next:
	for i, view := range views {
		rows := weightAt(weights, i)
		if view.Len() > batch.MaxInline {
			other(views[i].Bytes(data), rows)
			continue
		}
		hash := hashShort(view)
		slot := t.home(hash)
		for ; t.slots[slot] != 0; slot = (slot + 1) & (len(t.slots) - 1) {
			if e := &t.entries[t.slots[slot]-1]; e.hash == hash && e.view == view {
				e.rows += rows
				continue next
			}
		}
		t.insert(slot, entry{view, hash, rows}, nil)
	}
}

func weightAt(weights []int64, i int) int64 {
	if i < len(weights) {
		return weights[i]
	}
	return 1
}

func (t *tally) add(value []byte, hash uint64, rows int64) {
	slot := t.home(hash)
	for ; t.slots[slot] != 0; slot = (slot + 1) & (len(t.slots) - 1) {
		if e := &t.entries[t.slots[slot]-1]; e.hash == hash && bytes.Equal(e.view.Bytes(t.long), value) {
			e.rows += rows
			return
		}
	}
	t.insert(slot, entry{batch.MakeView(value, 0, len(value)), hash, rows}, value)
}

func (t *tally) insert(slot int, e entry, value []byte) {
	if len(t.entries)*slotsPerEntry >= len(t.slots) {
		if len(t.entries) >= t.capacity {
			t.subtract(t.median())
		}
		t.index()
		slot = t.freeSlot(e.hash)
	}
	t.keep(e, value)
	t.slots[slot] = uint16(len(t.entries))
}

func (t *tally) keep(e entry, value []byte) {
	if len(value) > batch.MaxInline {
		e.view.Tail = uint64(len(t.long)) << 32
		t.long = append(t.long, value...)
	}
	t.entries = append(t.entries, e)
}

// index rebuilds the slots, with room for another entry.
func (t *tally) index() {
	if len(t.entries)*slotsPerEntry >= len(t.slots) {
		size := max(2*len(t.entries), 8)
		t.slots, t.entries = make([]uint16, size*slotsPerEntry), append(make([]entry, 0, size), t.entries...)
	}
	clear(t.slots)
	for i := range t.entries {
		t.slots[t.freeSlot(t.entries[i].hash)] = uint16(i + 1)
	}
}

func (t *tally) freeSlot(hash uint64) int {
	slot := t.home(hash)
	for t.slots[slot] != 0 {
		slot = (slot + 1) & (len(t.slots) - 1)
	}
	return slot
}

func (t *tally) median() int64 {
	// Small counts are the rule here, and need no sorting.
	var small [16]int
	for i := range t.entries {
		small[min(t.entries[i].rows, int64(len(small)-1))]++
	}
	seen := 0
	for rows, entries := range small[:len(small)-1] {
		if seen += entries; 2*seen >= len(t.entries) {
			return int64(rows)
		}
	}
	counts := make([]int64, len(t.entries))
	for i := range t.entries {
		counts[i] = t.entries[i].rows
	}
	slices.Sort(counts)
	return counts[len(counts)/2]
}

// subtract releases up to so many rows of each value. The slots are then stale.
func (t *tally) subtract(rows int64) {
	entries, long := t.entries, t.long
	t.entries, t.long = entries[:0], long[:0]
	for i := range entries {
		e := &entries[i]
		value := e.view.Bytes(long)
		t.release(value, e.hash, min(rows, e.rows))
		if e.rows -= rows; e.rows > 0 {
			t.keep(*e, value)
		}
	}
}
