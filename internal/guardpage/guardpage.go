// Package guardpage gives tests memory that faults just past its end, which is
// how assembly that overruns a slice is caught.
package guardpage

import (
	"testing"

	"github.com/schemascope/schemascope/batch"
)

// Slice returns n zero elements, followed by a page that cannot be touched.
func Slice[T any](t testing.TB, n int) []T {
	t.Helper()
	return batch.Cast[T](guarded(t, len(batch.Cast[byte](make([]T, n)))))
}
