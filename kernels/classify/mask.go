// Package classify decides which types a value fits, and in which spellings.
//
// The answer for one value is a Mask. The answer for a column is the AND of its
// values' masks, so it merges across chunks, files and workers in any order.
// Read then picks one spelling, and so one type, from what is left.
package classify

import (
	"iter"
	"math/bits"
)

// Mask is a set of spellings, and of traits that a number may have.
type Mask uint64

// Spelling is one way to write one type. Where several fit, the lowest wins.
type Spelling uint8

// The spellings. Those of dates, and of datetimes by clock, follow dateLayouts.
const (
	Boolean Spelling = iota
	PlainInteger
	PlainFloat
	integerByCommas
	integerByPoints
	integerByApostrophes
	integerBySpaces
	floatComma
	floatByCommas
	floatCommaByPoints
	floatByApostrophes
	floatCommaByApostrophes
	floatBySpaces
	floatCommaBySpaces
	ISODate
	ISODatetime = ISODate + layouts
	// zonedDatetime is ISODatetime with zone offsets allowed.
	zonedDatetime = ISODatetime + 1
	// The next two runs allow zone offsets, and dates without a time.
	datetime24 = zonedDatetime + 1
	datetime12 = datetime24 + layouts
	time24     = datetime12 + layouts
	time12     = time24 + 1
	// Object and Array are JSON of one shape, and JSON is either or a JSON column.
	Object = time12 + 1
	Array  = Object + 1
	JSON   = Array + 1
	// String is what a column is when no other spelling fits. It is in no mask.
	String = JSON + 1
)

// The spellings of each type.
const (
	Booleans  Mask = 1 << Boolean
	Integers  Mask = 1<<PlainInteger | (1<<floatComma - 1<<integerByCommas)
	Floats    Mask = 1<<PlainFloat | (1<<ISODate - 1<<floatComma)
	Numbers        = Integers | Floats
	Dates     Mask = 1<<ISODatetime - 1<<ISODate
	Datetimes Mask = 1<<time24 - 1<<ISODatetime
	Times     Mask = 1<<time24 | 1<<time12
	JSONs     Mask = 1<<Object | 1<<Array | 1<<JSON

	// Canonical holds the spellings of the standard report's types.
	Canonical = Booleans | Numbers | Dates | Datetimes
	// Spellings holds every spelling.
	Spellings = Canonical | Times | JSONs
	// Plain holds the spellings that need no leniency: those of format "iso".
	Plain = Booleans | 1<<PlainInteger | 1<<PlainFloat | 1<<ISODate | 1<<ISODatetime | 1<<time24 | JSONs
)

// Traits.
const (
	// Unpadded is a number other than an unsigned one with leading zeros.
	Unpadded Mask = 1 << (String + 1 + iota)
	// Float64 is a number whose digits a float64 keeps.
	Float64
	// JSONValue is any JSON text, a scalar too, or any typed value.
	JSONValue
	// TrueFalse is a boolean that is no other word as well: NO is also Norway.
	TrueFalse

	// All is every spelling and trait.
	All = Spellings | Unpadded | Float64 | JSONValue | TrueFalse
)

// The masks of typed values. Having no spelling, they fit every one of their type.
const (
	OfBoolean  = Booleans | JSONValue | TrueFalse
	OfFloat    = Floats | Unpadded | Float64 | JSONValue
	OfInteger  = OfFloat | Integers
	OfZeroOne  = OfInteger | Booleans
	OfDate     = Dates | datesAsDatetimes | JSONValue
	OfDatetime = Datetimes | JSONValue
	OfTime     = Times | JSONValue
	OfJSON     = 1<<JSON | JSONValue
	OfObject   = OfJSON | 1<<Object
	OfArray    = OfJSON | 1<<Array

	datesAsDatetimes Mask = 1<<time24 - 1<<datetime24
)

// Mask returns the mask that holds just s, which is empty for String.
func (s Spelling) Mask() Mask { return 1 << s & Spellings }

// Has reports whether m holds any of other.
func (m Mask) Has(other Mask) bool { return m&other != 0 }

// First returns the preferred spelling in m, or String if it has none.
func (m Mask) First() Spelling {
	return Spelling(bits.TrailingZeros64(uint64(m&Spellings | 1<<String)))
}

// Each yields the spellings in m, the preferred one first.
func (m Mask) Each() iter.Seq[Spelling] {
	return func(yield func(Spelling) bool) {
		for rest := m & Spellings; rest != 0 && yield(rest.First()); rest &= rest - 1 {
		}
	}
}

// Bits yields each spelling and trait in m as a mask of its own, in the same order.
func (m Mask) Bits() iter.Seq[Mask] {
	return func(yield func(Mask) bool) {
		for rest := m; rest != 0 && yield(rest&-rest); rest &= rest - 1 {
		}
	}
}
