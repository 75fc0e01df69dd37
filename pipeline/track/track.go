package track

import (
	"errors"
	"io"
	"io/fs"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/schemascope/schemascope/pipeline"
)

// Change is one way in which a schema departs from the stored one.
type Change struct {
	Kind pipeline.Kind
	// Field is empty for a change to the whole table.
	Field string
	// Old and New are pyarrow's names of types, formats, or "false" and "true" for nullability.
	Old, New string
	// Message says how many rows it concerns and where, if rows were read.
	Message string
}

// Result is the outcome of tracking one name.
type Result struct {
	Name string
	// Stored is set if the schema was stored, and so not checked.
	Stored  bool
	Changes []Change
	// Notes say what was skipped or guessed, a sentence each.
	Notes []string
}

// Track stores a schema, with its metadata, if the name has none. Otherwise it
// compares the two and stores nothing. Types must be exactly the same; the order of
// fields, metadata and ceasing to be nullable are no change.
func (s *Store) Track(name string, current *arrow.Schema) (Result, error) {
	result := Result{Name: name}
	stored, err := s.Load(name)
	if errors.Is(err, fs.ErrNotExist) {
		result.Stored = true
		return result, s.Update(name, current)
	}
	if err != nil {
		return result, err
	}
	for _, field := range current.Fields() {
		if !stored.HasField(field.Name) {
			result.Changes = append(result.Changes, Change{Kind: pipeline.Added, Field: field.Name, New: typeName(field.Type)})
		}
	}
	for _, old := range stored.Fields() {
		twins, found := current.FieldsByName(old.Name)
		if !found {
			result.Changes = append(result.Changes, Change{Kind: pipeline.Removed, Field: old.Name, Old: typeName(old.Type)})
			continue
		}
		if now := twins[0].Type; !arrow.TypeEqual(old.Type, now) && typeName(old.Type) != typeName(now) {
			result.Changes = append(result.Changes, Change{Kind: pipeline.Type, Field: old.Name, Old: typeName(old.Type), New: typeName(now)})
		}
		if twins[0].Nullable && !old.Nullable {
			result.Changes = append(result.Changes, Change{Kind: pipeline.Nullability, Field: old.Name, Old: "false", New: "true"})
		}
	}
	return result, nil
}

// WriteJSON writes the changes by table and column. A table that is gone is "removed";
// other changes to a whole table have no place in the document.
func WriteJSON(w io.Writer, results []Result) error {
	var tables object
	for _, result := range results {
		if slices.ContainsFunc(result.Changes, func(c Change) bool { return c.Field == "" && c.Kind == pipeline.Removed }) {
			tables = append(tables, member{result.Name, pipeline.Removed})
		} else if columns := columnChanges(result.Changes); len(columns) > 0 {
			tables = append(tables, member{result.Name, columns})
		}
	}
	return tables.write(w)
}

var changeKeys = map[pipeline.Kind]string{pipeline.Type: "type", pipeline.Format: "format", pipeline.Nullability: "nullable"}

func columnChanges(changes []Change) object {
	var columns object
	details := map[string]*object{}
	for _, change := range changes {
		switch key, inPlace := changeKeys[change.Kind]; {
		case change.Field == "":
		case !inPlace:
			columns = append(columns, member{change.Field, change.Kind})
		default:
			if details[change.Field] == nil {
				details[change.Field] = &object{}
				columns = append(columns, member{change.Field, details[change.Field]})
			}
			*details[change.Field] = append(*details[change.Field], member{key, change.Old + " -> " + change.New})
		}
	}
	return columns
}
