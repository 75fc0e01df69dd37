package distinct

import (
	"encoding/binary"

	"github.com/schemascope/schemascope/internal/cpu"
	"github.com/schemascope/schemascope/kernels/internal/pages"
)

// arena stores keys end to end in blocks. A key's place fits 32 bits, and is
// never zero: its block, of which the first is nil, over its offset in units of alignment.
type arena struct {
	blocks [][]byte
	// rest is the unused end of the last block.
	rest []byte
}

const (
	alignment  = 4
	offsetBits = 19 // enough for a block of pages.Huge
	firstBlock = 1 << 10
	// A record is a key's length under two flags, then its class, and then the key
	// or, in a reference, seven bytes of its offset in the file.
	headerSize    = 5
	countsBit     = 1 << 31
	referenceBit  = 1 << 30
	referenceSize = headerSize + 7
)

type record []byte

func (r record) length() int { return int(binary.LittleEndian.Uint32(r) &^ (countsBit | referenceBit)) }

func (r record) isReference() bool { return binary.LittleEndian.Uint32(r)&referenceBit != 0 }

func (r record) size() int {
	if r.isReference() {
		return referenceSize
	}
	return recordSize(r.length())
}

// key returns the key of a record that is no reference.
func (r record) key() []byte { return r[headerSize:][:r.length()] }

func (r record) class() Class { return r[headerSize-1] }

func (r record) counts() bool { return binary.LittleEndian.Uint32(r)&countsBit != 0 }

func recordSize(length int) int { return (headerSize + length + alignment - 1) &^ (alignment - 1) }

func (a *arena) fits(length int) bool { return recordSize(length) <= len(a.rest) }

func (a *arena) exhausted() bool { return len(a.blocks) == 1<<(32-offsetBits) }

// nextSize returns the size of the next block. One above pages.Huge is filled by
// its one key, since an offset could not reach a second.
func (a *arena) nextSize(length int) int {
	return max(recordSize(length), min(pages.Huge, firstBlock<<min(len(a.blocks), 11)))
}

func (a *arena) extend(block []byte) {
	if a.blocks == nil {
		a.blocks = make([][]byte, 1, 4)
	}
	a.blocks, a.rest = append(a.blocks, block), block
}

// store adds a key that fits, and returns its place.
func (a *arena) store(key []byte, class Class, counts bool) uint32 {
	binary.LittleEndian.PutUint32(a.rest, uint32(len(key))|uint32(one(counts))*countsBit)
	a.rest[headerSize-1] = class
	copy(a.rest[headerSize:], key)
	return a.advance(recordSize(len(key)))
}

// refer adds a reference to a key that would fit, and returns its place.
func (a *arena) refer(offset int64, length int) uint32 {
	binary.LittleEndian.PutUint32(a.rest, uint32(length)|countsBit|referenceBit)
	binary.LittleEndian.PutUint64(a.rest[headerSize-1:], uint64(offset)<<8)
	return a.advance(referenceSize)
}

func (a *arena) advance(size int) (place uint32) {
	last := len(a.blocks) - 1
	offset := len(a.blocks[last]) - len(a.rest)
	a.rest = a.rest[size:]
	return uint32(last<<offsetBits | offset/alignment)
}

// at returns the record that a slot points to.
func (a *arena) at(slot uint64) record {
	return a.blocks[uint32(slot)>>offsetBits][slot&(1<<offsetBits-1)*alignment:]
}

// prefetchAhead is how many records ahead to ask for, in a loop that does little else.
const prefetchAhead = 16

// prefetch asks for the start of a record, which often spans two cache lines.
func (r record) prefetch() { cpu.Prefetch(r, 40) }
