package batch

import (
	"slices"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/array"
)

func TestViewsAreArrowViews(t *testing.T) {
	data := []byte("abcdefghijklmnopqrstuvwxyz")
	var views []View
	var want []string
	for start := range data {
		for end := start; end <= len(data); end++ {
			views, want = append(views, MakeView(data, start, end)), append(want, string(data[start:end]))
		}
	}
	values := new(ViewArray).Of(views, data, nil, 0).(*array.StringView)
	for i := range views {
		if own, theirs := string(views[i].Bytes(data)), values.Value(i); own != want[i] || theirs != want[i] {
			t.Fatalf("%q reads as %q, and in Arrow as %q", want[i], own, theirs)
		}
		if alone := MakeView([]byte(want[i]), 0, len(want[i])); len(want[i]) <= MaxInline && alone != views[i] {
			t.Fatalf("the view of %q depends on what follows it", want[i])
		}
	}
	if got := Views(array.NewSlice(values, 3, 7).Data()); !slices.Equal(got, views[3:7]) {
		t.Errorf("a slice has views %x", got)
	}
}

func TestCastSharesMemoryAndDropsAPartialElement(t *testing.T) {
	bytes := make([]byte, 19)
	words := Cast[uint64](bytes)
	if words[1] = 0x0101010101010101; len(words) != 2 || bytes[8] != 1 || bytes[16] != 0 || len(Cast[byte]([]uint64(nil))) != 0 {
		t.Errorf("got %x over %x", words, bytes)
	}
}
