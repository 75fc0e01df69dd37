package pipeline

import (
	"fmt"
	"maps"
	"slices"

	"github.com/schemascope/schemascope/kernels"
	"github.com/schemascope/schemascope/kernels/classify"
)

// placeholderNotes says why numbers or dates came out as text, where there is no
// schema to give that a finding.
func (o *Observation) placeholderNotes() (notes []string) {
	columns := map[string]int64{}
	for _, column := range o.Columns {
		placeholders, values := column.Tally.Split(func(class kernels.Class) bool { return class.Placeholder != "" })
		if len(values) > 0 && values.Mask().Has(classify.Canonical&^classify.Booleans) {
			for _, class := range placeholders {
				columns[class.Placeholder]++
			}
		}
	}
	for _, placeholder := range slices.Sorted(maps.Keys(columns)) {
		notes = append(notes, fmt.Sprintf("'%s' makes text of %s of numbers or dates (--null='%[1]s' takes it as null)",
			placeholder, counted(columns[placeholder], "column", "columns")))
	}
	return notes
}
