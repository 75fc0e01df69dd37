package distinct

import (
	"bytes"
	"slices"
	"sync"
)

// longMerge is the scratch space of countLongKeys.
type longMerge struct {
	slots []uint64
	// owners holds the index in tables of each slot's table.
	owners []int32
	tables []*longTable
	// byTag is a hash table of tags over indexes into slots, counted from 1.
	byTag []uint64
	// pairs holds the indexes of slots whose tag came before, over the first such.
	pairs []uint64
}

var longMerges = sync.Pool{New: func() any { return new(longMerge) }}

// countLongKeys counts the distinct keys that tables hold in a range of hashes.
// It reads a key only when another has the same tag.
func countLongKeys(tables []table, hashes hashRange) int64 {
	m := longMerges.Get().(*longMerge)
	defer longMerges.Put(m)
	m.slots, m.owners, m.tables = m.slots[:0], m.owners[:0], nil
	for owner, t := range tables {
		long := t.(*longTable)
		m.tables = append(m.tables, long)
		start := len(m.slots)
		m.slots = long.collect(m.slots, hashes)
		if long.uncounted > 0 {
			counted := slices.DeleteFunc(m.slots[start:], func(slot uint64) bool { return !long.arena.at(slot).counts() })
			m.slots = m.slots[:start+len(counted)]
		}
		for range len(m.slots) - start {
			m.owners = append(m.owners, int32(owner))
		}
	}
	m.pairTags()
	return int64(len(m.slots) - len(m.pairs) + m.countImpostors())
}

func (m *longMerge) pairTags() {
	size, shift := 1, 64
	for ; size < 3*len(m.slots); size *= 2 {
		shift--
	}
	m.byTag, m.pairs = slices.Grow(m.byTag[:0], size)[:size], m.pairs[:0]
	clear(m.byTag)
	byTag := m.byTag
	for i, slot := range m.slots {
		tag := slot & tagBits
		at := (tag >> 32) * 0x9e3779b97f4a7c15 >> shift
		for byTag[at] != 0 && byTag[at]&tagBits != tag {
			at = (at + 1) & uint64(size-1)
		}
		if first := byTag[at]; first == 0 {
			byTag[at] = tag | uint64(i+1)
		} else {
			m.pairs = append(m.pairs, uint64(i)<<32|uint64(uint32(first)-1))
		}
	}
}

// countImpostors counts the distinct keys that share their tag with another key.
func (m *longMerge) countImpostors() int {
	impostors := map[string]struct{}{}
	// Two keys are needed at once, and they may be of one table.
	readers := make([][2]keyReader, len(m.tables))
	for i, t := range m.tables {
		readers[i] = [2]keyReader{t.keyReader(), t.keyReader()}
	}
	for i, pair := range m.pairs {
		ahead := m.pairs[min(i+prefetchAhead/2, len(m.pairs)-1)]
		m.record(ahead >> 32).prefetch()
		m.record(ahead &^ tagBits).prefetch()
		later, first := pair>>32, pair&^tagBits
		key := readers[m.owners[later]][0].of(m.record(later))
		if !bytes.Equal(key, readers[m.owners[first]][1].of(m.record(first))) {
			impostors[string(key)] = struct{}{}
		}
	}
	return len(impostors)
}

func (m *longMerge) record(i uint64) record { return m.tables[m.owners[i]].arena.at(m.slots[i]) }
