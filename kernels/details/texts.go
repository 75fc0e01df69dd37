package details

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"github.com/schemascope/schemascope/kernels/classify"
)

// maxShown is how many bytes of a value are kept to be shown.
const maxShown = 100

// texts is the statistics of the values as text.
type texts struct {
	seen    bool
	lengths Lengths
	// least and greatest keep one byte more than is shown, to tell that they were cut.
	least, greatest []byte
}

func (t *texts) add(value []byte) {
	// Counting is needed only where the bytes could hold a new extreme.
	if !t.seen || len(value) > t.lengths.Max || len(value) < utf8.UTFMax*t.lengths.Min {
		length := characters(value)
		t.reachLengths(Lengths{length, length})
	}
	kept := value[:min(len(value), maxShown+1)]
	t.reach(kept, kept)
}

// characters takes text that is not UTF-8 to have a byte for each.
func characters(value []byte) int {
	if !utf8.Valid(value) {
		return len(value)
	}
	count := len(value)
	for ; len(value) >= 8; value = value[8:] {
		word := binary.LittleEndian.Uint64(value)
		count -= bits.OnesCount64(word &^ (word << 1) & 0x8080808080808080)
	}
	for _, c := range value {
		if !utf8.RuneStart(c) {
			count--
		}
	}
	return count
}

func (t *texts) reachLengths(lengths Lengths) {
	if !t.seen {
		t.lengths = lengths
	}
	t.lengths = Lengths{min(t.lengths.Min, lengths.Min), max(t.lengths.Max, lengths.Max)}
}

func (t *texts) reach(least, greatest []byte) {
	if !t.seen || bytes.Compare(least, t.least) < 0 {
		t.least = append(t.least[:0], least...)
	}
	if !t.seen || bytes.Compare(greatest, t.greatest) > 0 {
		t.greatest = append(t.greatest[:0], greatest...)
	}
	t.seen = true
}

func (t *texts) merge(other *texts) {
	if other.seen {
		t.reachLengths(other.lengths)
		t.reach(other.least, other.greatest)
	}
}

func (t *texts) describe(summary *Summary, spelling classify.Spelling, show func([]byte) string) {
	if !t.seen {
		return
	}
	summary.Lengths = new(t.lengths)
	if spelling == classify.String {
		summary.Min, summary.Max = &Value{Text: show(t.least)}, &Value{Text: show(t.greatest)}
	}
}
