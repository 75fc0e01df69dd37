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
