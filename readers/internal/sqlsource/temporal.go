package sqlsource

import (
	"bytes"
	"math"
	"time"

	"github.com/schemascope/schemascope/batch"
)

const secondsPerDay = 24 * 60 * 60

// setMoment sets a date, timestamp or time. It reports false for other kinds.
func (s *Sink) setMoment(column int, moment time.Time) bool {
	hour, minute, second := moment.Clock()
	sinceMidnight := int64(hour*3600 + minute*60 + second)
	switch s.columns[column].Type.Kind {
	case Date:
		_, offset := moment.Zone()
		s.Date(column, int32((moment.Unix()+int64(offset)-sinceMidnight)/secondsPerDay))
	case Time:
		s.Time(column, sinceMidnight*1e9+int64(moment.Nanosecond()))
	case Timestamp:
		if nanos := moment.UnixNano(); moment.Nanosecond()%1000 != 0 && time.Unix(0, nanos).Equal(moment) {
			s.TimestampNanos(column, nanos)
		} else {
			s.Timestamp(column, moment.UnixMicro())
		}
	default:
		return false
	}
	return true
}

// setTemporal sets a date, timestamp or time from an engine's text for it, which
// time.Parse cannot read: years have any length, and a day need not exist.
func (s *Sink) setTemporal(column int, text []byte) bool {
	kind := s.columns[column].Type.Kind
	if bytes.HasSuffix(text, []byte("infinity")) {
		if text[0] == '-' {
			s.setOffCalendar(column, math.MinInt32, math.MinInt64)
		} else {
			s.setOffCalendar(column, math.MaxInt32, math.MaxInt64)
		}
		return true
	}
	text, beforeChrist := bytes.CutSuffix(text, []byte(" BC"))
	c := cursor{rest: text}
	sign := c.sign()
	if kind == Time {
		s.Time(column, int64(sign)*c.clock())
		return c.done()
	}

	year, month, day := sign*c.number("-"), c.number("-"), c.number(" T")
	if beforeChrist {
		year = 1 - year
	}
	var nanos, offset int64
	if len(c.rest) > 0 {
		nanos = c.clock()
		if c.rest = bytes.TrimLeft(c.rest, " ZUTC"); len(c.rest) > 0 {
			offset = int64(c.sign()) * c.clock()
		}
	}
	midnight := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if month == 0 || midnight.Day() != day {
		// MySQL stores 0000-00-00 and 2024-02-31. Each stays a value of its own.
		days, micros := batch.InvalidDay(year, month, day)
		s.setOffCalendar(column, days, micros+nanos/1000)
	} else {
		s.setMoment(column, midnight.Add(time.Duration(nanos-offset)))
	}
	return c.done()
}

func (s *Sink) setOffCalendar(column int, days int32, micros int64) {
	if s.columns[column].Type.Kind == Date {
		s.Date(column, days)
	} else {
		s.Timestamp(column, micros)
	}
}

type cursor struct {
	rest   []byte
	failed bool
}

func (c *cursor) done() bool { return !c.failed && len(c.rest) == 0 }

func (c *cursor) skip(marks string) bool {
	for i := range len(marks) {
		if len(c.rest) > 0 && c.rest[0] == marks[i] {
			c.rest = c.rest[1:]
			return true
		}
	}
	return false
}

func (c *cursor) sign() int {
	if c.skip("-") {
		return -1
	}
	c.skip("+")
	return 1
}

// number reads digits, and one of the marks if it follows.
func (c *cursor) number(marks string) (value int) {
	c.failed = c.failed || len(c.rest) == 0 || !isDigit(c.rest[0])
	for ; len(c.rest) > 0 && isDigit(c.rest[0]); c.rest = c.rest[1:] {
		value = value*10 + int(c.rest[0]-'0')
	}
	c.skip(marks)
	return value
}

// clock reads H[:MM[:SS[.F]]] as nanoseconds.
func (c *cursor) clock() int64 {
	nanos := int64(c.number("")) * int64(time.Hour)
	for unit := time.Minute; unit >= time.Second && c.skip(":"); unit /= 60 {
		nanos += int64(c.number("")) * int64(unit)
	}
	if c.skip(".") {
		for unit := int64(1e8); len(c.rest) > 0 && isDigit(c.rest[0]); unit /= 10 {
			nanos, c.rest = nanos+int64(c.rest[0]-'0')*unit, c.rest[1:]
		}
	}
	return nanos
}
