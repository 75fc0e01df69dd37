package classify

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strconv"
)

// punctuation is a number spelling's thousands separator and decimal mark. Zero
// means that it has none.
type punctuation struct{ group, mark byte }

var punctuations = [ISODate]punctuation{
	PlainFloat:              {0, '.'},
	integerByCommas:         {',', 0},
	integerByPoints:         {'.', 0},
	integerByApostrophes:    {'\'', 0},
	integerBySpaces:         {' ', 0},
	floatComma:              {0, ','},
	floatByCommas:           {',', '.'},
	floatCommaByPoints:      {'.', ','},
	floatByApostrophes:      {'\'', '.'},
	floatCommaByApostrophes: {'\'', ','},
	floatBySpaces:           {' ', '.'},
	floatCommaBySpaces:      {' ', ','},
}

// byGroup and byMark list the number spellings that use a byte in that role.
var byGroup, byMark = func() (byGroup, byMark [128]Mask) {
	for spelling := range Numbers.Each() {
		byGroup[punctuations[spelling].group] |= spelling.Mask()
		byMark[punctuations[spelling].mark] |= spelling.Mask()
	}
	return byGroup, byMark
}()

const (
	groupDigits = 3
	// SafeDigits is how many decimal digits a float64 always keeps.
	SafeDigits = 15
	// finiteDigits is how many digits before the mark can never overflow a float64.
	finiteDigits = 308
)

// nonDigits returns the top bit of each of the first eight bytes that is no digit.
func nonDigits(value []byte) uint64 {
	word := binary.LittleEndian.Uint64(value) ^ 0x3030303030303030
	return (word&0x7f7f7f7f7f7f7f7f + 0x7676767676767676 | word) & 0x8080808080808080
}

func number(value []byte, wanted Mask) Mask {
	start := 0
	if value[0] == '-' || value[0] == '+' {
		start = 1
	}
	end := skipDigits(value, start)
	digits := end - start
	zeroLed := digits > 0 && value[start] == '0'

	mask := fraction(value, end, digits)
	// What reads as a fraction could be a group only if it had three digits.
	mayGroup := mask == 0 || len(value)-end == 1+groupDigits || (len(value)-end > 1+groupDigits && !isDigit(value[end+1+groupDigits]))
	if digits > groupDigits {
		mask &= byGroup[0]
	}
	if mayGroup && digits > 0 && digits <= groupDigits && end < len(value) && !zeroLed {
		mask |= grouped(value, end)
	}
	if mask == 0 {
		return 0
	}
	if len(value) == 1 && value[0] <= '1' {
		mask |= Booleans
	}
	if !zeroLed || digits == 1 || start > 0 {
		mask |= Unpadded
	}
	if wanted.Has(Float64) && (len(value) <= SafeDigits || float64Keeps(value, mask.First())) {
		mask |= Float64
	}
	return mask
}

// fraction returns the spellings that allow what follows a number's whole digits.
func fraction(value []byte, at, wholeDigits int) Mask {
	if at == len(value) {
		if wholeDigits == 0 {
			return 0
		}
		return Numbers
	}
	mask, digits := Floats, 0
	if mark := value[at]; mark == '.' || mark == ',' {
		end := skipDigits(value, at+1)
		mask, digits, at = byMark[mark], end-at-1, end
		if mark == ',' && digits == 0 {
			return 0
		}
	}
	if wholeDigits+digits == 0 || wholeDigits > finiteDigits+1 {
		return 0
	}
	if at == len(value) {
		return mask
	}
	if value[at]|0x20 != 'e' {
		return 0
	}
	if at++; at < len(value) && (value[at] == '-' || value[at] == '+') {
		at++
	}
	if at == len(value) || skipDigits(value, at) != len(value) {
		return 0
	}
	if len(value)-at > 2 || wholeDigits > finiteDigits-99 {
		if _, ok := ParseNumber(value, mask.First()); !ok {
			return 0
		}
	}
	return mask
}

// grouped returns the spellings in which value goes on, from at, in groups of three.
func grouped(value []byte, at int) Mask {
	group, width := separator(value[at:])
	groups := 0
	for next := group; next == group && group != 0; next, width = separator(value[at:]) {
		if skipDigits(value, at+width) != at+width+groupDigits {
			return 0
		}
		at += width + groupDigits
		groups++
	}
	if groups == 0 {
		return 0
	}
	return byGroup[group] & fraction(value, at, groups*groupDigits)
}

// separator returns the thousands separator that rest starts with, or zero.
// Spreadsheets write typographic ones, in UTF-8 or in Windows-1252.
func separator(rest []byte) (group byte, width int) {
	if len(rest) == 0 {
		return 0, 0
	}
	switch first := rest[0]; {
	case first < 0x80:
		if first != 0 && byGroup[first] != 0 {
			return first, 1
		}
	case first == 0xa0:
		return ' ', 1
	case first == 0x92:
		return '\'', 1
	case bytes.HasPrefix(rest, []byte("\u00a0")):
		return ' ', 2
	case bytes.HasPrefix(rest, []byte("\u202f")), bytes.HasPrefix(rest, []byte("\u2009")):
		return ' ', 3
	case bytes.HasPrefix(rest, []byte("\u2019")):
		return '\'', 3
	}
	return 0, 0
}

// skipDigits returns the index of the first non-digit from at on.
func skipDigits(value []byte, at int) int {
	const wordSize = 8
	if len(value) < wordSize {
		for at < len(value) && isDigit(value[at]) {
			at++
		}
		return at
	}
	for ; at < len(value); at += wordSize {
		// The last word overlaps the one before.
		from := min(at, len(value)-wordSize)
		if others := nonDigits(value[from:]) >> (8 * (at - from) & 63); others != 0 {
			return at + bits.TrailingZeros64(others)/8
		}
	}
	return len(value)
}

// AppendPlain appends the plain spelling of a number that fits spelling.
func AppendPlain(plain, value []byte, spelling Spelling) []byte {
	mark := punctuations[spelling].mark
	for _, c := range value {
		switch {
		case c == mark:
			plain = append(plain, '.')
		case isDigit(c) || c == '-' || c == '+' || c == 'e' || c == 'E':
			plain = append(plain, c)
		}
	}
	return plain
}

// ParseNumber returns the value of a number that fits spelling. It is not ok
// beyond the range of a float64.
func ParseNumber(value []byte, spelling Spelling) (parsed float64, ok bool) {
	var buffer [32]byte
	parsed, err := strconv.ParseFloat(string(AppendPlain(buffer[:0], value, spelling)), 64)
	return parsed, err == nil
}

// float64Keeps reports whether a number's digits survive a trip through float64.
func float64Keeps(value []byte, spelling Spelling) bool {
	const mostDigits = 17
	var written, kept, buffer [32]byte
	digits := significantDigits(written[:0], value)
	if len(digits) <= SafeDigits || len(digits) > mostDigits {
		return len(digits) <= SafeDigits
	}
	parsed, ok := ParseNumber(value, spelling)
	if !ok {
		return false
	}
	return bytes.Equal(digits, significantDigits(kept[:0], strconv.AppendFloat(buffer[:0], parsed, 'e', -1, 64))) ||
		bytes.Equal(digits, significantDigits(kept[:0], strconv.AppendFloat(buffer[:0], parsed, 'e', len(digits)-1, 64)))
}

func significantDigits(digits, value []byte) []byte {
	for _, c := range value {
		if c == 'e' || c == 'E' {
			break
		}
		if isDigit(c) {
			digits = append(digits, c)
		}
	}
	return bytes.Trim(digits, "0")
}
