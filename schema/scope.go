package schema

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// decodeScope reads a scope file: the sheets of a file, or the tables of a database.
func decodeScope(root *node) (*Schema, error) {
	var d decoder
	s := &Schema{Scope: Scope{
		Connection: d.text(root, "connectionName"),
		Streams:    d.texts(root, "streams"),
		FilePrefix: cmp.Or(d.text(root, "filePrefix"), d.text(root, "fileprefix")),
		Extension:  d.text(root, "extension"),
	}}
	sheets := d.mappings(root, "sheets")
	for _, sheet := range sheets {
		entity := d.scopeTable(sheet, cmp.Or(d.text(sheet, "sheet"), s.Scope.FilePrefix))
		entity.NoHeader = !d.flag(sheet, "hasHeaderLine", true)
		switch prefix := s.Scope.FilePrefix; {
		case prefix == "":
		case len(sheets) > 1:
			entity.Path = prefix + "/" + entity.Name
		case strings.EqualFold(s.Scope.Extension, "csv") && entity.Name != prefix:
			// A CSV file's one sheet has a made-up name.
			entity.Source = prefix
		default:
			entity.Path = prefix
		}
		s.Entities = append(s.Entities, entity)
	}
	for _, namespace := range d.mappings(root, "schemas") {
		for _, table := range d.mappings(namespace, "tables") {
			entity := d.scopeTable(table, d.text(table, "table"))
			entity.Namespace = d.text(namespace, "schema")
			s.Entities = append(s.Entities, entity)
		}
	}
	s.qualifyRepeatedNames()
	return s, d.err
}

// qualifyRepeatedNames names an entity namespace.table where several namespaces have such a table.
func (s *Schema) qualifyRepeatedNames() {
	uses := map[string]int{}
	for _, entity := range s.Entities {
		uses[entity.Name]++
	}
	for i := range s.Entities {
		if entity := &s.Entities[i]; uses[entity.Name] > 1 && entity.Namespace != "" {
			entity.Name, entity.Source = entity.Namespace+"."+entity.Name, entity.Name
		}
	}
}

func (d *decoder) scopeTable(table *node, name string) Entity {
	type ordered struct {
		order int
		field Field
	}
	var columns []ordered
	order := 0
	for _, n := range d.mappings(table, "columns") {
		if text := d.text(n, "order"); text != "" {
			var err error
			if order, err = strconv.Atoi(text); err != nil {
				d.fail(n, "'order' must be a whole number")
			}
		}
		field := Field{Name: d.text(n, "column"), Nullable: true}
		if typeName := d.text(n, "type"); typeName != "null" {
			field.setType(typeName)
		}
		columns = append(columns, ordered{order, field})
	}
	slices.SortStableFunc(columns, func(a, b ordered) int { return cmp.Compare(a.order, b.order) })
	entity := Entity{Name: name, NullsUnstated: true}
	for _, column := range columns {
		entity.Fields = append(entity.Fields, column.field)
	}
	return entity
}

func encodeScope(s *Schema) *node {
	root := newMap().set("connectionName", newText(s.Scope.Connection)).setText("filePrefix", s.Scope.FilePrefix).
		setText("extension", s.Scope.Extension).set("streams", newTexts(s.Scope.Streams...))
	if s.Scope.FilePrefix != "" {
		sheets := newList()
		for _, entity := range s.Entities {
			sheets.add(newMap().setText("sheet", entity.Name).set("hasHeaderLine", newBool(!entity.NoHeader)).
				set("columns", scopeColumns(entity, 1)))
		}
		return root.set("sheets", sheets)
	}
	namespaces, tables := newList(), map[string]*node{}
	for _, entity := range s.Entities {
		if tables[entity.Namespace] == nil {
			tables[entity.Namespace] = newList()
			namespaces.add(newMap().set("schema", newText(entity.Namespace)).set("tables", tables[entity.Namespace]))
		}
		tables[entity.Namespace].add(newMap().setText("table", entity.StoreName()).set("columns", scopeColumns(entity, 0)))
	}
	return root.set("schemas", namespaces)
}

func scopeColumns(entity Entity, firstOrder int) *node {
	columns := newList()
	for i, field := range entity.Fields {
		typeName := newText("string")
		switch field.Type.Canonical() {
		case Integer:
			typeName.text = "integer"
		case Float:
			typeName.text = "double"
		case Unknown:
			typeName = &node{}
		default:
		}
		columns.add(newMap().setText("column", field.Name).
			set("order", &node{kind: literalNode, text: strconv.Itoa(firstOrder + i)}).set("type", typeName))
	}
	return columns
}
