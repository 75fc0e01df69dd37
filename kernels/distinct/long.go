package distinct

import (
	"bytes"
	"encoding/binary"

	"github.com/schemascope/schemascope/batch"
)

// longTable holds keys too long for a view. A slot is the top half of a key's
// hash, as its tag, over its place in the arena. It is zero where vacant.
type longTable struct {
	tableState
	geometry
	slots     []uint64
	arena     arena
	uncounted int
	keyBytes  int64
}

const tagBits = 0xffffffff << 32

func (t *longTable) add(views []batch.View, data []byte, rows []uint16, classes []Class, labeller Labeller) {
	if len(rows) == 0 {
		return
	}
	if t.set.overflows(t.keys()) {
		t.pass(views, data, rows, classes, labeller)
		return
	}
	var tags [stride]uint64
	for i, row := range rows {
		view := views[row]
		tags[i] = t.set.hasher.hashBytes(data[view.Tail>>32:][:view.Len()]) & tagBits
	}
	t.warm(tags[:len(rows)])
	for i, row := range rows {
		view := views[row]
		key := data[view.Tail>>32:][:view.Len()]
		for t.full() || !t.arena.fits(len(key)) {
			t.grow(len(key))
		}
		slot, class := t.find(key, tags[i])
		if class == 0 {
			var counts bool
			class, counts = labeller.Label(key)
			*slot = tags[i] | uint64(t.arena.store(key, class, counts))
			t.used++
			t.uncounted += one(!counts)
			t.keyBytes += int64(one(counts) * len(key))
		}
		classes[row] = class
	}
}

// warm loads the slots of some tags, and then the keys that those point to. In
// loops this tight the cache misses overlap; in add each would be waited for.
func (t *longTable) warm(tags []uint64) {
	const cachedSlots = 1 << 13
	if len(t.slots) <= cachedSlots {
		return
	}
	slots, shift := t.slots, t.shift&63
	var held [stride]uint64
	for i, tag := range tags {
		held[i%stride] = slots[tag>>shift]
	}
	n := 0
	for i, tag := range tags {
		home, next := held[i%stride], slots[(tag>>shift+1)&uint64(len(slots)-1)]
		if home&tagBits != tag {
			home = next
		}
		held[n%stride] = home
		n += one(home&tagBits == tag) & one(home != 0)
	}
	keepLoads(t.arena.touch(held[:n]))
}

// find returns the slot that holds key and its class, or else the vacant slot
// where it belongs and zero.
func (t *longTable) find(key []byte, tag uint64) (*uint64, Class) {
	slots := t.slots
	for i := tag >> (t.shift & 63); ; i = (i + 1) & uint64(len(slots)-1) {
		slot := &slots[i]
		if *slot == 0 {
			return slot, 0
		}
		if *slot&tagBits == tag {
			if held := t.arena.at(*slot); bytes.Equal(held.key(), key) {
				return slot, held.class()
			}
		}
	}
}

// grow takes one step towards room for a key of some length. Making room may
// drain this very table, so the caller checks again.
func (t *longTable) grow(length int) {
	switch {
	case t.arena.exhausted():
		t.set.drain(t)
	case t.full():
		_, size := geometryFor(t.grown())
		t.set.pool.makeRoom(size * 8)
		t.rebuild(t.grown())
	default:
		t.set.pool.makeRoom(t.arena.nextSize(length))
		if t.full() {
			t.rebuild(0)
		}
		t.arena.extend(allocate[byte](&t.tableState, t.arena.nextSize(length)))
	}
}

func (t *longTable) rebuild(keys int) {
	old, used := t.slots, t.used
	var size int
	t.geometry, size = geometryFor(keys)
	t.slots, t.used = allocate[uint64](&t.tableState, size), used
	// Packing the old slots first spares the loop below a branch that is a toss-up.
	packed := 0
	for _, slot := range old {
		old[packed] = slot
		packed += one(slot != 0)
	}
	slots, shift := t.slots, t.shift&63
	for _, slot := range old[:packed] {
		i := slot >> shift
		for slots[i] != 0 {
			i = (i + 1) & uint64(len(slots)-1)
		}
		slots[i] = slot
	}
	free(&t.tableState, old)
}

func (t *longTable) keys() int { return t.used - t.uncounted }

func (t *longTable) encodedSize() int64 { return t.keyBytes + 4*int64(t.keys()) }

// collect appends the slots of the keys that hash into a range.
func (t *longTable) collect(found []uint64, hashes hashRange) []uint64 {
	for _, slots := range slotsOf(t.slots, hashes) {
		n := len(found)
		found = append(found, slots...)
		for _, slot := range slots {
			found[n] = slot
			n += one(slot != 0) & one(hashes.holds(slot))
		}
		found = found[:n]
	}
	return found
}

func (t *longTable) encode(encoded []byte, hashes hashRange) []byte {
	for slots := t.collect(nil, hashes); len(slots) > 0; slots = slots[min(stride, len(slots)):] {
		piece := slots[:min(stride, len(slots))]
		keepLoads(t.arena.touch(piece))
		for _, slot := range piece {
			if held := t.arena.at(slot); held.counts() {
				encoded = append(binary.LittleEndian.AppendUint32(encoded, uint32(len(held.key()))), held.key()...)
			}
		}
	}
	return encoded
}

// eachEncoded calls take with views of encoded keys, at most stride at a time.
func eachEncoded(encoded []byte, take func(views []batch.View, data []byte)) {
	const mostBytes = 1 << 30
	var views [stride]batch.View
	for len(encoded) > 0 {
		n, end := 0, 0
		for ; n < stride && end < min(len(encoded), mostBytes); n++ {
			start := end + 4
			end = start + int(binary.LittleEndian.Uint32(encoded[end:]))
			views[n] = batch.MakeView(encoded, start, end)
		}
		take(views[:n], encoded)
		encoded = encoded[end:]
	}
}

var everyRow = func() (rows [stride]uint16) {
	for i := range rows {
		rows[i] = uint16(i)
	}
	return rows
}()

func (t *longTable) absorb(encoded []byte) {
	var classes [stride]Class
	eachEncoded(encoded, func(views []batch.View, data []byte) {
		t.add(views, data, everyRow[:len(views)], classes[:], Unlabelled{})
	})
}

func (t *longTable) sibling(set *Set, keys int) table {
	fresh := new(longTable)
	set.register(fresh, longKeys, t.domain)
	fresh.rebuild(keys)
	return fresh
}

func (t *longTable) feed(to sketch) {
	hashes := make([]uint64, 0, t.keys())
	for _, slot := range t.collect(nil, part(0, 1)) {
		if held := t.arena.at(slot); held.counts() {
			hashes = append(hashes, fixedHash(t.domain, held.key()))
		}
	}
	to.add(hashes)
}

func (t *longTable) release() {
	free(&t.tableState, t.slots)
	for _, block := range t.arena.blocks {
		free(&t.tableState, block)
	}
	t.slots, t.geometry, t.arena, t.uncounted, t.keyBytes = nil, geometry{}, arena{}, 0, 0
}
