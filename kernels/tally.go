package kernels

import (
	"slices"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/kernels/classify"
)

// MaxExamples is how many of its first values a class keeps.
const MaxExamples = 5

// Class is the values of a column that fit the same spellings.
type Class struct {
	// Mask is right for the declared spellings, and for those that fit the whole column.
	Mask classify.Mask
	// Placeholder is set for a class of one well-known placeholder, such as "n/a".
	Placeholder string
	Count       int64
	// Examples holds the first values, in order. Where no spellings were declared,
	// only the very first is sure.
	Examples []Example
}

// Example is a value, cut short if it is long, and its place.
type Example struct {
	At    batch.Position
	Value string
}

func earliest(examples []Example, n int) []Example {
	slices.SortStableFunc(examples, func(a, b Example) int { return a.At.Compare(b.At) })
	return examples[:min(n, len(examples))]
}

// Tally is a column's non-null values, by class.
type Tally []Class

// Count returns the number of values.
func (t Tally) Count() (count int64) {
	for _, class := range t {
		count += class.Count
	}
	return count
}

// Mask returns the spellings and traits that every value has: all, if there is no value.
func (t Tally) Mask() classify.Mask {
	mask := classify.All
	for _, class := range t {
		mask &= class.Mask
	}
	return mask
}

// Examples returns the first few values.
func (t Tally) Examples() (examples []Example) {
	for _, class := range t {
		examples = append(examples, class.Examples...)
	}
	return earliest(examples, MaxExamples)
}

// Split returns the classes that pass a test, and the others.
func (t Tally) Split(test func(Class) bool) (passed, failed Tally) {
	for _, class := range t {
		if test(class) {
			passed = append(passed, class)
		} else {
			failed = append(failed, class)
		}
	}
	return passed, failed
}

// Misfits returns the values that do not fit the one of some spellings that fits most.
func (t Tally) Misfits(spellings classify.Mask) Tally {
	fewest := t
	for spelling := range spellings.Bits() {
		if _, misfits := t.Split(func(class Class) bool { return class.Mask.Has(spelling) }); misfits.Count() < fewest.Count() {
			fewest = misfits
		}
	}
	return fewest
}

func (t Tally) with(class Class) Tally {
	at := slices.IndexFunc(t, func(known Class) bool { return known.Mask == class.Mask && known.Placeholder == class.Placeholder })
	if at < 0 {
		return append(t, class)
	}
	t[at].Count += class.Count
	t[at].Examples = earliest(append(t[at].Examples, class.Examples...), MaxExamples)
	return t
}
