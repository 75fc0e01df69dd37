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
	// earlyRepeats counts those of them that were not new, before the journal opened.
	earlyRepeats int
	// ranges is nil while the journal is closed.
	ranges *[spillParts]journalRange[Key]
	// full lists the chunks of each range before its open one.
	full  [][][]Key
	slabs [][]Key
	spare []Key
	// filed counts the keys here, and sampled the new ones that the table took meanwhile.
	filed, sampled int
	// spent is set once a journal has ended.
	spent bool
}

type journalRange[Key any] struct {
	open   *[journalChunk]Key
	filled uint
}

const (
	journalChunk = 128
	// journalAfter is how many keys a table must have before a journal may open.
	journalAfter = 8192
)

// takes reports whether the journal is open, and opens it if it should be.
func (j *journal[Key]) takes(owner *tableState, offered, used int) bool {
	if j.ranges == nil && !j.spent && used >= journalAfter && used >= j.offered-j.offered/16 && owner.set.journals {
		j.ranges, j.full = new([spillParts]journalRange[Key]), make([][][]Key, spillParts)
		j.earlyRepeats = j.offered - used
	}
	j.offered += offered
	return j.ranges != nil
}

// isSampled goes by bits that do not pick the slot, or the sample would crowd together.
func isSampled(hash uint64) bool { return byte(hash>>32) == 0 }

// fileAll files keys under their hashes. In a loop of its own, the cache misses overlap.
func (j *journal[Key]) fileAll(owner *tableState, hashes []uint64, keys []Key) {
	ranges := j.ranges
	for i, hash := range hashes {
		into := &ranges[hash>>56]
		if into.filled == journalChunk || into.open == nil {
			j.extend(owner, hash>>56)
		}
		into.open[into.filled%journalChunk] = keys[i]
		into.filled++
	}
	j.filed += len(hashes)
}

func (j *journal[Key]) extend(owner *tableState, part uint64) {
	if len(j.spare) == 0 {
		keys := spillParts * journalChunk
		if len(j.slabs) >= 4 {
			keys = pages.Huge / sizeOf[Key]()
		}
		j.spare = allocate[Key](owner, keys)
		j.slabs = append(j.slabs, j.spare)
	}
	into := &j.ranges[part]
	if into.open != nil {
		j.full[part] = append(j.full[part], into.open[:])
	}
	*into, j.spare = journalRange[Key]{open: (*[journalChunk]Key)(j.spare)}, j.spare[journalChunk:]
}

// wasteful reports whether too many of the keys filed are repeats. A few are too
// many while a table of the others would still be quick.
func (j *journal[Key]) wasteful() bool {
	const noise, quickTable = 24_000, 300_000
	different := j.sampled * 256
	if different < quickTable {
		return j.filed > different*5/4+noise
	}
	return j.filed > different*5/2
}

// chunks yields the keys in a range made of whole parts.
func (j *journal[Key]) chunks(hashes hashRange) iter.Seq[[]Key] {
	return func(yield func([]Key) bool) {
		if j.ranges == nil {
			return
		}
		for part := hashes.from * spillParts >> 32; part < hashes.to*spillParts>>32; part++ {
			for _, chunk := range j.full[part] {
				if !yield(chunk) {
					return
				}
			}
			if last := j.ranges[part]; last.open != nil && !yield(last.open[:last.filled]) {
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
