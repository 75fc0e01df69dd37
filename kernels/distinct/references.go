package distinct

import (
	"encoding/binary"

	"github.com/schemascope/schemascope/batch"
)

// references lets a journal note where a long key lies in its file, and keep no
// copy: filling fresh memory is most of the cost of a column of free text. A key
// is read again only if another has its tag, so this lasts only while next to
// none repeats.
type references struct {
	// file is set once there is a reference.
	file batch.Rereader
	// ended is set once repeats have been seen.
	ended bool
	// sampledRepeats counts the keys of the journal's sample that were not new.
	sampledRepeats int
}

// shortestReferenced is the length from which a reference saves enough.
const shortestReferenced = 32

// SetOrigin says where the text that is about to be added lies.
func (p *Pool) SetOrigin(origin batch.Origin) { p.origin = origin }

// mayRefer reports whether keys in data can be filed by reference.
func (t *longTable) mayRefer(data []byte) bool {
	origin := &t.set.pool.origin
	// To spill a reference takes a read of its own, so a file that may not fit is copied.
	return origin.File != nil && !t.references.ended && &origin.Data[0] == &data[0] &&
		(t.references.file == nil || t.references.file == origin.File) && origin.File.Size() <= t.set.pool.budget.shared
}

// repeating reports whether more than about one key in a hundred is a repeat.
func (t *longTable) repeating() bool {
	const earlyRepeats, oneIn = 4, 100
	return t.journal.earlyRepeats > earlyRepeats || (t.references.sampledRepeats-1)*oneIn > t.journal.sampled
}

// endReferences adds all keys afresh, as copies. The arena is in the order of the
// file, so those that it refers to are read in one sweep.
func (t *longTable) endReferences(labeller Labeller) {
	const readAhead = 128 << 10
	if t.references.ended = true; t.references.file == nil {
		return
	}
	old, keys := t.arena, keyReader{t.references.file.Cursor(readAhead)}
	t.arena = arena{}
	t.release()
	var encoded []byte
	for _, block := range old.blocks {
		for held := record(block); len(held) >= headerSize && held.length() > 0; held = held[held.size():] {
			if encoded = appendEncoded(encoded, keys.of(held)); len(encoded) >= readAhead {
				t.addEncoded(encoded, labeller)
				encoded = encoded[:0]
			}
		}
		free(&t.tableState, block)
	}
	t.addEncoded(encoded, labeller)
}

// keyReader gives the key of a record of either kind.
type keyReader struct{ cursor batch.Cursor }

func (t *longTable) keyReader() keyReader {
	if t.references.file == nil {
		return keyReader{}
	}
	return keyReader{t.references.file.Cursor(0)}
}

// of returns a key that lasts until the next call.
func (r keyReader) of(held record) []byte {
	if !held.isReference() {
		return held.key()
	}
	return r.cursor.Value(int64(binary.LittleEndian.Uint64(held[headerSize-1:])>>8), held.length())
}
