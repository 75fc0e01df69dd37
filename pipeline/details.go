package pipeline

import (
	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/kernels/classify"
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

// summarize frees what each column gathered, so that it does not outlive its table's scan.
func (o *Observation) summarize() {
	for _, column := range o.Columns {
		if column.gathered != nil {
			column.statistics, column.gathered = column.gathered.Summarize(column.Reading.Spelling), nil
		}
	}
}

func (c *ObservedColumn) details(misfits []Misfit) *Details {
	if len(c.Tally) == 0 {
		return &Details{Type: schema.Null}
	}
	spelling := c.Reading.Spelling
	result := &Details{Type: schema.FinerType(spelling, c.Tally.Mask()), Summary: c.statistics}
	if spelling.Mask().Has(classify.Spellings &^ (classify.Booleans | classify.JSONs)) {
		result.Format = spelling.Format()
	}
	for _, misfit := range misfits {
		result.Misfits = append(result.Misfits, Misfit{batch.Decode(misfit.Value), misfit.At})
	}
	return result
}
