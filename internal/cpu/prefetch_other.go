//go:build !amd64 || purego

package cpu

// Prefetch loads memory's first byte. Nothing needs the result, so the CPU goes
// on while the cache line comes.
func Prefetch(memory []byte, _ int) { keep(memory[0]) }

//go:noinline
func keep(byte) {}
