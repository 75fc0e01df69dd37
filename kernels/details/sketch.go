package details

import "slices"

// sketch is a count-min sketch. Its counters are plain sums, so unlike the
// tally's counts its estimates do not depend on the order of the rows.
type sketch [][sketchDepth]int64

const sketchDepth = 3

// counter picks by other bits of the hash at each depth. The length is a power of two.
func (s sketch) counter(hash uint64, depth int) *int64 {
	return &s[int(hash>>(51-15*depth))&(len(s)-1)][depth]
}

func (s sketch) add(hash uint64, rows int64) {
	for depth := range sketchDepth {
		*s.counter(hash, depth) += rows
	}
}

// folded returns the sketch of both, at no more than the given width.
func (s sketch) folded(other sketch, width int) sketch {
	for _, part := range []sketch{s, other} {
		if part != nil {
			width = min(width, len(part))
		}
	}
	result := make(sketch, width)
	for _, part := range []sketch{s, other} {
		for i, counters := range part {
			for depth, rows := range counters {
				result[i&(width-1)][depth] += rows
			}
		}
	}
	return result
}

// estimator returns the rows in the sketch, and a way to estimate one value's.
// The median counter stands for what the other values add to a counter.
func (s sketch) estimator() (total int64, estimate func(hash uint64) int64) {
	counters := make([]int64, len(s))
	for i := range s {
		counters[i] = s[i][0]
		total += counters[i]
	}
	slices.Sort(counters)
	return total, func(hash uint64) int64 {
		least := total
		for depth := range sketchDepth {
			least = min(least, *s.counter(hash, depth))
		}
		return least - counters[len(counters)/2]
	}
}
