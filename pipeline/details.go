package pipeline

import (
	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/kernels/details"
	"github.com/schemascope/schemascope/schema"
)

// Details is what Options.Details adds to a field. It holds cell values.
type Details struct {
	// Type is the finer type, one of ten.
	Type schema.Type
	// Format names the column's spelling, if its type has several.
	Format string
	details.Summary
	// Misfits lists the first values that do not fit the declared type.
	Misfits []Misfit
}

// Misfit is a value that does not fit its field's type.
type Misfit struct {
	Value string
	At    batch.Location
}
