package details

import (
	"math/bits"
	"slices"
)

// sketch is a count-min sketch. Its counters are plain sums, so unlike the
// tally's counts its estimates do not depend on the order of the rows.
type sketch struct {
	rows int64
	// counters has a length that is a power of two.
	counters [][3]int64
}

// newSketch returns one to go with a tally, and no wider than stays in cache.
func newSketch(capacity int) *sketch {
	const widest = 2048
	return &sketch{counters: make([][3]int64, min(capacity, widest))}
}

// joinSketches skips a part that is nil. No part may be for a smaller capacity.
func joinSketches(capacity int, parts ...*sketch) *sketch {
	joined := newSketch(capacity)
	for _, part := range parts {
		if part == nil {
			continue
		}
		joined.rows += part.rows
		for i, counters := range part.counters {
			for depth, rows := range counters {
				joined.counters[i%len(joined.counters)][depth] += rows
			}
		}
	}
	return joined
}

func (s *sketch) of(hash uint64) (a, b, c *int64) {
	mask := uint64(len(s.counters) - 1)
	return &s.counters[hash>>51&mask][0], &s.counters[hash>>38&mask][1], &s.counters[hash>>25&mask][2]
}

func (s *sketch) add(hash uint64, rows int64) {
	a, b, c := s.of(hash)
	*a, *b, *c, s.rows = *a+rows, *b+rows, *c+rows, s.rows+rows
}

// estimate is never below a value's rows.
func (s *sketch) estimate(hash uint64) int64 {
	a, b, c := s.of(hash)
	return min(*a, *b, *c)
}

// rare is twice the average counter.
func (s *sketch) rare() int64 { return 2 * s.rows >> bits.TrailingZeros(uint(len(s.counters))) }

// addIfRare adds rows only of a value that is sure to be rare even with them.
func (s *sketch) addIfRare(hash uint64, rows int64) bool {
	if s.estimate(hash)+rows > s.rare() {
		return false
	}
	s.add(hash, rows)
	return true
}

// median stands for what other values add to the counters of one.
func (s *sketch) median() int64 {
	first := make([]int64, len(s.counters))
	for i := range first {
		first[i] = s.counters[i][0]
	}
	slices.Sort(first)
	return first[len(first)/2]
}
