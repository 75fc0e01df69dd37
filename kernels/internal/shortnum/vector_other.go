//go:build !amd64 || purego

package shortnum

import "github.com/schemascope/schemascope/batch"

func parseVector([]batch.View, []int64, []Shape) (done int, scales uint8) { return 0, 0 }

func parseLongVector(_ []batch.View, from int, _ []byte, _ []int64, _ []Shape) (stop int) {
	return from
}
