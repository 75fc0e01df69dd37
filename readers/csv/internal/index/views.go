package index

import "github.com/schemascope/schemascope/batch"

// Margin is how many bytes a text must have before its first cell and after its last.
const Margin = 16

// NoSkip matches no byte.
const NoSkip = 256

// Views makes a view of one cell in each row, without its quotes. The first lies
// between ends[0] and ends[1], and those of the next row stride further on. A cell
// that ends before it starts is empty. Skip is a byte to step over at the start of
// a cell: the space after a separator, or the LF of a CRLF.
func Views(views []batch.View, text []byte, ends []uint32, stride, skip int) {
	if len(views) == 0 {
		return
	}
	// Ends ascend, so these checks keep the vector code inside the text.
	_, _ = text[int(ends[0])+1-Margin], text[int(ends[(len(views)-1)*stride+1])+Margin]
	makeViews(views, text, ends, stride, skip)
}
