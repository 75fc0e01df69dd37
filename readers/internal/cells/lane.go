package cells

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/schemascope/schemascope/batch"
)

type kind uint8

const (
	boolean kind = iota
	integer
	float
	date
	timestampMicros
	timestampNanos
	timeOfDay
	// firstText is followed by one kind for each batch.Content.
	firstText
	kinds = firstText + kind(batch.JSON) + 1
)

var fixedTypes = [firstText]arrow.DataType{
	boolean:         arrow.FixedWidthTypes.Boolean,
	integer:         arrow.PrimitiveTypes.Int64,
	float:           arrow.PrimitiveTypes.Float64,
	date:            arrow.FixedWidthTypes.Date32,
	timestampMicros: &arrow.TimestampType{Unit: arrow.Microsecond},
	timestampNanos:  &arrow.TimestampType{Unit: arrow.Nanosecond},
	timeOfDay:       arrow.FixedWidthTypes.Time64ns,
}

func (k kind) content() batch.Content {
	if k < firstText {
		return batch.Text
	}
	return batch.Content(k - firstText)
}

// lane holds the values of one kind in one column. Null slots keep stale values.
type lane struct {
	kind     kind
	words    []int64
	views    []batch.View
	validity [maxRows / 8]byte
}

func newLane(of kind, rows, column int) *lane {
	// Large allocations start on a page, which would put a row's cells in one cache set.
	stagger := column % 32 * 8 * min(1, rows/1024)
	l := &lane{kind: of}
	if of < firstText {
		l.words = make([]int64, stagger+rows)[stagger:]
	} else {
		l.views = make([]batch.View, stagger+rows)[stagger:]
	}
	return l
}

func (l *lane) array(rows int, text []byte, views *batch.ViewArray) arrow.Array {
	nulls := rows - bitutil.CountSetBits(l.validity[:], 0, rows)
	if l.kind >= firstText {
		return views.Of(l.views[:rows], text, l.validity[:], nulls)
	}
	buffers := []*memory.Buffer{memory.NewBufferBytes(l.validity[:]), memory.NewBufferBytes(batch.Cast[byte](l.words))}
	return array.MakeFromData(array.NewData(fixedTypes[l.kind], rows, buffers, nil, nulls, 0))
}
