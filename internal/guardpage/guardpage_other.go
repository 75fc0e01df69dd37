//go:build !unix

package guardpage

import "testing"

func guarded(t testing.TB, _ int) []byte {
	t.Skip("guard pages need mmap")
	return nil
}
