package pipeline

import (
	"github.com/schemascope/schemascope/kernels"
	"github.com/schemascope/schemascope/kernels/classify"
	"github.com/schemascope/schemascope/schema"
)

// verdict is how a column's values fit a field's type and format.
type verdict struct {
	// kind is Type or Format if there are misfits.
	kind    Kind
	misfits kernels.Tally
	// spelling is the one in which the values fit the type, or String.
	spelling classify.Spelling
}

func judge(field schema.Field, column *ObservedColumn, options Options) verdict {
	fits := verdict{spelling: classify.String}
	if field.Type == schema.Null {
		return verdict{Type, column.Tally, classify.String}
	}
	allowed, shared := options.spellingsOf(field.Type), column.Tally.Mask()
	if allowed == 0 || len(column.Tally) == 0 {
		return fits
	}
	read := column.Reading.Spelling.Mask()
	switch {
	case field.Type == schema.Time || field.Type == schema.JSON:
		read = shared & allowed
	case field.Type == schema.Datetime && options.AsLoader && read.Has(classify.Dates):
		allowed = classify.Dates
	case read.Has(classify.Booleans) && field.Type != schema.Boolean:
		read = shared & allowed // 0 and 1 are numbers too
	case read.Has(classify.Integers) && allowed.Has(classify.Floats):
		allowed |= classify.Integers
	}
	if !read.Has(allowed) {
		// A spelling that fits every value has lost to another reading of them.
		return verdict{Type, column.Tally.Misfits(allowed &^ shared), classify.String}
	}
	fits.spelling = read.First()
	if format, declared := classify.ParseFormat(field.Format); declared && field.Type != schema.JSON {
		if !shared.Has(format & allowed) {
			fits.kind, fits.misfits = Format, column.Tally.Misfits(format&allowed&options.spellingsOf(field.Type))
		}
	}
	return fits
}
