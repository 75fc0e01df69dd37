package details

import (
	"math"
)

const minusInfinity, plusInfinity = "-Infinity", "Infinity"

// numbers is the statistics of numbers. NaN is left out of them all.
type numbers struct {
	// rows counts the finite numbers.
	rows                        int64
	least, greatest             decimal
	minusInfinite, plusInfinite bool
	wholeDigits, scale          int
	sum                         sum
	histogram                   histogram
}

// decimalLadder has the widths 1, 5, 10, 50 and so on: level 0 is 1, and level -2 is 0.1.
func decimalLadder(from, to int) int64 {
	decades := to>>1 - from>>1
	if decades > leadDigits {
		return math.MaxInt64
	}
	switch to&1 - from&1 {
	case 1:
		return powersOfTen[decades] * 5
	case -1:
		return powersOfTen[decades] / 5
	}
	return powersOfTen[decades]
}

func newNumbers() *numbers { return &numbers{histogram: histogram{ladder: decimalLadder}} }

func (n *numbers) add(number *decimal, rows int64) {
	n.reach(number, number)
	n.rows += rows
	n.wholeDigits, n.scale = max(n.wholeDigits, number.magnitude), max(n.scale, number.scale)
	n.sum.add(number, rows)
	level := 2 * (number.magnitude - leadDigits)
	if number.lead == 0 {
		level = math.MinInt32 / 2 // Zero starts a bin of any width.
	}
	n.histogram.add(number.lead, level, rows)
}

func (n *numbers) reach(least, greatest *decimal) {
	if n.rows == 0 || least.less(&n.least) {
		n.least = *least
	}
	if n.rows == 0 || n.greatest.less(greatest) {
		n.greatest = *greatest
	}
}

func (n *numbers) merge(other *numbers) {
	if other.rows > 0 {
		n.reach(&other.least, &other.greatest)
	}
	n.rows += other.rows
	n.minusInfinite, n.plusInfinite = n.minusInfinite || other.minusInfinite, n.plusInfinite || other.plusInfinite
	n.wholeDigits, n.scale = max(n.wholeDigits, other.wholeDigits), max(n.scale, other.scale)
	n.sum.merge(&other.sum)
	n.histogram.merge(&other.histogram)
}

func (n *numbers) describe(summary *Summary) {
	var ends []Value
	if n.minusInfinite {
		ends = append(ends, Value{Text: minusInfinity})
	}
	if n.rows > 0 {
		ends = append(ends, n.least.value(), n.greatest.value())
		summary.Digits = &Digits{Precision: max(n.wholeDigits+n.scale, 1), Scale: n.scale}
		summary.Histogram = n.histogram.bins(-2*n.scale, func(bin int64, level int) Value {
			start := scaledDecimal(bin*decimalLadder(level&^1, level), -(level >> 1))
			return start.value()
		})
		if !n.minusInfinite && !n.plusInfinite {
			summary.Mean = n.sum.mean(n.rows)
		}
	}
	if n.plusInfinite {
		ends = append(ends, Value{Text: plusInfinity})
	}
	if len(ends) > 0 {
		summary.Min, summary.Max = &ends[0], &ends[len(ends)-1]
	}
}
