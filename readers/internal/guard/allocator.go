package guard

import (
	"math/bits"
	"sync"

	"github.com/apache/arrow-go/v18/arrow/memory"
)

// NewAllocator returns an allocator that panics when asked for more than limit
// bytes at once, since a panic can be recovered from and running out of memory
// cannot. It hands freed buffers out again, which spares the page faults of fresh ones.
func NewAllocator(limit int64) memory.Allocator { return &allocator{limit: limit} }

type allocator struct {
	limit int64
	free  [bits.UintSize << stepBits]sync.Pool
}

// stepBits gives four sizes of buffer to each doubling.
const stepBits = 2

// class returns the least of those sizes that suffices, and its number.
func class(size int) (index, rounded int) {
	const smallest = 64
	below := max(size, smallest) - 1
	shift := bits.Len(uint(below)) - 1 - stepBits
	return shift<<stepBits + below>>shift, (below>>shift + 1) << shift
}

func (a *allocator) Allocate(size int) []byte {
	if int64(size) > a.limit {
		panic("a buffer is larger than the file could fill")
	}
	index, rounded := class(size)
	if used, ok := a.free[index].Get().(*[]byte); ok {
		clear((*used)[:size])
		return (*used)[:size]
	}
	return make([]byte, size, rounded)
}

func (a *allocator) Reallocate(size int, buffer []byte) []byte {
	if size <= cap(buffer) {
		clear(buffer[min(size, len(buffer)):size])
		return buffer[:size]
	}
	grown := a.Allocate(size)
	copy(grown, buffer)
	a.Free(buffer)
	return grown
}

func (a *allocator) Free(buffer []byte) {
	const largestKept = 64 << 20
	if index, rounded := class(cap(buffer)); rounded == cap(buffer) && rounded <= largestKept {
		a.free[index].Put(&buffer)
	}
}
