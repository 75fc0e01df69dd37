package details

// Summary is the statistics of a column's non-null values. What does not apply
// to its type is nil.
type Summary struct {
	// Min and Max order numbers and instants by value, and text by its bytes.
	Min, Max *Value
	Mean     *float64
	Digits   *Digits
	Lengths  *Lengths
	// Top lists the most frequent values, the commonest first.
	Top []Count
	// TopApproximate is set when there were too many different values to count
	// each. Top then lists only those that stand out, with estimated counts.
	TopApproximate bool
	Histogram      []Bin
}

// Value is a value as it is shown. An instant is in ISO 8601, and in UTC if it had a zone.
type Value struct {
	Text string
	// Number is set when Text is a JSON number. It may have any number of digits.
	Number bool
}

// Digits is the smallest SQL DECIMAL that holds every number as it was written.
type Digits struct{ Precision, Scale int }

// Lengths is the range of the lengths of text, in characters.
type Lengths struct{ Min, Max int }

// Count is a value and the number of rows that hold it.
type Count struct {
	Value string
	Rows  int64
}

// Bin counts the values from From up to, and not including, To.
type Bin struct {
	From, To Value
	Rows     int64
}
