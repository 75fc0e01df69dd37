package drift

import (
	"fmt"
	"slices"
	"strings"

	"github.com/schemascope/schemascope/pipeline"
	"github.com/schemascope/schemascope/schema"
)

// Change is one way in which a table departs from its baseline.
type Change struct {
	Kind pipeline.Kind
	// Table is set where the things compared have several.
	Table string
	// Field is empty for a change to the whole table.
	Field string
	// Old and New are types, or formats for a format change. They are empty for the
	// side that lacks the field, and for the other kinds.
	Old, New string
	// Current is the field as it now is, unless it was removed.
	Current schema.Field
	// Message says how many rows it concerns and where, if rows were read. It holds no cell value.
	Message string
}

// Rename is a removed and an added field that may be one.
type Rename struct {
	Table, Old, New string
	// NameSimilarity is from 0 to 1, as Python's difflib measures it.
	NameSimilarity float64
	// ValueOverlap is the share of their distinct values that both have. It is nil
	// unless both sides are data.
	ValueOverlap *float64
}

// Comparison is how one thing departs from another.
type Comparison struct {
	// Changes lists, for each table, the added fields and then the baseline's in order.
	Changes []Change
	Renames []Rename
	// Notes say what was skipped or guessed, a sentence each.
	Notes []string
}

// Has reports whether there is a change of a kind for which wanted is true.
func (c Comparison) Has(wanted func(pipeline.Kind) bool) bool {
	return slices.ContainsFunc(c.Changes, func(change Change) bool { return wanted(change.Kind) })
}

// Difference is the result of Diff. Old and New name the two sides, without credentials.
type Difference struct {
	Old, New string
	// OldNotes are the notes on the old side.
	OldNotes []string
	Comparison
}

// Report is the result of Check.
type Report struct {
	Baseline string
	// Notes are those on the baseline.
	Notes []string
	Files []File
}

// File is one file's part of a Report.
type File struct {
	Name string
	// Err says why the file could not be compared.
	Err error
	Comparison
}

func (r *Report) count(counts func(File) bool) int {
	n := 0
	for _, file := range r.Files {
		if counts(file) {
			n++
		}
	}
	return n
}

func drifted(file File) bool { return len(file.Changes) > 0 }

func unreadable(file File) bool { return file.Err != nil }

// Err returns the error of the first file that could not be read, if there is one.
func (r *Report) Err() error {
	first := slices.IndexFunc(r.Files, unreadable)
	if first < 0 {
		return nil
	}
	name, err := r.Files[first].Name, r.Files[first].Err
	if !strings.Contains(err.Error(), name) {
		err = fmt.Errorf("%s: %w", name, err)
	}
	if others := r.count(unreadable) - 1; others > 0 {
		err = fmt.Errorf("%w (and %d more)", err, others)
	}
	return err
}
