package details

import (
	"math"
	"time"
)

// How instants are shown.
const (
	dateLayout     = time.DateOnly
	timeLayout     = "15:04:05.999999999"
	datetimeLayout = dateLayout + "T" + timeLayout
)

func appendInstant(text []byte, at time.Time, layout string) []byte {
	if layout == datetimeLayout {
		// This layout has a fast path, and differs only in its Z.
		text = at.AppendFormat(text, time.RFC3339Nano)
		return text[:len(text)-1]
	}
	return at.AppendFormat(text, layout)
}

// The histogram's calendar gives every month 32 days, so that a bin of any width
// is found by a division and still starts on a day, a month or a year.
const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
	month  = 32 * day
	year   = 12 * month

	// dayLevel is where day stands in calendarWidths.
	dayLevel = 8
)

var calendarWidths = [...]int64{
	1, 5, 15, minute, 5 * minute, 15 * minute, hour, 6 * hour, day, 8 * day, month, 3 * month,
	year, 5 * year, 10 * year, 50 * year, 100 * year, 1e3 * year, 1e4 * year, 1e6 * year, 1e8 * year, 1e11 * year,
}

func calendarLadder(from, to int) int64 { return calendarWidths[to] / calendarWidths[from] }

func calendarSecond(at time.Time) int64 {
	y, m, d := at.Date()
	second := at.Unix() - floorDiv(at.Unix(), day)*day
	// Clamped, for a timestamp whose unit was mistaken.
	const farthest = math.MaxInt64 / 4 / year
	return min(max(int64(y), -farthest), farthest)*year + int64(m-1)*month + int64(d-1)*day + second
}

// calendarTime takes a day that the month lacks to the start of the next month.
func calendarTime(second int64) time.Time {
	months := floorDiv(second, month)
	start := time.Date(0, time.Month(months+1), 1, 0, 0, 0, 0, time.UTC)
	at, next := start.Add(time.Duration(second-months*month)*time.Second), start.AddDate(0, 1, 0)
	if at.After(next) {
		return next
	}
	return at
}

// instants is the statistics of dates, datetimes or times of day, all in UTC.
type instants struct {
	earliest, latest time.Time
	histogram        histogram
}

func newInstants() *instants { return &instants{histogram: histogram{ladder: calendarLadder}} }

func (s *instants) add(at time.Time, rows int64) {
	s.reach(at, at)
	s.histogram.add(calendarSecond(at), 0, rows)
}

func (s *instants) reach(earliest, latest time.Time) {
	if !s.histogram.used || earliest.Before(s.earliest) {
		s.earliest = earliest
	}
	if !s.histogram.used || latest.After(s.latest) {
		s.latest = latest
	}
}

func (s *instants) merge(other *instants) {
	if other.histogram.used {
		s.reach(other.earliest, other.latest)
		s.histogram.merge(&other.histogram)
	}
}

func (s *instants) describe(summary *Summary, layout string) {
	if !s.histogram.used {
		return
	}
	summary.Min, summary.Max = &Value{Text: s.earliest.Format(layout)}, &Value{Text: s.latest.Format(layout)}
	narrowest := 0
	if layout == dateLayout {
		narrowest = dayLevel
	}
	summary.Histogram = s.histogram.bins(narrowest, func(bin int64, level int) Value {
		start := calendarTime(bin * calendarWidths[level])
		if layout == timeLayout && start.Unix() == day {
			return Value{Text: "24:00:00"}
		}
		return Value{Text: start.Format(layout)}
	})
}
