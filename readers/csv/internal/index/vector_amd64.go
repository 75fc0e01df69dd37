//go:build !purego

package index

import (
	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/internal/cpu"
)

//go:generate go run -C ../../../../internal/asmgen . -out ../../readers/csv/internal/index/vector_amd64.s index

//go:noescape
func findAVX2(text *byte, words int, wanted *byte, found *uint64)

//go:noescape
func listAVX2(bitmap *uint64, words int, base uint64, least int, positions *uint32)

//go:noescape
func viewsAVX2(text *byte, ends *uint32, stride int, views *uint64, rows int, skip uint64)

func find(text []byte, wanted *[5]byte, into []found) {
	if !cpu.Vector {
		findPortable(text, wanted, into)
		return
	}
	findAVX2(&text[0], len(into), &wanted[0], &into[0].quotes)
}

func list(positions []uint32, bitmap []uint64, base, count int) {
	if !cpu.Vector {
		listPortable(positions, bitmap, base)
		return
	}
	aboveAverage := min(count*9/8/len(bitmap)+1, Word)
	listAVX2(&bitmap[0], len(bitmap), uint64(base), aboveAverage, &positions[0])
}

func makeViews(views []batch.View, text []byte, ends []uint32, stride, skip int) {
	if !cpu.Vector {
		viewsPortable(views, text, ends, stride, skip)
		return
	}
	viewsAVX2(&text[0], &ends[0], stride, &views[0].Head, len(views), uint64(skip))
}
