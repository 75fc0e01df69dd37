// Package flat turns Arrow arrays of any type into the flat arrays of a batch.
//
// A struct gives an object column and a dotted column for each field. A list or
// a map is one value, spelt as JSON. A union gives one array for each of its
// types, and other wrappers give what they wrap.
package flat

import (
	"fmt"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/extensions"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/readers"
)

// Lane is one array of a batch, and the way to get it from a field's array.
type Lane struct {
	batch.Column
	// Field is the index of the top-level field that it comes from.
	Field   int
	convert conversion
}

type conversion func(*Converter, arrow.Array) arrow.Array

// Lanes returns the lanes of a table's fields, and its columns.
func Lanes(fields []arrow.Field) (lanes []Lane, columns []batch.Column, err error) {
	for i, field := range fields {
		if tooDeep(field.Type, readers.MaxDepth) {
			return nil, nil, fmt.Errorf("column '%s': %w", field.Name, readers.ErrTooDeep)
		}
		for _, lane := range lanesOf(batch.Column{Name: field.Name}, field.Type, &columns) {
			lane.Field = i
			lanes = append(lanes, lane)
		}
	}
	if len(columns) > readers.MaxColumns {
		return nil, nil, readers.ErrTooManyColumns
	}
	named := make(map[string]bool, len(columns))
	for _, column := range columns {
		if named[column.Name] {
			return nil, nil, fmt.Errorf("two columns are named '%s'", column.Name)
		}
		named[column.Name] = true
	}
	return lanes, columns, nil
}

func tooDeep(of arrow.DataType, allowed int) bool {
	nested, isNested := of.(arrow.NestedType)
	return isNested && (allowed == 0 ||
		slices.ContainsFunc(nested.Fields(), func(field arrow.Field) bool { return tooDeep(field.Type, allowed-1) }))
}

// lanesOf returns the lanes of a column and of the dotted columns under it, and
// adds all those columns to a list.
func lanesOf(column batch.Column, of arrow.DataType, listed *[]batch.Column) []Lane {
	leaf := func(content batch.Content, convert conversion) []Lane {
		column.Content = content
		*listed = append(*listed, column)
		return []Lane{{Column: column, convert: convert}}
	}
	switch of := of.(type) {
	case *arrow.StructType:
		lanes := leaf(batch.Object, (*Converter).spell)
		for i, field := range of.Fields() {
			dotted := batch.Column{Name: column.Name + "." + field.Name, Parent: column.Name}
			lanes = append(lanes, through(lanesOf(dotted, field.Type, listed), structField(i))...)
		}
		return lanes
	case *arrow.MapType:
		return leaf(batch.Object, (*Converter).spell)
	case *arrow.RunEndEncodedType:
		return through(lanesOf(column, of.Encoded(), listed), runValues)
	case arrow.ListLikeType:
		return leaf(batch.List, (*Converter).spell)
	case arrow.UnionType:
		*listed = append(*listed, column)
		var lanes []Lane
		for i, field := range of.Fields() {
			member := through(lanesOf(column, field.Type, new([]batch.Column)), unionMember(i))
			lanes = append(lanes, slices.DeleteFunc(member, func(lane Lane) bool { return lane.Name != column.Name })...)
		}
		return lanes
	case *arrow.DictionaryType:
		return through(lanesOf(column, of.ValueType, listed), dictionaryValues)
	case *extensions.UUIDType:
		return leaf(batch.Opaque, (*Converter).spellUUIDs)
	case *extensions.VariantType:
		return leaf(batch.JSON, (*Converter).spell)
	case *extensions.JSONType:
		return through(leaf(batch.JSON, unchanged), storage)
	case arrow.ExtensionType:
		return through(lanesOf(column, of.StorageType(), listed), storage)
	}
	switch of.ID() {
	case arrow.INTERVAL_MONTHS, arrow.INTERVAL_DAY_TIME, arrow.INTERVAL_MONTH_DAY_NANO:
		return leaf(batch.Opaque, (*Converter).spell)
	case arrow.BINARY, arrow.LARGE_BINARY, arrow.BINARY_VIEW, arrow.FIXED_SIZE_BINARY:
		return leaf(batch.Opaque, unchanged)
	default:
		return leaf(batch.Text, unchanged)
	}
}

func unchanged(_ *Converter, values arrow.Array) arrow.Array { return values }

// through makes the lanes of an inner array work on the array that holds it.
func through(lanes []Lane, wrap func(inner conversion) conversion) []Lane {
	for i := range lanes {
		lanes[i].convert = wrap(lanes[i].convert)
	}
	return lanes
}

func storage(inner conversion) conversion {
	return func(c *Converter, values arrow.Array) arrow.Array {
		return inner(c, values.(array.ExtensionArray).Storage())
	}
}

// Layout returns the layout of a batch of these lanes.
func Layout(lanes []Lane) *batch.Layout {
	layout := &batch.Layout{Columns: make([]batch.Column, len(lanes))}
	for i, lane := range lanes {
		layout.Columns[i] = lane.Column
	}
	return layout
}

// Needed returns the lanes that a request does not skip.
func Needed(lanes []Lane, request readers.Request) []Lane {
	return slices.DeleteFunc(slices.Clone(lanes), func(lane Lane) bool { return request.Need(lane.Column) == readers.Skip })
}
