package pipeline

import (
	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/schema"
)

// Report is the result of a profile.
type Report struct {
	Entities []EntityReport
	// Detailed is set when the report may hold cell values.
	Detailed bool
}

// EntityReport is the profile of one table.
type EntityReport struct {
	Name     string
	Source   string
	Present  bool
	RowCount int64
	Fields   []FieldReport
	Findings []Finding
	// Notes say what was skipped or guessed, a sentence each.
	Notes []string
	// Path is the file that holds the table, if it is one file.
	Path string
}

// FieldReport is the profile of one column. The counts of an absent one are zero.
type FieldReport struct {
	Name string
	// DeclaredType and InferredType are canonical.
	DeclaredType schema.Type
	// Column is the name of the column that matched, if Present.
	Column              string
	Present             bool
	RowCount            int64
	NullCount           int64
	DistinctCount       int64
	DistinctApproximate bool
	InferredType        schema.Type
	TypeOK              bool
	// Details is set for a column that is present, under Options.Details.
	Details *Details
}

// Finding is one way in which a table departs from its schema.
type Finding struct {
	Kind Kind
	// Field is empty for a finding about the whole table.
	Field string
	Count int64
	// First is where it first occurs, if it has a place.
	First batch.Location
	// Message holds no cell value, apart from well-known placeholders.
	Message string
}

// Kind is a kind of finding.
type Kind string

// The kinds of finding.
const (
	Removed     Kind = "removed"
	Added       Kind = "added"
	Type        Kind = "type"
	Format      Kind = "format"
	Nullability Kind = "nullability"
	Key         Kind = "key"
	Malformed   Kind = "malformed"
	Empty       Kind = "empty"
)

// Kinds lists every kind of finding.
func Kinds() []Kind {
	return []Kind{Removed, Added, Type, Format, Nullability, Key, Malformed, Empty}
}
