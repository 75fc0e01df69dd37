package infer

import (
	"fmt"
	"slices"

	"github.com/schemascope/schemascope/pipeline"
	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/schema"
)

func fromCatalog(catalog readers.Catalog) Table {
	table := Table{Entity: catalog.Entity, Cataloged: true, Namespace: catalog.Entity.Namespace}
	table.Entity.Namespace, table.Entity.Fields = "", slices.Clone(catalog.Entity.Fields)
	for i, field := range table.Entity.Fields {
		if shape := field.Shape(); shape != schema.Scalar {
			table.Entity.Fields[i].Type, table.Entity.Fields[i].TypeName = schema.String, string(shape)
		}
	}
	return table
}

// widen makes a catalog's entity fit cells that need not have their column's type.
func widen(entity *schema.Entity, o *pipeline.Observation, options pipeline.Options) {
	for i, compared := range pipeline.Compare(*entity, o, options).Fields {
		field, column := &entity.Fields[i], compared.Column
		if column == nil {
			continue
		}
		field.Nullable, field.NullValues = field.Nullable || column.Nulls > 0, nullValues(column, options)
		if len(column.Tally) == 0 || len(compared.Misfits) == 0 && field.Type != schema.Unknown {
			continue
		}
		found := schema.TypeOfSpelling(spellingOf(column))
		if field.Type != schema.Unknown {
			entity.Notes = append(entity.Notes, fmt.Sprintf("column '%s' is declared %s, but its cells make it %s", field.Name, field.Type, found))
		}
		field.Type, field.TypeName = found, ""
	}
}
