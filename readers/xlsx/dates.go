package xlsx

import (
	"fmt"
	"math"
	"regexp"
	"strings"
)

// display is how a number format shows a cell's number. Only that makes it a date.
type display uint8

const (
	asNumber display = iota
	asDate
	asDatetime
	asTime
	// asDuration is a time whose hours go past 24.
	asDuration
)

type stylesPart struct {
	Formats []struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	} `xml:"numFmts>numFmt"`
	Styles []struct {
		Format int `xml:"numFmtId,attr"`
	} `xml:"cellXfs>xf"`
}

func readStyles(zipped archive, part string) ([]display, error) {
	if part == "" {
		return nil, nil
	}
	decoded, err := decodePart[stylesPart](zipped, part)
	custom := make(map[int]display, len(decoded.Formats))
	for _, format := range decoded.Formats {
		custom[format.ID] = displayOfCode(format.Code)
	}
	styles := make([]display, len(decoded.Styles))
	for i, style := range decoded.Styles {
		var isCustom bool
		if styles[i], isCustom = custom[style.Format]; !isCustom {
			styles[i] = builtInDisplay(style.Format)
		}
	}
	return styles, err
}

// builtInDisplay follows ECMA-376 part 1, 18.8.30, with its East Asian and Thai formats.
func builtInDisplay(id int) display {
	switch id {
	case 14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58, 71, 72, 73, 74, 81:
		return asDate
	case 22, 77:
		return asDatetime
	case 18, 19, 20, 21, 32, 33, 34, 35, 45, 47, 55, 56, 75, 76, 78, 80:
		return asTime
	case 46, 79:
		return asDuration
	default:
		return asNumber
	}
}

var (
	// literals are quoted text, escaped, padding and filling characters, and words that are no date codes.
	literals = regexp.MustCompile(`"[^"]*"|[\\_*].|general|am/pm|a/p`)
	elapsed  = regexp.MustCompile(`\[(h+|m+|s+)\]`)
	// brackets hold a colour, a condition, a currency or a locale.
	brackets = regexp.MustCompile(`\[[^\]]*\]`)
)

func displayOfCode(code string) display {
	code, _, _ = strings.Cut(literals.ReplaceAllString(strings.ToLower(code), ""), ";")
	if elapsed.MatchString(code) {
		return asDuration
	}
	code = brackets.ReplaceAllString(code, "")
	clock := strings.ContainsAny(code, "hs")
	// An m beside hours or seconds is minutes.
	day := strings.ContainsAny(code, "yd") || !clock && strings.Contains(code, "m")
	switch {
	case strings.ContainsAny(code, "#?") || strings.HasPrefix(code, "0"):
		return asNumber
	case day && clock:
		return asDatetime
	case day:
		return asDate
	case clock:
		return asTime
	default:
		return asNumber
	}
}

// calendar is the serial number of 1970-01-01 in a workbook's date system.
type calendar int64

const (
	calendar1900 calendar = 25569
	calendar1904 calendar = 24107

	dayMillis = 24 * 60 * 60 * 1000
	// firstDay and lastDay are 0001-01-01 and 9999-12-31, in days since 1970.
	firstDay, lastDay = -719162, 2932896
	// leapDay1900 is the serial of a day that Excel counts and that never was.
	leapDay1900 = 60
)

// setSerial makes a cell the date or time that a serial number is shown as. One
// that is no date stays a number. Excel keeps time to the millisecond.
func (c calendar) setSerial(to *cell, serial float64, shown display) {
	if day := serial - float64(c); !(day >= firstDay && day < lastDay+1) {
		to.setNumber(serial)
		return
	}
	millis := int64(math.Round(serial * dayMillis))
	switch day := millis / dayMillis; {
	case shown == asDuration:
		to.setText(appendDuration(to.text[:0], millis))
		return
	case shown == asTime && millis >= 0 && day == 0:
		to.kind, to.whole = timeCell, millis
		return
	case c == calendar1900 && day == leapDay1900:
		to.setText(append(to.text[:0], "1900-02-29"...))
		return
	case c == calendar1900 && day >= 1 && day < leapDay1900:
		millis += dayMillis
	}
	to.kind, to.whole = instantCell, millis-int64(c)*dayMillis
	if shown == asDate && millis%dayMillis == 0 {
		to.kind = dateCell
	}
}

func appendDuration(text []byte, millis int64) []byte {
	if millis < 0 {
		text, millis = append(text, '-'), -millis
	}
	text = fmt.Appendf(text, "%02d:%02d:%02d", millis/3_600_000, millis/60_000%60, millis/1000%60)
	if millis%1000 != 0 {
		text = fmt.Appendf(text, ".%03d", millis%1000)
	}
	return text
}
