package index

import (
	"encoding/binary"
	"math/bits"

	"github.com/schemascope/schemascope/batch"
)

func findPortable(text []byte, wanted *[5]byte, into []found) {
	const ones = 0x0101010101010101
	quote, separator := ones*uint64(wanted[0]), ones*uint64(wanted[1])
	lineFeed, carriageReturn, space := ones*uint64(wanted[2]), ones*uint64(wanted[3]), ones*uint64(wanted[4])
	for i := range into {
		var word found
		chunk := (*[Word]byte)(text[i*Word:])
		for at := Word - 8; at >= 0; at -= 8 {
			bytes := binary.LittleEndian.Uint64(chunk[at:])
			word.quotes = word.quotes<<8 | zeroBytes(bytes^quote)
			word.separators = word.separators<<8 | zeroBytes(bytes^separator)
			word.lineFeeds = word.lineFeeds<<8 | zeroBytes(bytes^lineFeed)
			word.carriageReturns = word.carriageReturns<<8 | zeroBytes(bytes^carriageReturn)
			word.spaces = word.spaces<<8 | zeroBytes(bytes^space)
		}
		into[i] = word
	}
}

// zeroBytes returns a bit for each byte that is zero.
func zeroBytes(bytes uint64) uint64 {
	const low7, gather = 0x7f7f7f7f7f7f7f7f, 0x0002040810204081
	return ^(bytes&low7 + low7 | bytes | low7) * gather >> 56
}

func listPortable(positions []uint32, bitmap []uint64, base int) {
	n := 0
	for i, word := range bitmap {
		for ; word != 0; word &= word - 1 {
			positions[n] = uint32(base + i*Word + bits.TrailingZeros64(word))
			n++
		}
	}
}

func viewsPortable(views []batch.View, text []byte, ends []uint32, stride, skip int) {
	for row := range views {
		start, end := int(ends[row*stride])+1, int(ends[row*stride+1])
		if int(text[start]) == skip {
			start++
		}
		if text[start] == '"' {
			start, end = start+1, end-1
		}
		views[row] = batch.MakeView(text, start, max(start, end))
	}
}
