package details

import (
	"bytes"
	"cmp"
	"math/bits"
	"strconv"
)

// leadDigits is how many digits always fit an int64.
const leadDigits = 18

var powersOfTen = func() (powers [leadDigits + 1]int64) {
	powers[0] = 1
	for i := range leadDigits {
		powers[i+1] = powers[i] * 10
	}
	return powers
}()

// decimal is a number with all of its digits: 0.DIGITS times ten to the magnitude.
type decimal struct {
	// lead holds the sign and the first leadDigits digits, padded with zeros. It
	// is zero only for the number zero.
	lead int64
	// rest holds any further digits, without trailing zeros.
	rest      []byte
	magnitude int
	// scale is the number of places that it was written to.
	scale int
}

// parseDecimal reads text that is known to be a number whose decimal mark is
// mark. Whatever else stands between its digits is a thousands separator.
func parseDecimal(text []byte, mark byte) (d decimal) {
	digits, places, step, negative := 0, 0, 0, false
	for i, c := range text {
		switch {
		case c-'0' <= 9:
			if digits < leadDigits {
				d.lead = d.lead*10 + int64(c-'0')
			} else {
				d.rest = append(d.rest, c)
			}
			if places += step; d.lead != 0 {
				digits++
			}
			continue
		case c == mark:
			step = 1
			continue
		case c|0x20 != 'e':
			negative = negative || c == '-'
			continue
		}
		exponent, _ := strconv.ParseInt(string(bytes.TrimSpace(text[i+1:])), 10, 28) // It saturates.
		places -= int(exponent)
		break
	}
	if d.scale = max(places, 0); d.lead == 0 {
		return d
	}
	d.magnitude = digits - places
	if d.lead *= powersOfTen[max(leadDigits-digits, 0)]; negative {
		d.lead = -d.lead
	}
	if d.rest != nil {
		d.rest = bytes.TrimRight(d.rest, "0")
	}
	return d
}

// scaledDecimal returns digits divided by ten to the scale.
func scaledDecimal(digits int64, scale int) decimal {
	d := decimal{scale: max(scale, 0)}
	switch size := uint64(max(digits, -digits)); {
	case size >= uint64(powersOfTen[leadDigits]):
		d = parseDecimal(strconv.AppendInt(nil, digits, 10), '.')
		d.magnitude, d.scale = d.magnitude-scale, max(scale, 0)
	case size > 0:
		// 1233/4096 is close to the logarithm of 2.
		count := bits.Len64(size) * 1233 >> 12
		if size >= uint64(powersOfTen[count]) {
			count++
		}
		d.lead, d.magnitude = digits*powersOfTen[leadDigits-count], count-scale
	}
	return d
}

func (d *decimal) less(other *decimal) bool {
	if d.magnitude == other.magnitude && d.lead != other.lead {
		return d.lead < other.lead
	}
	sign, otherSign := cmp.Compare(d.lead, 0), cmp.Compare(other.lead, 0)
	switch {
	case sign != otherSign:
		return sign < otherSign
	case d.magnitude != other.magnitude:
		return sign*(d.magnitude-other.magnitude) < 0
	}
	return sign*bytes.Compare(d.rest, other.rest) < 0
}

func (d *decimal) value() Value { return Value{Text: string(d.appendTo(nil)), Number: true} }

// appendTo spells the number in one way, however it was written.
func (d *decimal) appendTo(text []byte) []byte {
	const zeros, mostLeadingZeros = "000000000000000000000000000000", 6
	if d.lead == 0 {
		return append(text, '0')
	}
	if d.lead < 0 {
		text = append(text, '-')
	}
	var buffer [leadDigits]byte
	lead := max(d.lead, -d.lead)
	if len(d.rest) == 0 && lead%1e9 == 0 {
		lead /= 1e9 // Most numbers are short, and these zeros are slow to write.
	}
	digits := append(strconv.AppendInt(buffer[:0], lead, 10), d.rest...)
	switch digits = bytes.TrimRight(digits, "0"); {
	case d.magnitude > len(digits)+len(zeros) || d.magnitude < -mostLeadingZeros:
		if text = append(text, digits[0]); len(digits) > 1 {
			text = append(append(text, '.'), digits[1:]...)
		}
		if text = append(text, 'e'); d.magnitude > 0 {
			text = append(text, '+')
		}
		return strconv.AppendInt(text, int64(d.magnitude-1), 10)
	case d.magnitude >= len(digits):
		return append(append(text, digits...), zeros[:d.magnitude-len(digits)]...)
	case d.magnitude > 0:
		return append(append(append(text, digits[:d.magnitude]...), '.'), digits[d.magnitude:]...)
	}
	return append(append(append(text, "0."...), zeros[:-d.magnitude]...), digits...)
}
