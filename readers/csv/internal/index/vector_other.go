//go:build !amd64 || purego

package index

import "github.com/schemascope/schemascope/batch"

func find(text []byte, wanted *[5]byte, into []found) { findPortable(text, wanted, into) }

func list(positions []uint32, bitmap []uint64, base, _ int) { listPortable(positions, bitmap, base) }

func makeViews(views []batch.View, text []byte, ends []uint32, stride, skip int) {
	viewsPortable(views, text, ends, stride, skip)
}
