//go:build !linux

package pages

// Map returns size zeroed bytes, which must be given to Unmap whole.
func Map(size int) []byte { return make([]byte, size) }

// Unmap frees what Map returned.
func Unmap([]byte) {}
