package drift

import (
	"iter"
	"slices"

	"github.com/schemascope/schemascope/pipeline"
	"github.com/schemascope/schemascope/schema"
)

// objects is what an entity says of nested fields, whose names are dotted.
type objects struct {
	// listed holds the objects of which some member is a field, and declared those that are fields themselves.
	listed, declared map[string]bool
}

func objectsOf(entity schema.Entity) objects {
	o := objects{map[string]bool{}, map[string]bool{}}
	for _, field := range entity.Fields {
		o.declared[field.Name] = field.Shape() == schema.Object || field.Type == schema.JSON
		for ancestor := range ancestors(field.Name) {
			o.listed[ancestor] = true
		}
	}
	return o
}

// ancestors yields a and a.b for a.b.c.
func ancestors(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dot, r := range name {
			if r == '.' && !yield(name[:dot]) {
				return
			}
		}
	}
}

// implies reports whether the entity speaks for a field that it lacks: the object
// around some of its fields, or a member of an object that it does not spell out.
func (o objects) implies(name string) bool {
	for ancestor := range ancestors(name) {
		if o.declared[ancestor] && !o.listed[ancestor] {
			return true
		}
	}
	return o.listed[name]
}

// addedColumns goes beyond a profile, where an object's field covers all its members:
// a new member counts if the reference lists the object's others.
func (c comparer) addedColumns(compared pipeline.Comparison) []*pipeline.ObservedColumn {
	old, matched := objectsOf(c.old.Entity), map[*pipeline.ObservedColumn]bool{}
	for _, field := range compared.Fields {
		matched[field.Column] = true
	}
	added := map[string]bool{}
	for _, column := range compared.Added {
		added[column.Name] = !c.assumed || !old.implies(column.Name)
	}
	// An object comes before its members.
	for _, column := range c.now.Columns {
		if column.Parent != "" && !matched[column] && !old.listed[column.Name] && (old.listed[column.Parent] || added[column.Parent]) {
			added[column.Name] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(c.now.Columns), func(column *pipeline.ObservedColumn) bool { return !added[column.Name] })
}
