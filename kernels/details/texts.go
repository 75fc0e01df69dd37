package details

import (
	"bytes"
	"encoding/binary"
	"math"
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
	least, greatest             []byte
	leastPrefix, greatestPrefix uint64
}

func (t *texts) add(value []byte) {
	// Most values are plainly within the extremes.
	if length := len(value); length > t.lengths.Max || length < t.lengths.Min || !t.seen ||
		(length < utf8.UTFMax*t.lengths.Min && !isASCII(value)) {
		length = characters(value)
		t.reachLengths(Lengths{length, length})
	}
	if start := prefix(value); start <= t.leastPrefix || start >= t.greatestPrefix {
		kept := value[:min(len(value), maxShown+1)]
		t.reach(kept, kept)
	}
}

// prefix orders values as their first eight bytes do.
func prefix(value []byte) uint64 {
	if cap(value) < 8 {
		value = append(make([]byte, 0, 8), value...)
	}
	return binary.BigEndian.Uint64(value[:8]) &^ (math.MaxUint64 >> (8 * uint(len(value))))
}

func isASCII(value []byte) bool {
	all := prefix(value)
	for end := len(value); end > 8; end -= 8 {
		all |= binary.LittleEndian.Uint64(value[end-8:])
	}
	return all&0x8080808080808080 == 0
}

// characters takes text that is not UTF-8 to have a byte for each.
func characters(value []byte) int {
	if !utf8.Valid(value) {
		return len(value)
	}
	return utf8.RuneCount(value)
}

func (t *texts) reachLengths(lengths Lengths) {
	if !t.seen {
		t.lengths = lengths
	}
	t.lengths = Lengths{min(t.lengths.Min, lengths.Min), max(t.lengths.Max, lengths.Max)}
}

func (t *texts) reach(least, greatest []byte) {
	if !t.seen || bytes.Compare(least, t.least) < 0 {
		t.least, t.leastPrefix = append(t.least[:0], least...), prefix(least)
	}
	if !t.seen || bytes.Compare(greatest, t.greatest) > 0 {
		t.greatest, t.greatestPrefix = append(t.greatest[:0], greatest...), prefix(greatest)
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
