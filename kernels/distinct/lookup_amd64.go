//go:build !purego

package distinct

import (
	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/internal/cpu"
)

//go:generate go run -C ../../internal/asmgen . -out ../../kernels/distinct/lookup_amd64.s lookup

//go:noescape
func lookUpBMI2(slots *uint64, shift uint64, seeds *uint64, views *uint64, n int, classes *uint8, missed *uint16) (misses int)

func (t *shortTable) lookUp(views []batch.View, classes []Class, missed *[stride]uint16) int {
	if !cpu.Vector {
		return t.lookUpPortable(views, classes, missed)
	}
	_, _ = classes[len(views)-1], missed[len(views)-1]
	return lookUpBMI2(&t.slots[0].Head, uint64(t.shift), &t.set.hasher.words.head, &views[0].Head, len(views), &classes[0], &missed[0])
}
