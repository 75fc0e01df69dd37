package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
)

// The metadata keys that carry what Arrow's types do not.
const (
	arrowNameKey       = "name"
	arrowFormatKey     = "schemascope.format"
	arrowNullValuesKey = "schemascope.null_values"
	arrowTypeKey       = "schemascope.type"
)

// FromArrow returns the entity that an Arrow schema describes. It is called name
// unless the schema's metadata has a "name". A struct's members are dotted fields.
func FromArrow(name string, s *arrow.Schema) (Entity, error) {
	entity := Entity{Name: cmp.Or(metadataValue(s.Metadata(), arrowNameKey), name)}
	for _, in := range s.Fields() {
		if err := entity.addArrowField(in, s); err != nil {
			return Entity{}, err
		}
	}
	return entity, nil
}

func (e *Entity) addArrowField(in arrow.Field, s *arrow.Schema) error {
	field := Field{Name: in.Name, Nullable: in.Nullable, Format: metadataValue(in.Metadata, arrowFormatKey)}
	field.setType(cmp.Or(metadataValue(in.Metadata, arrowTypeKey), typeNameOfArrow(in.Type)))
	if list, ok := in.Metadata.GetValue(arrowNullValuesKey); ok && json.Unmarshal([]byte(list), &field.NullValues) != nil {
		return errorf("field %s: %s is no JSON list of text", quote(in.Name), arrowNullValuesKey)
	}
	e.Fields = append(e.Fields, field)
	if object, ok := in.Type.(*arrow.StructType); ok {
		for _, member := range object.Fields() {
			member.Name, member.Nullable = in.Name+"."+member.Name, member.Nullable || in.Nullable
			// A real column keeps its name from a member that would share it.
			if s.HasField(member.Name) {
				continue
			}
			if err := e.addArrowField(member, s); err != nil {
				return err
			}
		}
	}
	return nil
}

func metadataValue(metadata arrow.Metadata, key string) string {
	value, _ := metadata.GetValue(key)
	return value
}

func typeNameOfArrow(t arrow.DataType) string {
	switch t := t.(type) {
	case *arrow.NullType:
		// Arrow gives this type to a column whose values were not seen.
		return Unknown.String()
	case *arrow.DictionaryType:
		return typeNameOfArrow(t.ValueType)
	case *arrow.RunEndEncodedType:
		return typeNameOfArrow(t.Encoded())
	case arrow.ExtensionType:
		return typeNameOfArrow(t.StorageType())
	case *arrow.StructType, *arrow.MapType:
		return string(Object)
	case arrow.ListLikeType:
		return string(Array)
	}
	return cmp.Or(NormalizeType(t.Name()), String).String()
}

// Arrow returns the entity as an Arrow schema, with its name, formats and null
// values as metadata. An object or an array is a string that holds its JSON.
func (e Entity) Arrow() *arrow.Schema {
	fields := make([]arrow.Field, len(e.Fields))
	for i, field := range e.Fields {
		metadata := map[string]string{}
		if field.Format != "" {
			metadata[arrowFormatKey] = field.Format
		}
		if len(field.NullValues) > 0 {
			// Text always marshals.
			list, _ := json.Marshal(field.NullValues)
			metadata[arrowNullValuesKey] = string(list)
		}
		if field.Shape() != Scalar || field.Type == JSON {
			metadata[arrowTypeKey] = field.plainType()
		}
		fields[i] = arrow.Field{Name: field.Name, Type: field.ArrowType(), Nullable: field.Nullable, Metadata: arrow.MetadataFrom(metadata)}
	}
	metadata := arrow.NewMetadata([]string{arrowNameKey}, []string{e.Name})
	return arrow.NewSchema(fields, &metadata)
}

// ArrowType returns the Arrow type that a loader would give the field.
func (f Field) ArrowType() arrow.DataType {
	switch f.Type {
	case Boolean:
		return arrow.FixedWidthTypes.Boolean
	case Integer:
		return arrow.PrimitiveTypes.Int64
	case Float:
		return arrow.PrimitiveTypes.Float64
	case Decimal:
		return arrowDecimal(f.TypeName)
	case Date:
		return arrow.FixedWidthTypes.Date32
	case Datetime:
		return &arrow.TimestampType{Unit: arrow.Microsecond}
	case Time:
		return arrow.FixedWidthTypes.Time64us
	case String, JSON:
		return arrow.BinaryTypes.String
	default:
		return arrow.Null
	}
}

var decimalParameters = regexp.MustCompile(`\(\s*(\d\d?)\s*(?:,\s*(\d\d?)\s*)?\)`)

// arrowDecimal keeps the precision and scale of a name such as NUMERIC(10, 2).
func arrowDecimal(name string) arrow.DataType {
	var precision, scale int32
	if match := decimalParameters.FindStringSubmatch(name); match != nil {
		_, _ = fmt.Sscanf(match[1]+" "+match[2], "%d %d", &precision, &scale) // The scale may be missing.
	}
	if precision < 1 || precision > decimal128.MaxPrecision {
		return &arrow.Decimal256Type{Precision: 76, Scale: 38}
	}
	return &arrow.Decimal128Type{Precision: precision, Scale: scale}
}

func decodeArrow(content []byte, name string) (*Schema, error) {
	s, err := unmarshalArrow(content)
	if err != nil {
		return nil, fmt.Errorf("invalid Arrow schema: %w", err)
	}
	entity, err := FromArrow(name, s)
	return &Schema{Entities: []Entity{entity}}, err
}
