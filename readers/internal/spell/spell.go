// Package spell gives the strings and numbers inside a nested value one JSON
// spelling each, so that equal values have equal bytes.
package spell

import (
	"bytes"
	"strconv"
)

// String appends text in quotes, escaping only what JSON forbids there.
func String[Text string | []byte](spelt []byte, text Text) []byte {
	const hex = "0123456789abcdef"
	spelt = append(spelt, '"')
	copied := 0
	for i := range len(text) {
		c := text[i]
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		spelt, copied = append(spelt, text[copied:i]...), i+1
		switch c {
		case '"', '\\':
			spelt = append(spelt, '\\', c)
		case '\n':
			spelt = append(spelt, `\n`...)
		default:
			spelt = append(spelt, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
	return append(append(spelt, text[copied:]...), '"')
}

// maxZeros is the most zeros that are written out in place of an exponent.
const maxZeros = 30

// Number appends a valid JSON number with all of its significant digits and
// no others: 1.0, 1 and 10e-1 all give 1.
func Number(spelt, number []byte) []byte {
	point, exponent := -1, len(number)
	for i, c := range number {
		if c == '.' {
			point = i
		} else if c > '9' {
			exponent = i
		}
	}
	if exponent < len(number) || len(number) > maxZeros {
		return normalize(spelt, number, exponent)
	}
	if point >= 0 {
		end := len(number)
		for number[end-1] == '0' {
			end--
		}
		if end == point+1 {
			end = point
		}
		number = number[:end]
	}
	if string(number) == "-0" {
		number = number[1:]
	}
	return append(spelt, number...)
}

// normalize is Number for any number, whose exponent starts at the index given.
func normalize(spelt, number []byte, exponent int) []byte {
	var power int64
	if exponent < len(number) {
		var err error
		if power, err = strconv.ParseInt(string(number[exponent+1:]), 10, 60); err != nil {
			return append(spelt, number...)
		}
	}
	unsigned, negative := bytes.CutPrefix(number[:exponent], []byte("-"))
	whole, fraction, _ := bytes.Cut(unsigned, []byte("."))
	var room [64]byte
	padded := bytes.TrimLeft(append(append(room[:0], whole...), fraction...), "0")
	digits := bytes.TrimRight(padded, "0")
	if len(digits) == 0 {
		return append(spelt, '0')
	}
	if negative {
		spelt = append(spelt, '-')
	}
	power += int64(len(padded) - len(digits) - len(fraction))
	const zeros = "000000000000000000000000000000"
	switch before := int64(len(digits)) + power; {
	case power > maxZeros || before < -maxZeros:
		return strconv.AppendInt(append(append(spelt, digits...), 'e'), power, 10)
	case power >= 0:
		return append(append(spelt, digits...), zeros[:power]...)
	case before > 0:
		return append(append(append(spelt, digits[:before]...), '.'), digits[before:]...)
	default:
		return append(append(append(spelt, "0."...), zeros[:-before]...), digits...)
	}
}
