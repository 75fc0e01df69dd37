package classify

import "bytes"

// clock is a time of day.
type clock struct {
	seconds, nanos int
	// offset is the zone's, in seconds east.
	offset     int
	twelveHour bool
	// zoned is set by any zone other than Z.
	zoned bool
	// loose is set by what ISO 8601 would not write, such as a one-digit hour.
	loose bool
}

func timeOfDay(value []byte) Mask {
	switch at, ok := scanClock(value); {
	case !ok:
		return 0
	case at.twelveHour:
		return 1 << time12
	}
	return 1 << time24
}

func scanClock(value []byte) (at clock, ok bool) {
	c := cursor{rest: value}
	hour, minute, second, hasSeconds := c.clockFace()
	at.loose = len(value) > 1 && value[1] == ':'
	if uint(hour) > 23 || uint(minute) > 59 || uint(second) > 59 {
		return at, false
	}
	if len(c.rest) > 0 {
		if hasSeconds && c.skip('.') {
			if at.nanos = c.nanos(); at.nanos < 0 {
				return at, false
			}
		}
		if afternoon, found := c.meridiem(); found {
			if hour < 1 || hour > 12 {
				return at, false
			}
			if at.twelveHour, hour = true, hour%12; afternoon {
				hour += 12
			}
		}
	}
	at.seconds = (hour*60+minute)*60 + second
	if len(c.rest) == 0 || (len(c.rest) == 1 && c.rest[0] == 'Z') {
		return at, true
	}
	at.zoned = true
	at.offset, ok = c.zone()
	return at, ok
}

// clockFace reads H:MM or H:MM:SS. A part that is amiss is negative.
func (c *cursor) clockFace() (hour, minute, second int, hasSeconds bool) {
	if len(c.rest) >= 8 {
		if pairs, fits := digitPairs(c.rest, clockTemplate); fits {
			c.rest = c.rest[8:]
			return int(pairs & 0xff), int(pairs >> 24 & 0xff), int(pairs >> 48 & 0xff), true
		}
	}
	if hour = c.digits(1, 2); !c.skip(':') {
		return -1, -1, -1, false
	}
	minute = c.digits(2, 2)
	if hasSeconds = c.skip(':'); hasSeconds {
		second = c.digits(2, 2)
	}
	return hour, minute, second, hasSeconds
}

// nanos reads the digits of a fraction of a second, or returns -1.
func (c *cursor) nanos() int {
	end := skipDigits(c.rest, 0)
	if end == 0 {
		return -1
	}
	nanos := 0
	for i := range 9 {
		if nanos *= 10; i < end {
			nanos += int(c.rest[i] - '0')
		}
	}
	c.rest = c.rest[end:]
	return nanos
}

func (c *cursor) meridiem() (afternoon, found bool) {
	rest := c.rest
	if group, width := separator(rest); group == ' ' {
		rest = rest[width:]
	}
	if len(rest) < 2 || !isOneOf(rest[:2], "am", "pm") {
		return false, false
	}
	c.rest = rest[2:]
	return rest[0]|0x20 == 'p', true
}

// zone reads all that is left as a zone.
func (c *cursor) zone() (offset int, ok bool) {
	c.skip(' ')
	if isOneOf(c.rest, "z", "utc", "gmt") {
		return 0, true
	}
	sign := 1
	if c.skip('-') {
		sign = -1
	} else if !c.skip('+') {
		return 0, false
	}
	c.rest = bytes.TrimSuffix(c.rest, []byte(" UTC"))
	for unit, most := 3600, 23; unit > 0; unit, most = unit/60, 59 {
		if len(c.rest) < 2 || !isDigit(c.rest[0]) || !isDigit(c.rest[1]) || twoDigits(c.rest) > most {
			return 0, false
		}
		offset += twoDigits(c.rest) * unit
		if c.rest = c.rest[2:]; len(c.rest) == 0 {
			return sign * offset, true
		}
		c.skip(':')
	}
	return 0, false
}

// cursor reads a value from the left.
type cursor struct{ rest []byte }

func (c *cursor) skip(expected byte) bool {
	found := len(c.rest) > 0 && c.rest[0] == expected
	if found {
		c.rest = c.rest[1:]
	}
	return found
}

// digits reads a number of so many digits, or returns -1.
func (c *cursor) digits(fewest, most int) int {
	value, n := 0, 0
	for ; n < len(c.rest) && n <= most && isDigit(c.rest[n]); n++ {
		value = value*10 + int(c.rest[n]-'0')
	}
	if n < fewest || n > most {
		return -1
	}
	c.rest = c.rest[n:]
	return value
}

func twoDigits(value []byte) int { return int(value[0]-'0')*10 + int(value[1]-'0') }
