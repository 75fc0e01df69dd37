// Package drift compares data or a schema with a baseline.
//
// A data baseline is first described by package infer. The comparison is then the
// profile's own, pipeline.Compare, whose findings are worded as changes.
package drift

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/schemascope/schemascope/pipeline"
	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/schema"
)

// Options says how inputs are opened and scanned.
type Options struct {
	Read readers.Options
	// Scan's AsLoader and Distinct are chosen by the comparison.
	Scan pipeline.Options
	// SchemaFormat, if not empty, says that the baseline is a schema in this format.
	SchemaFormat schema.Format
}

// filesAtOnce bounds the open files and the observations held, however many files there are.
const filesAtOnce = 128

// Check compares each file with a baseline, which is data or a schema. A path is a
// file, a directory, a glob or a URL. With no baseline, the first file is it. A file
// that cannot be read has an error in the report, and does not stop the others.
func Check(ctx context.Context, baseline string, paths []string, options Options) (*Report, error) {
	// Pipes are closed with the context.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var inputs []string
	for _, path := range paths {
		expanded, err := readers.Expand(path)
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, expanded...)
	}
	if baseline == "" && len(inputs) > 0 {
		baseline, inputs = inputs[0], inputs[1:]
	}
	base, err := loadBaseline(ctx, baseline, options)
	if err != nil {
		return nil, err
	}
	if inputs = withoutRepeats(inputs, baseline); len(inputs) == 0 {
		return nil, errors.New("there is no file to compare with the baseline " + displayName(baseline))
	}
	report := &Report{Baseline: displayName(baseline), Notes: base.notes}
	for some := range slices.Chunk(inputs, filesAtOnce) {
		files, err := base.compare(ctx, some, options)
		if err != nil {
			return nil, err
		}
		report.Files = append(report.Files, files...)
	}
	return report, nil
}

// Diff compares two things, each data or a schema. A directory is a set of tables.
func Diff(ctx context.Context, before, after string, options Options) (*Difference, error) {
	if before == readers.Stdin && after == readers.Stdin {
		return nil, errors.New("standard input can only be one of the two sides")
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	base, err := loadBaseline(ctx, before, options)
	if err != nil {
		return nil, err
	}
	files, err := base.compare(ctx, []string{after}, options)
	if err != nil {
		return nil, err
	}
	if files[0].Err != nil {
		return nil, files[0].Err
	}
	return &Difference{Old: displayName(before), New: files[0].Name, OldNotes: base.notes, Comparison: files[0].Comparison}, nil
}

// compare opens some inputs and scans all their tables side by side.
func (b *baseline) compare(ctx context.Context, inputs []string, options Options) ([]File, error) {
	files, pairings, sources := make([]File, len(inputs)), make([]pairing, len(inputs)), make([]readers.Source, len(inputs))
	defer func() {
		for _, source := range sources {
			if source != nil {
				_ = source.Close() // Nothing was written.
			}
		}
	}()
	var opening errgroup.Group
	opening.SetLimit(8)
	for i, input := range inputs {
		files[i].Name = displayName(input)
		opening.Go(func() error {
			source, err := open(ctx, input, "", options.Read)
			if err == nil {
				sources[i] = source
				pairings[i], err = b.pair(ctx, source, options.Scan.Tables)
			}
			if files[i].Err = err; err != nil {
				pairings[i] = pairing{}
			}
			return ctx.Err()
		})
	}
	if err := opening.Wait(); err != nil {
		return nil, err
	}
	var pairs []Pair
	for _, p := range pairings {
		pairs = append(pairs, p.pairs...)
	}
	outcomes, err := ComparePairs(ctx, pairs, options.Scan)
	if err != nil {
		return nil, err
	}
	for i, p := range pairings {
		if files[i].Err == nil {
			files[i].Comparison, files[i].Err = b.join(p, outcomes[:len(p.pairs)])
		}
		outcomes = outcomes[len(p.pairs):]
	}
	return files, nil
}
