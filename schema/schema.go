// Package schema is the model of what tables should look like, and the formats
// in which it is written down.
//
// JSON, YAML and XML are first parsed into one tree (node), so that each dialect
// is decoded once whatever its syntax.
package schema

import "fmt"

// Schema describes one or more tables.
type Schema struct {
	Name     string
	Version  string
	Entities []Entity
	// Scope is what a scope file says besides its tables.
	Scope Scope
}

// Scope describes the connection of a scope file.
type Scope struct {
	Connection string
	Streams    []string
	// FilePrefix and Extension name the file whose sheets the entities are. Both
	// are empty for a database.
	FilePrefix, Extension string
}

// Entity describes a table.
type Entity struct {
	Name string
	// Source names the file or table to read, if that is not Name.
	Source string
	// Namespace is the database schema that holds the table, if it has its own.
	Namespace   string
	Description string
	// NoHeader says that the table has no header row, so fields match by position.
	NoHeader bool
	// NullsUnstated is set by a format that cannot say whether a field is nullable.
	NullsUnstated bool
	// Path, if known, leads to the table from a folder: data/users.csv in a data
	// package, or sales/Sheet1 for a scope file's workbook.
	Path   string
	Fields []Field
	// Notes say what in the schema file was not understood, a sentence each.
	Notes []string
}

// StoreName returns the name of the file or table that holds the entity.
func (e Entity) StoreName() string {
	if e.Source != "" {
		return e.Source
	}
	return e.Name
}

// Field describes a column.
type Field struct {
	Name string
	Type Type
	// TypeName is the type as it was written, if it was. With an Unknown Type, it
	// is a name that was not recognised.
	TypeName    string
	Nullable    bool
	PrimaryKey  bool
	Unique      bool
	Description string
	// Format is "iso" or the name of another spelling. Empty accepts any.
	Format string
	// NullValues lists text that stands for null in this column.
	NullValues []string
}

// Error is a fault in a schema, as opposed to one in the data.
type Error struct{ Err error }

func (e *Error) Error() string { return e.Err.Error() }

func (e *Error) Unwrap() error { return e.Err }

func errorf(format string, args ...any) error { return &Error{Err: fmt.Errorf(format, args...)} }
