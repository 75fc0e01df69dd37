package kernels

import (
	"context"

	"github.com/schemascope/schemascope/kernels/details"
	"github.com/schemascope/schemascope/kernels/distinct"
)

// Result is what all workers found in one column.
type Result struct {
	Tally Tally
	// FirstNull holds the first null that a batch of the column had, if any did.
	FirstNull []Example
	Distinct  distinct.Result
	// Weighted is set if some values came with weights in place of their rows.
	Weighted bool
	// Details is set under Config.Details.
	Details *details.Column
}

// Finish merges the workers' states of each column, on so many goroutines, and
// frees them.
func Finish(ctx context.Context, columns [][]*Column, threads int) ([]Result, error) {
	results, sets := make([]Result, len(columns)), make([][]*distinct.Set, len(columns))
	for i, states := range columns {
		result := &results[i]
		for _, state := range states {
			sets[i] = append(sets[i], state.countingSet())
			result.Weighted = result.Weighted || state.weighted
			result.FirstNull = earliest(append(result.FirstNull, state.classes[nullClass].Examples...), 1)
			for _, class := range state.classes[nullClass+1:] {
				if class.Count > 0 {
					result.Tally = result.Tally.with(class)
				}
			}
		}
	}
	counted, err := distinct.Count(ctx, sets, threads)
	if err != nil {
		return nil, err
	}
	for i, merged := range mergeDetails(columns) {
		results[i].Details = merged
		results[i].Distinct = counted[i]
		results[i].Distinct.Count = min(counted[i].Count, results[i].Tally.Count())
	}
	return results, nil
}

// Release frees a column that will not be finished.
func (c *Column) Release() {
	c.set.Release()
	c.countingSet().Release()
}

func (c *Column) countingSet() *distinct.Set {
	if c.spelled != nil {
		return c.spelled.Joined.set
	}
	return c.set
}
