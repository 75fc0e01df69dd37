package distinct

import (
	"bytes"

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
	for len(views) > 0 {
		n := min(len(views), stride)
		t.short.lookUp(views[:n], classes[:n])
		if bytes.IndexByte(classes[:n], 0) >= 0 {
			t.addUnknown(views[:n], data, classes[:n], labeller)
		}
		views, classes = views[n:], classes[n:]
	}
}

func (t *Strings) addUnknown(views []batch.View, data []byte, classes []Class, labeller Labeller) {
	var short, long [stride]uint16
	shorts, longs := 0, 0
	for row, class := range classes {
		isLong := one(views[row].Len() > batch.MaxInline)
		short[shorts%stride], long[longs%stride] = uint16(row), uint16(row)
		shorts += one(class == 0) &^ isLong
		longs += isLong
	}
	t.short.add(views, short[:shorts], classes, labeller)
	t.long.add(views, data, long[:longs], classes, labeller)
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
