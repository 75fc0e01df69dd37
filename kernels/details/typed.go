package details

import (
	"encoding/binary"
	"math"
	"strconv"
	"time"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/kernels/classify"
)

// Unit says what a word stands for.
type Unit struct {
	Kind Kind
	// Scale is the number of decimal places: of a Scaled number, or of a count of seconds.
	Scale int16
}

// Kind is a kind of fixed-width value.
type Kind uint16

// The kinds. A float's word holds the bits of a float64, and a Date's counts days.
const (
	Scaled Kind = iota
	Unsigned
	Float32
	Float64
	Boolean
	Date
	Timestamp
	TimeOfDay
	Duration
)

// numberText marks a typed value that is text, where any other is a unit and a word.
const numberText = measured

// AddWords counts typed values. Weights, if not nil, has the rows of each.
func (c *Column) AddWords(unit Unit, words, weights []int64) {
	if c.released != nil {
		// With so many different values, few would be met again in the typed tally.
		for i, word := range words {
			c.measureWord(unit, word, weightAt(weights, i))
		}
		return
	}
	head := batch.MaxInline | uint64(unit.Kind)<<32 | uint64(uint16(unit.Scale))<<48
	var views [64]batch.View
	for done := 0; done < len(words); done += len(views) {
		piece := views[:min(len(views), len(words)-done)]
		for i := range piece {
			piece[i] = batch.View{Head: head, Tail: uint64(words[done+i])}
		}
		c.typed.addViews(piece, nil, weights[min(done, len(weights)):], nil)
	}
}

// AddNumbers counts numbers in plain or exponent notation that are equal by value.
func (c *Column) AddNumbers(views []batch.View, data []byte, weights []int64) {
	for i := range views {
		if value := views[i].Bytes(data); len(value) > maxShown || c.released != nil {
			c.measureNumber(value, weightAt(weights, i))
		} else {
			c.typed.add(value, hashOf(value)|numberText, weightAt(weights, i))
		}
	}
}

func (c *Column) measureTyped(value []byte, hash uint64, rows int64) {
	if hash&numberText != 0 {
		c.measureNumber(value, rows)
		return
	}
	unit := Unit{Kind(binary.LittleEndian.Uint16(value)), int16(binary.LittleEndian.Uint16(value[2:]))}
	c.measureWord(unit, int64(binary.LittleEndian.Uint64(value[4:])), rows)
}

// measureWord spells a typed value, so that equal ones of any type are tallied as one.
func (c *Column) measureWord(unit Unit, word, rows int64) {
	if text := offCalendar(unit, word); text != "" {
		c.addMeasured([]byte(text), rows)
		return
	}
	var buffer [32]byte
	switch text, scale := buffer[:0], int(unit.Scale); unit.Kind {
	case Scaled:
		c.measureDecimal(scaledDecimal(word, scale), rows)
	case Unsigned:
		c.measureNumber(strconv.AppendUint(text, uint64(word), 10), rows)
	case Float32:
		c.measureNumber(strconv.AppendFloat(text, math.Float64frombits(uint64(word)), 'e', -1, 32), rows)
	case Float64:
		c.measureNumber(strconv.AppendFloat(text, math.Float64frombits(uint64(word)), 'e', -1, 64), rows)
	case Boolean:
		c.addMeasured(strconv.AppendBool(c.spelled[:0], word != 0), rows)
	case Date:
		c.measureInstant(time.Unix(word*day, 0), dateLayout, rows)
	case Timestamp:
		c.measureInstant(instantOf(word, scale), datetimeLayout, rows)
	case TimeOfDay:
		c.measureInstant(instantOf(word, scale), timeLayout, rows)
	case Duration:
		seconds := scaledDecimal(word, scale)
		c.addMeasured(append(seconds.appendTo(c.spelled[:0]), 's'), rows)
	}
}

// offCalendar spells a value that, like NaN, has no place in a range or a histogram.
func offCalendar(unit Unit, word int64) string {
	const microDigits = 6
	switch {
	case unit.Kind == Date:
		return batch.OffCalendarDate(word)
	case unit == Unit{Timestamp, microDigits}:
		return batch.OffCalendarTimestamp(word)
	case unit.Kind == TimeOfDay && uint64(word) >= uint64(day*powersOfTen[unit.Scale]):
		return instantOf(word, int(unit.Scale)).Sub(time.Unix(0, 0)).String()
	}
	return ""
}

func instantOf(word int64, scale int) time.Time {
	const nanoDigits = 9
	return time.Unix(word/powersOfTen[scale], word%powersOfTen[scale]*powersOfTen[nanoDigits-scale])
}

func (c *Column) measureInstant(at time.Time, layout string, rows int64) {
	c.readings.common.instants().add(at.UTC(), rows)
	c.spelled = appendInstant(c.spelled[:0], at.UTC(), layout)
	c.addMeasured(c.spelled, rows)
}

func (c *Column) measureNumber(value []byte, rows int64) {
	switch value = classify.Trim(value); {
	case len(value) > 0 && value[len(value)-1] <= '9':
		c.measureDecimal(parseDecimal(value, '.'), rows)
	case len(value) == 0 || value[len(value)-1]|0x20 == 'n':
		c.addMeasured([]byte("NaN"), rows)
	case value[0] == '-':
		c.readings.common.numbers().minusInfinite = true
		c.addMeasured([]byte(minusInfinity), rows)
	default:
		c.readings.common.numbers().plusInfinite = true
		c.addMeasured([]byte(plusInfinity), rows)
	}
}

func (c *Column) measureDecimal(number decimal, rows int64) {
	c.readings.common.numbers().add(&number, rows)
	c.spelled = number.appendTo(c.spelled[:0])
	c.addMeasured(c.spelled, rows)
}
