package index

import (
	"bytes"
	"slices"
	"testing"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/internal/guardpage"
)

// The rules of quoting are tested against a plain parser in package csv.

func TestStaysInsideItsSlices(t *testing.T) {
	for _, pattern := range []string{",", "a,", `"b c",`, "a cell too long for a view,"} {
		for words := 2; words < 70; words += 9 {
			text := guardpage.Slice[byte](t, words*Word)
			body := bytes.Repeat([]byte(pattern), (len(text)-2*Margin-1)/len(pattern))
			copy(text[len(text)-Margin-len(body)-1:], append([]byte{','}, body...))
			bitmaps := Bitmaps{guardpage.Slice[uint64](t, words), guardpage.Slice[uint64](t, words), guardpage.Slice[uint64](t, words)}
			Dialect{Separator: ','}.Scan(text, State{}, bitmaps, new(Seen))

			ends := List(guardpage.Slice[uint32](t, Count(bitmaps.Ends)+Word+4), bitmaps.Ends, 0)
			got, want := guardpage.Slice[batch.View](t, len(ends)-1), make([]batch.View, len(body)/len(pattern))
			Views(got, text, ends, 1, NoSkip)
			if viewsPortable(want, text, ends, 1, NoSkip); !slices.Equal(got, want) {
				t.Fatalf("%q in %d words: got %x, want %x", pattern, words, got, want)
			}
		}
	}
}

func BenchmarkScanAndList(b *testing.B) {
	text := bytes.Repeat([]byte("1234,2024-01-31,\"quoted, text\",,0.25,some@example.com,true,view\n"), 2048)
	words := len(text) / Word
	bitmaps := Bitmaps{make([]uint64, words), make([]uint64, words), make([]uint64, words)}
	var ends []uint32
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Dialect{Separator: ','}.Scan(text[:words*Word], State{}, bitmaps, new(Seen))
		ends = List(ends, bitmaps.Ends, 0)
	}
}
