package pages

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Map returns size zeroed bytes, which must be given to Unmap whole. It panics,
// as make does, when the system has no memory left.
func Map(size int) []byte {
	start, err := unix.MmapPtr(-1, 0, nil, wholePages(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		panic(fmt.Errorf("cannot allocate %d bytes: %w", size, err))
	}
	memory := unsafe.Slice((*byte)(start), wholePages(size))
	_ = unix.Madvise(memory, unix.MADV_HUGEPAGE) // only advice
	return memory[:size:size]
}

// Unmap frees what Map returned.
func Unmap(memory []byte) {
	_ = unix.MunmapPtr(unsafe.Pointer(&memory[0]), wholePages(len(memory))) // fails only for memory that is not Map's
}

// wholePages rounds up, because the kernel aligns only such mappings to huge pages.
func wholePages(size int) uintptr { return uintptr((size + Huge - 1) / Huge * Huge) }
