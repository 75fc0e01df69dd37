package padded_test

import (
	"testing"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/readers/internal/padded"
)

func TestViewIgnoresWhatFollowsTheValue(t *testing.T) {
	data := padded.Sized(nil, 40)
	for i := range data[:cap(data)] {
		data[:cap(data)][i] = byte(255 - i)
	}
	for start := range len(data) + 1 {
		for end := start; end <= len(data); end++ {
			if got, want := padded.View(data, start, end-start), batch.MakeView(data, start, end); got != want {
				t.Fatalf("%d to %d: got %x, want %x", start, end, got, want)
			}
		}
	}
}
