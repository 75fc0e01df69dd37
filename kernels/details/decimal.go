package details

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"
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

// value spells the number in one way, however it was written.
func (d *decimal) value() Value {
	const mostTrailingZeros, mostLeadingZeros = 30, 6
	sign := ""
	if d.lead < 0 {
		sign = "-"
	}
	digits := strings.TrimRight(strconv.FormatInt(max(d.lead, -d.lead), 10)+string(d.rest), "0")
	var text string
	switch {
	case d.lead == 0:
		text = "0"
	case d.magnitude > len(digits)+mostTrailingZeros || d.magnitude < -mostLeadingZeros:
		text = digits[:1] + "." + cmp.Or(digits[1:], "0") + "e"
		if d.magnitude > 0 {
			text += "+"
		}
		text += strconv.Itoa(d.magnitude - 1)
	case d.magnitude >= len(digits):
		text = digits + strings.Repeat("0", d.magnitude-len(digits))
	case d.magnitude > 0:
		text = digits[:d.magnitude] + "." + digits[d.magnitude:]
	default:
		text = "0." + strings.Repeat("0", -d.magnitude) + digits
	}
	return Value{Text: sign + text, Number: true}
}
