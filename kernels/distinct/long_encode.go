package distinct

import (
	"encoding/binary"

	"github.com/schemascope/schemascope/batch"
)

func (t *longTable) keys() int { return t.used - t.uncounted + t.journal.filed }

func (t *longTable) mayRepeat() bool { return t.journal.filed > 0 || t.journal.spent }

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
	for slots := range t.journal.chunks(hashes) {
		found = append(found, slots...)
	}
	return found
}

func (t *longTable) encode(encoded []byte, hashes hashRange) []byte {
	slots, keys := t.collect(nil, hashes), t.keyReader()
	for i, slot := range slots {
		t.arena.at(slots[min(i+prefetchAhead, len(slots)-1)]).prefetch()
		if held := t.arena.at(slot); held.counts() {
			encoded = appendEncoded(encoded, keys.of(held))
		}
	}
	return encoded
}

func appendEncoded(encoded, key []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(encoded, uint32(len(key))), key...)
}

var everyRow = func() (rows [stride]uint16) {
	for i := range rows {
		rows[i] = uint16(i)
	}
	return rows
}()

func (t *longTable) absorb(encoded []byte) { t.addEncoded(encoded, Unlabelled{}) }

func (t *longTable) addEncoded(encoded []byte, labeller Labeller) {
	const mostBytes = 1 << 30 // a view's offset has 32 bits
	var views [stride]batch.View
	var classes [stride]Class
	for len(encoded) > 0 {
		n, end := 0, 0
		for ; n < stride && end < min(len(encoded), mostBytes); n++ {
			start := end + 4
			end = start + int(binary.LittleEndian.Uint32(encoded[end:]))
			views[n] = batch.MakeView(encoded, start, end)
		}
		t.add(longRows{views[:n], encoded, everyRow[:n]}, classes[:], labeller)
		encoded = encoded[end:]
	}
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
	t.journal.release(&t.tableState, false)
	t.references = references{ended: t.references.ended}
	t.slots, t.geometry, t.arena, t.uncounted, t.keyBytes = nil, geometry{}, arena{}, 0, 0
}
