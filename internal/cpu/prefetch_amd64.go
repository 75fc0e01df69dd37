//go:build !purego

package cpu

//go:generate go run -C ../asmgen . -out ../cpu/prefetch_amd64.s prefetch

//go:noescape
func prefetch(start *byte, reach int)

// Prefetch asks for the cache lines of memory's first byte and of the one reach
// further on, which may be past its end, and does not wait for them.
func Prefetch(memory []byte, reach int) { prefetch(&memory[0], reach) }
