package distinct

import (
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
)

// hasher is seeded afresh for each run, so that no input can be made to collide.
type hasher struct {
	words wordHasher
	bytes maphash.Seed
}

// wordHasher is small enough to be held in registers by a loop.
type wordHasher struct {
	head, tail uint64
	// spread is odd, except in tests, where zero makes every key collide.
	spread uint64
}

func newHasher() *hasher {
	return &hasher{wordHasher{rand.Uint64(), rand.Uint64(), 0x9e3779b97f4a7c15}, maphash.MakeSeed()}
}

// reseeded returns an unrelated hasher, for keys that share a range under this one.
func (h *hasher) reseeded() *hasher {
	fresh := newHasher()
	fresh.words.spread = h.words.spread
	return fresh
}

func (h wordHasher) hash(head, tail uint64) uint64 {
	high, low := bits.Mul64(head^h.head, tail^h.tail)
	return (high ^ low) * h.spread
}

func (h *hasher) hashBytes(key []byte) uint64 { return maphash.Bytes(h.bytes, key) * h.words.spread }

// hashRange is the hashes whose top 32 bits are at least from and below to.
type hashRange struct{ from, to uint64 }

// part returns the i-th of n equal ranges.
func part(i, n int) hashRange {
	return hashRange{uint64(i) << 32 / uint64(n), uint64(i+1) << 32 / uint64(n)}
}

func (r hashRange) holds(hash uint64) bool { return hash>>32-r.from < r.to-r.from }

// slotsOf returns the slots in which a range's keys may lie: their home slots,
// and the occupied ones that follow, around the end if need be.
func slotsOf[Slot comparable](slots []Slot, hashes hashRange) [2][]Slot {
	var vacant Slot
	size := uint64(len(slots))
	start, end := hashes.from*size>>32, (hashes.to*size+1<<32-1)>>32
	for end < start+size && slots[end&(size-1)] != vacant {
		end++
	}
	return [2][]Slot{slots[start:min(end, size)], slots[:max(end, size)-size]}
}

// geometry is the size of a linearly probed table.
type geometry struct {
	// shift turns a hash into its home slot.
	shift uint8
	// used slots may grow to room.
	used, room int
}

// geometryFor returns the geometry and the slot count that hold so many keys. A
// small table is kept sparse, since only its occupied lines take up cache and
// most lookups then end at the first slot.
func geometryFor(keys int) (geometry, int) {
	for log := 6; ; log++ {
		slots, room := 1<<log, 5<<log/8
		if log <= 14 {
			room = slots / 4
		}
		if room > keys {
			return geometry{shift: uint8(64 - log), room: room}, slots
		}
	}
}

func (g *geometry) full() bool { return g.used >= g.room }

// grown returns how many keys the next size must exceed. Small tables skip a
// size, which halves the work of growing.
func (g *geometry) grown() int {
	if g.used < 1<<15 {
		return g.used * 2
	}
	return g.used
}

func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
