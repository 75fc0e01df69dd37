package schema

// Type is the type of a field or a value. The zero value is Unknown.
type Type uint8

// The seven canonical types, which the standard report uses, and then the finer ones.
const (
	Unknown Type = iota
	String
	Integer
	Float
	Boolean
	Date
	Datetime

	Decimal
	Time
	JSON
	Null
)

var typeNames = [...]string{"unknown", "string", "integer", "float", "boolean", "date", "datetime", "decimal", "time", "json", "null"}

func (t Type) String() string { return typeNames[t] }

// MarshalText writes the type's name.
func (t Type) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// Canonical returns the one of the seven canonical types that holds t.
func (t Type) Canonical() Type {
	switch t {
	case Decimal:
		return Float
	case Time, JSON:
		return String
	case Null:
		return Unknown
	default:
		return t
	}
}
