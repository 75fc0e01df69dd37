// Package batch is where readers and kernels meet: some rows of a table as
// Arrow arrays, with where they came from and what was wrong with them.
package batch

import "github.com/apache/arrow-go/v18/arrow"

// Batch is a run of rows. It and all that it points to belong to the reader
// again as soon as the function that received it returns.
type Batch struct {
	// Layout lists the columns held. A table's other columns are null in these
	// rows, unless Partial is set.
	Layout *Layout
	// Rows is the length of every array.
	Rows int
	// Array returns the values of Layout.Columns[i]. An array lasts until the next
	// call, so a reader can build each in one buffer that stays in cache.
	Array func(i int) arrow.Array

	// Start is the position of the first row.
	Start Position
	// Offset gives a row's Position.Offset. Nil means Start.Offset plus the row.
	Offset func(row int) int64
	// Faults lists the malformed rows, in order.
	Faults []Fault

	// Partial marks a batch that adds no rows and says nothing of the columns it
	// lacks. A columnar reader sends a column at a time this way, and counts the
	// rows with a partial batch's Counted.
	Partial bool
	// Counted is how many rows a partial batch adds to the table.
	Counted int64
	// PartColumns, on a batch without rows, lists every column of the part whose
	// first row is at Start. Partial batches cannot show what their part lacks.
	PartColumns []Column
	// Weights, only on a partial batch, says how many rows each value stands for.
	Weights []int64

	// Origin is set if the values can be read again from their file.
	Origin Origin

	// Bytes is how much of the input this batch used up, for progress.
	Bytes int64
}

// Position returns where a row of the batch came from.
func (b *Batch) Position(row int) Position {
	position := b.Start
	if b.Offset != nil {
		position.Offset = b.Offset(row)
	} else {
		position.Offset += int64(row)
	}
	return position
}

// Layout is the columns of a batch. It never changes once sent; reuse one for
// as long as it holds, since work is planned once for each.
//
// A column of mixed types is listed once per type under one name, side by
// side, and each row is non-null in at most one of those arrays.
type Layout struct {
	Columns []Column
}

// Column describes one array of a batch.
type Column struct {
	Name string
	// Content says how to read an array of strings or bytes. Other arrays speak
	// for themselves through their Arrow type.
	Content Content
	// Parent names the object or struct column that a dotted column came from.
	Parent string
	// Unnamed marks a column without a header, which is ignored if it holds nothing.
	Unnamed bool
}

// Content is what the bytes of a string or binary array stand for.
type Content uint8

const (
	// Text is classified by what it spells. Only NULL is null.
	Text Content = iota
	// Cell is Text from a source without NULL, so that a blank cell is null.
	Cell
	// Quoted is Text that is never a number or a boolean, as in JSON.
	Quoted
	// Number is a number in plain or exponent notation, distinct by value.
	Number
	// Decimal is a Number from a decimal column. It may be NaN or [-]Infinity.
	Decimal
	// Opaque is a string whatever it spells, and never equal to any Text:
	// binary data, a UUID, an interval.
	Opaque
	// Object is a JSON object or a struct, in one spelling per value.
	Object
	// List is a JSON array or a list, in one spelling per value.
	List
	// JSON is any value of a JSON column.
	JSON
)

// Fault is a malformed row.
type Fault struct {
	Row  int
	Kind FaultKind
}

// FaultKind says what is wrong with a row.
type FaultKind uint8

// The ways in which a row can be malformed.
const (
	ShortRow FaultKind = iota
	LongRow
	TextAfterQuote
	// FaultKinds is the number of kinds.
	FaultKinds
)
