package drift

import (
	"context"

	"github.com/schemascope/schemascope/pipeline"
	"github.com/schemascope/schemascope/pipeline/infer"
	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/schema"
)

// Origin says what a reference was made from.
type Origin uint8

// The origins.
const (
	FromSchema Origin = iota
	FromRows
	FromCatalog
)

// Reference is what one table is compared with.
type Reference struct {
	Entity schema.Entity
	Origin Origin
	// Observation, if there is one, supplies values by which to find renames.
	Observation *pipeline.Observation
}

// Pair is a table and its reference.
type Pair struct {
	Reference Reference
	Table     readers.Table
}

// Outcome is how a pair compares, or why that is not known.
type Outcome struct {
	Comparison
	Err error
}

// ComparePairs compares tables side by side, by their rows. A database table whose
// reference came from a catalog is compared by its own catalog. One table's failure
// does not stop the others.
func ComparePairs(ctx context.Context, pairs []Pair, options pipeline.Options) ([]Outcome, error) {
	options.AsLoader, options.Distinct = true, pipeline.DistinctNone
	for _, pair := range pairs {
		if pair.Reference.Observation != nil {
			options.Distinct = pipeline.DistinctSampled
		}
	}
	outcomes := make([]Outcome, len(pairs))
	var jobs []pipeline.Job
	var scanned []int
	for i, pair := range pairs {
		if !pair.byCatalog() {
			jobs = append(jobs, pipeline.Job{
				Table: pair.Table, Entity: &pairs[i].Reference.Entity, AllColumns: true, DistinctIfAdded: true,
				OnError: func(err error) { outcomes[i].Err = err },
			})
			scanned = append(scanned, i)
			continue
		}
		declared, err := infer.Tables(ctx, []readers.Table{pair.Table}, options)
		if outcomes[i].Err = err; err == nil {
			outcomes[i].Comparison = compareDeclared(pair.Reference, declared[0], options)
		}
	}
	observations, err := pipeline.Observe(ctx, jobs, options)
	for j, o := range observations {
		if i := scanned[j]; o != nil {
			outcomes[i].Comparison = compareRows(pairs[i].Reference, o, options)
		}
	}
	return outcomes, err
}

func (p Pair) byCatalog() bool {
	_, cataloged := p.Table.(readers.Cataloged)
	_, declared := p.Table.(declaredTable)
	return declared || cataloged && p.Reference.Origin == FromCatalog
}
