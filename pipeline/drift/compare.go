package drift

import (
	"cmp"
	"slices"

	"github.com/schemascope/schemascope/kernels"
	"github.com/schemascope/schemascope/kernels/classify"
	"github.com/schemascope/schemascope/pipeline"
	"github.com/schemascope/schemascope/pipeline/infer"
	"github.com/schemascope/schemascope/schema"
)

// comparer words the findings of pipeline.Compare as changes.
type comparer struct {
	old Reference
	// now is the table, and fields describes each of its columns.
	now    *pipeline.Observation
	fields map[string]schema.Field
	// assumed is set where now stands in for a declared table.
	assumed bool
	// objects is empty unless it does.
	objects objects
}

// compareRows compares the rows of a table with its reference.
func compareRows(old Reference, now *pipeline.Observation, options pipeline.Options) Comparison {
	c := comparer{old: old, now: now, fields: make(map[string]schema.Field, len(now.Columns))}
	for _, column := range now.Columns {
		c.fields[column.Name] = infer.Field(column, options)
	}
	return c.compare(options)
}

// compareDeclared compares a table as a schema or a catalog declares it, by assuming
// rows that hold all that it allows.
func compareDeclared(old Reference, declared infer.Table, options pipeline.Options) Comparison {
	now := &pipeline.Observation{Rows: 1, Notes: declared.Entity.Notes}
	if declared.Observation != nil && old.Observation != nil && old.Observation.Rows > 0 {
		now.Rows = declared.Observation.Rows
	}
	c := comparer{old: old, now: now, fields: map[string]schema.Field{}, assumed: true, objects: objectsOf(declared.Entity)}
	scanned := columnsByName(declared.Observation)
	for _, field := range declared.Entity.Fields {
		column := assumeColumn(field)
		if field.Nullable && !declared.Entity.NullsUnstated {
			column.Nulls = 1
		}
		if seen := scanned[field.Name]; seen != nil {
			column.Distinct = seen.Distinct
		}
		now.Columns, c.fields[field.Name] = append(now.Columns, column), field
	}
	return c.compare(options)
}

var typeMasks = map[schema.Type]classify.Mask{
	schema.Boolean: classify.OfBoolean, schema.Integer: classify.OfInteger, schema.Float: classify.OfFloat, schema.Decimal: classify.OfFloat,
	schema.Date: classify.OfDate, schema.Datetime: classify.OfDatetime, schema.Time: classify.OfTime, schema.JSON: classify.OfJSON,
}

func assumeColumn(field schema.Field) *pipeline.ObservedColumn {
	column := &pipeline.ObservedColumn{Reading: classify.Reading{Spelling: classify.String, Rival: classify.String}}
	column.Name = field.Name
	mask := typeMasks[field.Type]
	if field.Shape() != schema.Scalar {
		mask = classify.OfJSON
	} else if field.Type.Canonical() == schema.Unknown {
		return column
	}
	if format, declared := classify.ParseFormat(field.Format); declared && format.Has(field.Type.Spellings()) {
		mask &= format | classify.JSONValue
	}
	column.Tally, column.Reading.Spelling = kernels.Tally{{Mask: mask, Count: 1}}, mask.First()
	return column
}

func columnsByName(o *pipeline.Observation) map[string]*pipeline.ObservedColumn {
	columns := map[string]*pipeline.ObservedColumn{}
	if o != nil {
		for _, column := range o.Columns {
			columns[column.Name] = column
		}
	}
	return columns
}

func (c comparer) compare(options pipeline.Options) Comparison {
	compared := pipeline.Compare(c.old.Entity, c.now, options)
	findings := map[string][]pipeline.Finding{}
	for _, finding := range compared.Findings {
		if c.assumed && finding.Field != "" {
			finding.Message = ""
		}
		findings[finding.Field] = append(findings[finding.Field], finding)
	}

	result := Comparison{Notes: c.now.Notes}
	var removed, added []changedField
	for _, column := range c.addedColumns(compared) {
		field := c.fields[column.Name]
		result.Changes = append(result.Changes, Change{Kind: pipeline.Added, Field: field.Name, New: typeName(field), Current: field})
		added = append(added, changedField{field.Name, typeName(field), column.Distinct.Sample})
	}
	scanned := columnsByName(c.old.Observation)
	// A column that is one field's by its exact name does not stand in for another in a different letter case.
	exact := map[*pipeline.ObservedColumn]bool{}
	for i, field := range compared.Fields {
		exact[field.Column] = exact[field.Column] || field.Column != nil && field.Column.Name == c.old.Entity.Fields[i].Name
	}
	for i, field := range c.old.Entity.Fields {
		if column := compared.Fields[i].Column; column != nil && (column.Name == field.Name || !exact[column]) {
			result.Changes = append(result.Changes, c.fieldChanges(field, column, findings[field.Name])...)
			continue
		}
		if c.objects.implies(field.Name) {
			continue
		}
		result.Changes = append(result.Changes, Change{Kind: pipeline.Removed, Field: field.Name, Old: typeName(field)})
		removed = append(removed, changedField{name: field.Name, typeName: typeName(field)})
		if column := scanned[field.Name]; column != nil {
			removed[len(removed)-1].values = column.Distinct.Sample
		}
	}
	for _, finding := range findings[""] {
		if finding.Kind == pipeline.Empty || finding.Kind == pipeline.Malformed {
			result.Changes = append(result.Changes, Change{Kind: finding.Kind, Message: finding.Message})
		}
	}
	result.Renames = findRenames(removed, added)
	return result
}

func (c comparer) fieldChanges(old schema.Field, column *pipeline.ObservedColumn, findings []pipeline.Finding) []Change {
	now := c.fields[column.Name]
	var changes []Change
	if c.retyped(old, now) && !slices.ContainsFunc(findings, func(f pipeline.Finding) bool { return f.Kind == pipeline.Type }) {
		findings = slices.Insert(findings, 0, pipeline.Finding{Kind: pipeline.Type})
	}
	for _, finding := range findings {
		change := Change{Kind: finding.Kind, Field: old.Name, Current: now, Message: finding.Message}
		switch finding.Kind {
		case pipeline.Type:
			change.Old, change.New = typeName(old), typeName(now)
		case pipeline.Format:
			change.Old, change.New = old.Format, cmp.Or(now.Format, column.Reading.Spelling.Format())
		case pipeline.Nullability:
		default:
			continue
		}
		changes = append(changes, change)
	}
	return changes
}

// retyped reports the changes of type that a profile lets pass, since to it any value fits a string.
func (c comparer) retyped(old, now schema.Field) bool {
	switch {
	case now.Type.Canonical() == schema.Unknown && now.Shape() == schema.Scalar || typeName(old) == typeName(now):
		return false
	case old.Shape() != schema.Scalar:
		// A JSON column may hold either shape.
		return now.Shape() != schema.Scalar || now.Type != schema.JSON
	default:
		return old.Type == schema.String && (c.old.Origin == FromRows || c.assumed)
	}
}

// typeName is a field's type in the words of undatum's documents.
func typeName(field schema.Field) string {
	if shape := field.Shape(); shape != schema.Scalar {
		return string(shape)
	}
	switch field.Type {
	case schema.Float, schema.Decimal:
		return "number"
	case schema.JSON:
		return string(schema.Object)
	case schema.Unknown, schema.Null:
		return schema.String.String()
	default:
		return field.Type.String()
	}
}
