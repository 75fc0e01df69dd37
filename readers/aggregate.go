package readers

import (
	"context"

	"github.com/schemascope/schemascope/batch"
)

// Aggregable is a Table that its database should count, so that the rows stay
// where they are. A source returns one only where Options.Pushdown calls for it.
type Aggregable interface {
	Table
	// Aggregate lends work an Aggregator. Where the engine has transactions, all
	// its queries see the same rows. Declared is as in Request.
	Aggregate(ctx context.Context, declared []string, work func(Aggregator) error) error
}

// Aggregator has a database count a table. It knows no type rule: the values that
// it emits go through the same kernels as streamed rows. Columns are given by
// their index in Columns, and each batch is a partial one of a single column.
type Aggregator interface {
	Columns() []batch.Column
	// Totals counts the table's rows, and sums up the columns asked for.
	Totals(ctx context.Context, asks []Ask) (rows int64, totals []Totals, err error)
	// Values emits each value of a column, weighted by its rows, and returns the
	// number of nulls. Given some tokens, it may leave out values that hold none.
	Values(ctx context.Context, column int, tokens []string, emit Emit) (nulls int64, err error)
	// Tuples counts the rows in which none of some columns is null, and how many of
	// those differ.
	Tuples(ctx context.Context, columns []int) (rows, distinct int64, err error)
}

// Ask says what to find out about a column.
type Ask struct {
	Column int
	// Distinct asks for the number of distinct values, and Estimate allows a guess.
	Distinct, Estimate bool
	// Tokens is text to look for in a text column.
	Tokens []string
}

// Totals sums up a column.
type Totals struct {
	Values, Nulls int64
	Distinct      int64
	Estimated     bool
	// MayHoldTokens is false if no value holds any of the tokens asked about.
	MayHoldTokens bool
	// Witnesses emits a few different values, one to a batch, with no weights.
	Witnesses func(Emit) error
	Coverage  Coverage
}

// Coverage is what a column's witnesses show of its other values.
type Coverage uint8

const (
	// Sampled witnesses show nothing of the others, as in a text column.
	Sampled Coverage = iota
	// Bounding witnesses fit no type that another value does not, as with the least
	// and the greatest of some integers.
	Bounding
	// Uniform witnesses fit just the types that every value fits, as with dates.
	Uniform
)
