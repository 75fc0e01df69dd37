//go:build unix

package guardpage

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

func guarded(t testing.TB, size int) []byte {
	page := os.Getpagesize()
	usable := (size/page + 1) * page
	memory, err := unix.Mmap(-1, 0, usable+page, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err == nil {
		t.Cleanup(func() { _ = unix.Munmap(memory) })
		err = unix.Mprotect(memory[usable:], unix.PROT_NONE)
	}
	if err != nil {
		t.Fatal(err)
	}
	return memory[usable-size : usable : usable]
}
