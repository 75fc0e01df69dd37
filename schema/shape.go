package schema

import "strings"

// Shape tells nested values from plain ones. A profile checks nothing of it, as
// such a column may be exported as any text, but drift reports a change of shape.
type Shape string

// The shapes. Object and Array are also type names.
const (
	Scalar Shape = ""
	Object Shape = "object"
	Array  Shape = "array"
)

// Shape returns the shape that the field's type name implies.
func (f Field) Shape() Shape {
	switch base := baseName(f.TypeName); base {
	case "object", "struct", "record", "row", "map", "nested":
		return Object
	case "array", "list":
		return Array
	default:
		if strings.HasSuffix(base, "]") {
			return Array
		}
		return Scalar
	}
}

// writtenType is the name under which the field's type is written down.
func (f Field) writtenType() string {
	if f.TypeName != "" && NormalizeType(f.TypeName) == f.Type {
		return f.TypeName
	}
	return f.Type.String()
}

// plainType is the field's type in schemascope's own words.
func (f Field) plainType() string {
	if shape := f.Shape(); shape != Scalar {
		return string(shape)
	}
	return f.Type.String()
}
