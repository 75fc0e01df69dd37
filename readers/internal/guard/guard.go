// Package guard keeps a damaged file from taking the process down through the
// Arrow library, which trusts the sizes and offsets that it reads.
package guard

import (
	"errors"

	"github.com/apache/arrow-go/v18/arrow/memory"
)

// ErrDamaged stands in for the library's own account of damage, which may quote
// a cell.
var ErrDamaged = errors.New("the data is damaged")

// Run returns what work returns, or ErrDamaged as blame describes it if work panics.
func Run(blame func(error) error, work func() error) (err error) {
	defer func() {
		if recover() != nil {
			err = blame(ErrDamaged)
		}
	}()
	return work()
}

// Allocator is the most bytes that it gives at once. It panics when asked for
// more, since a panic can be recovered from and running out of memory cannot.
type Allocator int

var _ memory.Allocator = Allocator(0)

// Allocate returns zeroed memory.
func (a Allocator) Allocate(size int) []byte { return a.Reallocate(size, nil) }

// Reallocate resizes a buffer.
func (a Allocator) Reallocate(size int, buffer []byte) []byte {
	if size > int(a) {
		panic("a buffer is larger than the file could fill")
	}
	return heap.Reallocate(size, buffer)
}

// Free leaves the buffer to the garbage collector.
func (Allocator) Free([]byte) {}

var heap = memory.NewGoAllocator()
