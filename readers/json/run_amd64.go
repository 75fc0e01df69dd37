//go:build !purego

package json

import (
	"unsafe"

	"github.com/schemascope/schemascope/internal/cpu"
)

//go:generate go run -C ../../internal/asmgen . -out ../../readers/json/run_amd64.s members

// runAVX2 is runPortable, except that it also stops at a long lead, a long number,
// an exponent, and a column whose cells are full.
func runAVX2(text *byte, at int, member *key, row uint64, stamp, firstStamp int64) (last *key, end int)

// An index here is out of range unless the layout is the one that the assembly was made for.
var _ = [...]struct{}{
	[1]struct{}{}[unsafe.Offsetof(key{}.lead)|unsafe.Offsetof(key{}.next)^24],
	[1]struct{}{}[unsafe.Offsetof(key{}.column)^32],
	[1]struct{}{}[unsafe.Offsetof(column{}.cells)|unsafe.Offsetof(column{}.stamp)^24],
	[1]struct{}{}[unsafe.Offsetof(column{}.kinds)^32],
}

func (p *parser) run(member *key, at int) (last *key, end int) {
	if !cpu.Vector {
		return p.runPortable(member, at)
	}
	return runAVX2(&p.text[0], at, member, uint64(len(p.starts)), p.stamp, p.firstStamp)
}
