//go:build !purego

package shortnum

import (
	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/internal/cpu"
)

//go:generate go run -C ../../../internal/asmgen . -out ../../kernels/internal/shortnum/vector_amd64.s shortnum

//go:noescape
func parseAVX2(views *uint64, groups int, digits *int64, shapes *uint8) (scales uint64)

// parseVector parses as many whole groups of four as there are.
func parseVector(views []batch.View, digits []int64, shapes []Shape) (done int, scales uint8) {
	if !cpu.Vector || len(views) < 4 {
		return 0, 0
	}
	return len(views) &^ 3, uint8(parseAVX2(&views[0].Head, len(views)/4, &digits[0], &shapes[0]))
}

//go:noescape
func parseLongAVX2(views *uint64, from int, n int, data *byte, digits *int64, shapes *uint8) (stop int)

// parseLongVector parses the rows of shape Other from one on, as far as it can.
func parseLongVector(views []batch.View, from int, data []byte, digits []int64, shapes []Shape) (stop int) {
	if !cpu.Vector {
		return from
	}
	var start *byte
	if len(data) > 0 {
		start = &data[0]
	}
	return parseLongAVX2(&views[0].Head, from, len(views), start, &digits[0], &shapes[0])
}
