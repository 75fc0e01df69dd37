package xlsx

import (
	"math"
	"strconv"
	"time"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/kernels/classify"
	"github.com/schemascope/schemascope/readers/internal/cells"
)

// cell is a cell that holds something.
type cell struct {
	column int
	kind   cellKind
	// whole is an integer, 0 or 1 for a boolean, or the milliseconds of a date or time.
	whole    int64
	fraction float64
	text     []byte
}

type cellKind uint8

const (
	emptyCell cellKind = iota
	textCell
	integerCell
	floatCell
	booleanCell
	dateCell
	instantCell
	timeCell
)

func (c *cell) setText(text []byte) {
	if c.kind, c.text = textCell, text; len(classify.Trim(text)) == 0 {
		c.kind = emptyCell
	}
}

// setNumber makes a whole number an integer: a sheet has one type of number,
// and whether 3 is stored as "3" or "3.0" is up to the program that saved it.
func (c *cell) setNumber(number float64) {
	if c.kind, c.fraction = floatCell, number; number == math.Trunc(number) && math.Abs(number) < 1<<63 {
		c.kind, c.whole = integerCell, int64(number)
	}
}

func (c *cell) addTo(builder *cells.Builder) {
	switch c.kind {
	case textCell:
		builder.Bytes(c.column, batch.Cell, c.text)
	case integerCell:
		builder.Int(c.column, c.whole)
	case floatCell:
		builder.Float(c.column, c.fraction)
	case booleanCell:
		builder.Bool(c.column, c.whole != 0)
	case dateCell:
		builder.Date(c.column, int32(c.whole/dayMillis))
	case instantCell:
		builder.Timestamp(c.column, c.whole*1000)
	case timeCell:
		builder.Time(c.column, c.whole*int64(time.Millisecond))
	}
}

// spell returns the cell as a column's name.
func (c *cell) spell() string {
	switch moment := time.UnixMilli(c.whole).UTC(); c.kind {
	case integerCell:
		return strconv.FormatInt(c.whole, 10)
	case floatCell:
		return strconv.FormatFloat(c.fraction, 'g', -1, 64)
	case booleanCell:
		return strconv.FormatBool(c.whole != 0)
	case dateCell:
		return moment.Format(time.DateOnly)
	case instantCell:
		return moment.Format(time.DateTime)
	case timeCell:
		return moment.Format(time.TimeOnly)
	default:
		return string(c.text)
	}
}
