package distinct

import (
	"iter"

	"github.com/schemascope/schemascope/kernels/internal/pages"
)

// journal takes over from a hash table while nearly every key is new. A lookup
// would then be a cache miss that finds nothing, so keys are only filed by the
// top of their hash, and counting weeds out the repeats in cache.
//
// One key in 256, by its hash, still goes to the table. Those show how many
// different keys are coming, so that the journal ends before it holds many more.
type journal[Key any] struct {
	// offered counts the keys that the table was asked about.
	offered int
	// ranges is nil while the journal is closed.
	ranges *[spillParts]journalRange[Key]
	slabs  [][]Key
	spare  []Key
	// filed counts the keys here, and sampled the new ones that the table took meanwhile.
	filed, sampled int
	// spent is set once a journal has ended.
	spent bool
}

type journalRange[Key any] struct {
	open []Key
	full [][]Key
}

const (
	journalChunk = 128
	// journalAfter is how many keys a table must have before a journal may open.
	journalAfter = 8192
)

// takes reports whether the journal is open, and opens it if it should be.
func (j *journal[Key]) takes(owner *tableState, offered, used int) bool {
	if j.ranges == nil && !j.spent && used >= journalAfter && used >= j.offered-j.offered/16 && owner.set.journals {
		j.ranges = new([spillParts]journalRange[Key])
	}
	j.offered += offered
	return j.ranges != nil
}

// isSampled goes by bits that do not pick the slot, or the sample would crowd together.
func isSampled(hash uint64) bool { return byte(hash>>32) == 0 }

func (j *journal[Key]) file(owner *tableState, hash uint64, key Key) {
	into := &j.ranges[hash>>56]
	if len(into.open) == cap(into.open) {
		j.extend(owner, into)
	}
	into.open = into.open[:len(into.open)+1]
	into.open[len(into.open)-1] = key
	j.filed++
}

func (j *journal[Key]) extend(owner *tableState, into *journalRange[Key]) {
	if len(j.spare) == 0 {
		keys := spillParts * journalChunk
		if len(j.slabs) >= 4 {
			keys = pages.Huge / sizeOf[Key]()
		}
		j.spare = allocate[Key](owner, keys)
		j.slabs = append(j.slabs, j.spare)
	}
	if len(into.open) > 0 {
		into.full = append(into.full, into.open)
	}
	into.open, j.spare = j.spare[:0:journalChunk], j.spare[journalChunk:]
}

// wasteful reports whether a good share of the keys filed are repeats.
func (j *journal[Key]) wasteful() bool {
	const noise = 24_000
	return j.filed > j.sampled*256*5/4+noise
}

// chunks yields the keys in a range made of whole parts.
func (j *journal[Key]) chunks(hashes hashRange) iter.Seq[[]Key] {
	return func(yield func([]Key) bool) {
		if j.ranges == nil {
			return
		}
		for _, filed := range j.ranges[hashes.from*spillParts>>32 : hashes.to*spillParts>>32] {
			for _, chunk := range filed.full {
				if !yield(chunk) {
					return
				}
			}
			if !yield(filed.open) {
				return
			}
		}
	}
}

// release frees the keys. A spent journal never opens again.
func (j *journal[Key]) release(owner *tableState, spent bool) {
	for _, slab := range j.slabs {
		free(owner, slab)
	}
	*j = journal[Key]{spent: spent}
}
