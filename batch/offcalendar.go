package batch

import (
	"fmt"
	"math"
	"time"
)

// Databases hold dates that are no day of the calendar. Each is given a value of
// its own, beyond any engine's range: the infinities are the least and the greatest,
// and days that do not exist, such as MySQL's 0000-00-00, follow the least.
const (
	monthsOfYear, daysOfMonth = 13, 32
	invalidDays               = 10_000 * monthsOfYear * daysOfMonth
	microsPerDay              = 24 * 60 * 60 * 1_000_000
)

// InvalidDay returns the date, and the timestamp in microseconds, that stand for
// the start of a day that does not exist.
func InvalidDay(year, month, day int) (days int32, micros int64) {
	code := int64((year*monthsOfYear+month)*daysOfMonth + day + 1)
	return int32(math.MinInt32 + code), math.MinInt64 + code*microsPerDay
}

// OffCalendarDate spells a date that is infinite or does not exist. For any other
// it returns the empty string.
func OffCalendarDate(days int64) string {
	switch code := days - math.MinInt32 - 1; {
	case days == math.MaxInt32:
		return "infinity"
	case code == -1:
		return "-infinity"
	case code >= 0 && code < invalidDays:
		return fmt.Sprintf("%04d-%02d-%02d", code/daysOfMonth/monthsOfYear, code/daysOfMonth%monthsOfYear, code%daysOfMonth)
	}
	return ""
}

// OffCalendarTimestamp is OffCalendarDate for a timestamp in microseconds.
func OffCalendarTimestamp(micros int64) string {
	if micros == math.MaxInt64 {
		return OffCalendarDate(math.MaxInt32)
	}
	sinceLeast := uint64(micros) + 1<<63
	date := OffCalendarDate(math.MinInt32 + int64(sinceLeast/microsPerDay))
	if date == "" || sinceLeast < microsPerDay {
		return date
	}
	return date + time.UnixMicro(int64(sinceLeast%microsPerDay)).UTC().Format("T15:04:05.999999")
}
