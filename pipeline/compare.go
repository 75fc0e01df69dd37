package pipeline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/kernels"
	"github.com/schemascope/schemascope/kernels/classify"
	"github.com/schemascope/schemascope/schema"
)

// Comparison is how a table stands against an entity.
type Comparison struct {
	// Fields is in the order of the entity's.
	Fields []ComparedField
	// Added lists the columns that no field covers.
	Added []*ObservedColumn
	// Findings holds those about the whole table, those of each field, and those
	// of added columns, in that order.
	Findings []Finding
	Notes    []string
}

// ComparedField is how a column stands against a field.
type ComparedField struct {
	// Column is nil if the field is absent.
	Column *ObservedColumn
	TypeOK bool
	// Misfits lists the first values that do not fit the field's type or format.
	Misfits []Misfit
}

// Compare checks an observation against the entity of its job, under the
// options that it was made with.
func Compare(entity schema.Entity, o *Observation, options Options) Comparison {
	c := comparer{entity: entity, observation: o, options: options}
	c.compareRows()
	matched := o.Match(entity.Fields)
	key := primaryKey(entity.Fields)
	for i, field := range entity.Fields {
		c.Fields = append(c.Fields, c.compareField(field, matched[i], len(key) == 1))
	}
	if o.key != nil {
		names := make([]string, len(key))
		for part, field := range key {
			names[part] = entity.Fields[field].Name
		}
		c.compareKey(strings.Join(names, ","), o.key.Tally.Count(), o.key.Distinct.Count, o.key.Distinct.Approximate)
	}
	c.findAdded(matched)
	return c.Comparison
}

type comparer struct {
	Comparison
	entity      schema.Entity
	observation *Observation
	options     Options
}

// find records a finding. Its message gains the place, and then the cause.
func (c *comparer) find(kind Kind, field string, count int64, first place, message, cause string) {
	at := c.observation.location(first)
	if where := describeLocation(at); where != "" {
		message += ", " + plural(count, "", "first ") + where
	}
	if cause != "" {
		message += "; " + cause
	}
	c.Findings = append(c.Findings, Finding{Kind: kind, Field: field, Count: count, First: at, Message: message})
}

func describeLocation(at batch.Location) (where string) {
	switch {
	case at.Line > 0:
		where = fmt.Sprintf("on line %d", at.Line)
	case at.Row > 0:
		where = fmt.Sprintf("in row %d", at.Row)
	case at.File != "":
		return "in " + at.File
	}
	if at.File != "" {
		where += " of " + at.File
	}
	return where
}

func plural(count int64, one, many string) string {
	if count == 1 {
		return one
	}
	return many
}

func counted(count int64, one, many string) string {
	return humanize.Comma(count) + " " + plural(count, one, many)
}

var faultMessages = [batch.FaultKinds]string{
	batch.ShortRow:       "fewer cells than the header",
	batch.LongRow:        "more cells than the header",
	batch.TextAfterQuote: "text after a closing quote",
}

func (c *comparer) compareRows() {
	if c.observation.Rows == 0 {
		c.find(Empty, "", 1, place{}, "the table has no rows", "")
	}
	var all occurrences
	var parts []string
	for kind, seen := range c.observation.faults {
		if seen.count > 0 {
			all.count += seen.count
			all.first.keepEarlier(seen.first)
			parts = append(parts, counted(seen.count, "row has ", "rows have ")+faultMessages[kind])
		}
	}
	if all.count > 0 {
		c.find(Malformed, "", all.count, all.first, strings.Join(parts, " and "), "")
	}
}

func (c *comparer) compareField(field schema.Field, column *ObservedColumn, singleKey bool) ComparedField {
	compared := ComparedField{Column: column, TypeOK: true}
	if column == nil {
		c.find(Removed, field.Name, 1, place{}, "the column is missing", "")
		return compared
	}
	verdict := judge(field, column, c.options)
	examples, misfits := verdict.misfits.Examples(), verdict.misfits.Count()
	for _, example := range examples {
		compared.Misfits = append(compared.Misfits, Misfit{example.Value, c.observation.locate(example.At)})
	}
	switch {
	case misfits == 0:
		if spelling := verdict.spelling; field.Format == "" && spelling.Mask()&^classify.Plain != 0 {
			c.Notes = append(c.Notes, fmt.Sprintf("field '%s' passes as %s, spelt \"%s\"", field.Name, field.Type, spelling.Format()))
		}
	case verdict.kind == Type:
		compared.TypeOK = field.Type.Canonical() == schema.String || field.Type == schema.Null
		c.find(Type, field.Name, misfits, firstOf(examples),
			counted(misfits, "value does", "values do")+" not fit "+field.Type.String(), c.cause(field, column, verdict.misfits))
	default:
		c.find(Format, field.Name, misfits, firstOf(examples),
			fmt.Sprintf("%s not in format \"%s\"", counted(misfits, "value is", "values are"), field.Format),
			fmt.Sprintf("the column is spelt \"%s\"", verdict.spelling.Format()))
	}
	if !field.Nullable && column.Nulls > 0 {
		c.find(Nullability, field.Name, column.Nulls, column.firstNull, counted(column.Nulls, "null", "nulls")+" in a field that is not nullable", "")
	}
	if (field.Unique || (field.PrimaryKey && singleKey)) && c.options.Distinct <= DistinctApprox {
		c.compareKey(field.Name, column.Tally.Count(), column.Distinct.Count, column.Distinct.Approximate)
	}
	return compared
}

func firstOf(examples []kernels.Example) place {
	if len(examples) == 0 {
		return place{}
	}
	return place{examples[0].At, true}
}

func (c *comparer) compareKey(name string, values, distinct int64, approximate bool) {
	if approximate {
		c.Notes = append(c.Notes, fmt.Sprintf("key '%s' was not checked, since its count is an estimate (--fail-on key keeps it exact)", name))
	} else if repeats := values - distinct; repeats > 0 {
		c.find(Key, name, repeats, place{}, counted(repeats, "row repeats", "rows repeat")+" an earlier row's key", "")
	}
}

// findAdded reports the columns that no field covers. A field covers its own
// column, the objects around it, and the members within it.
func (c *comparer) findAdded(matched []*ObservedColumn) {
	parents := map[string]string{}
	for _, column := range c.observation.Columns {
		parents[column.Name] = column.Parent
	}
	declared, around := map[string]bool{}, map[string]bool{}
	for _, column := range slices.DeleteFunc(slices.Clone(matched), func(column *ObservedColumn) bool { return column == nil }) {
		declared[column.Name] = true
		for parent := column.Parent; parent != "" && !around[parent]; parent = parents[parent] {
			around[parent] = true
		}
	}
	for _, column := range c.observation.Columns {
		// No field can be given a blank name, which a JSON key may have.
		covered := strings.TrimSpace(column.Name) == "" || around[column.Name] || declared[column.Name] || (column.Unnamed && !column.Skipped && len(column.Tally) == 0)
		for parent := column.Parent; parent != "" && !covered; parent = parents[parent] {
			covered = declared[parent]
		}
		if !covered {
			c.Added = append(c.Added, column)
			c.find(Added, column.Name, 1, place{}, "the column is not in the schema", "")
		}
	}
}
