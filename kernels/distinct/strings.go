package distinct

import (
	"math"

	"github.com/schemascope/schemascope/batch"
)

// Class is a label that a set remembers for each string, so that a value is
// looked at once however often it comes. Zero is no label yet.
type Class = uint8

// Labeller gives a new value its class, and says whether it counts as distinct.
// It may be asked about a value again, and must not use the set.
type Labeller interface {
	Label(value []byte) (class Class, counts bool)
}

// Strings is a set of byte strings.
type Strings struct {
	short shortTable
	long  longTable
}

// NewStrings adds a table of strings to the set.
func (s *Set) NewStrings(domain Domain) *Strings {
	t := new(Strings)
	s.register(&t.short, shortKeys, domain)
	s.register(&t.long, longKeys, domain)
	return t
}

// Add adds views over data to the set, and writes the class of each.
func (t *Strings) Add(views []batch.View, data []byte, classes []Class, labeller Labeller) {
	scratch := t.short.set.pool.scratch
	for len(views) > 0 {
		piece := views[:min(len(views), stride)]
		missed := everyRow[:len(piece)]
		if len(t.short.slots) > 0 {
			missed = t.short.lookUp(piece, classes, scratch)
		}
		if len(missed) > 0 {
			short, long := scratch.byLength(piece, missed)
			t.short.add(piece, short, classes, labeller)
			t.long.add(longRows{piece, data, long}, classes, labeller)
		}
		views, classes = views[len(piece):], classes[len(piece):]
	}
}

// byLength splits rows into those with inline views and the others.
func (s *scratch) byLength(views []batch.View, rows []uint16) (short, long []uint16) {
	shortest, longest := uint32(math.MaxUint32), uint32(0)
	for _, row := range rows {
		length := uint32(views[row].Head)
		shortest, longest = min(shortest, length), max(longest, length)
	}
	if longest <= batch.MaxInline {
		return rows, nil
	} else if shortest > batch.MaxInline {
		return nil, rows
	}
	longs := uint(0)
	for i, row := range rows {
		s.short[(uint(i)-longs)&lastSlot], s.long[longs&lastSlot] = row, row
		longs += uint(one(views[row].Len() > batch.MaxInline))
	}
	return s.short[:uint(len(rows))-longs], s.long[:longs]
}

// pass labels values and gives them straight to the sketch.
func (s *tableState) pass(views []batch.View, data []byte, rows []uint16, classes []Class, labeller Labeller) {
	hashes := s.set.pool.scratch.hashes[:0]
	for _, row := range rows {
		value := views[row].Bytes(data)
		class, counts := labeller.Label(value)
		if classes[row] = class; counts && s.set.mode != None {
			hashes = append(hashes, fixedHash(s.domain, value))
		}
	}
	s.set.sketch.add(hashes)
}

// Unlabelled is the Labeller of a caller that has no use for classes.
type Unlabelled struct{}

// Label counts every value.
func (Unlabelled) Label([]byte) (Class, bool) { return 1, true }
