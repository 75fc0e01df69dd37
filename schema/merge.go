package schema

import (
	"slices"
)

// FieldNames lists the names of the fields, in order.
func (e Entity) FieldNames() []string {
	names := make([]string, len(e.Fields))
	for i, field := range e.Fields {
		names[i] = field.Name
	}
	return names
}

// Field returns the field with exactly this name.
func (e Entity) Field(name string) (Field, bool) {
	i := slices.IndexFunc(e.Fields, func(field Field) bool { return field.Name == name })
	if i < 0 {
		return Field{}, false
	}
	return e.Fields[i], true
}

// ValidateColumn returns an error unless a field has exactly this name.
func (e Entity) ValidateColumn(name string) error {
	if _, ok := e.Field(name); !ok {
		return errorf("column %s not found in entity %s", quote(name), quote(e.Name))
	}
	return nil
}

// PrimaryKey lists the names of the primary key's fields, in order.
func (e Entity) PrimaryKey() []string {
	var names []string
	for _, field := range e.Fields {
		if field.PrimaryKey {
			names = append(names, field.Name)
		}
	}
	return names
}

// Merge returns a schema with the entities of both, merged where they share a name.
// Its name, version and scope are those of s.
func (s *Schema) Merge(other *Schema) *Schema {
	merged := *s
	merged.Entities = union(s.Entities, other.Entities, func(e Entity) string { return e.Name },
		Entity.Merge, func(e Entity) Entity { return e })
	return &merged
}

// Merge returns an entity with the fields of both. Types are coerced, a field that
// only one has becomes nullable, and a key or format survives only if both agree.
// The name, source and descriptions are taken from e, and its fields come first.
// In all else, merging is commutative and associative.
func (e Entity) Merge(other Entity) Entity {
	sameKey := slices.Equal(slices.Sorted(slices.Values(e.PrimaryKey())), slices.Sorted(slices.Values(other.PrimaryKey())))
	e.Fields = union(e.Fields, other.Fields, func(f Field) string { return f.Name }, Field.merge, func(f Field) Field {
		f.Nullable = true
		return f
	})
	for i := range e.Fields {
		e.Fields[i].PrimaryKey = e.Fields[i].PrimaryKey && sameKey
	}
	return e
}

func (f Field) merge(other Field) Field {
	f.Type = f.Type.Coerce(other.Type)
	f.Nullable = f.Nullable || other.Nullable
	f.Unique = f.Unique && other.Unique
	if f.TypeName != other.TypeName {
		f.TypeName = ""
	}
	if f.Format != other.Format {
		f.Format = ""
	}
	f.NullValues = slices.Compact(slices.Sorted(slices.Values(slices.Concat(f.NullValues, other.NullValues))))
	return f
}

// union lists a's items and then b's others. Items of one name go through both, and the rest through alone.
func union[T any](a, b []T, name func(T) string, both func(T, T) T, alone func(T) T) []T {
	unpaired := make(map[string]T, len(b))
	for _, item := range b {
		unpaired[name(item)] = item
	}
	var all []T
	for _, item := range a {
		if twin, ok := unpaired[name(item)]; ok {
			all = append(all, both(item, twin))
			delete(unpaired, name(item))
		} else {
			all = append(all, alone(item))
		}
	}
	for _, item := range b {
		if _, ok := unpaired[name(item)]; ok {
			all = append(all, alone(item))
		}
	}
	return all
}
