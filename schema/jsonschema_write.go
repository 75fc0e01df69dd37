package schema

import "strings"

// encodeJSONSchema describes a row, or for several tables an object with an array of rows for each.
func encodeJSONSchema(s *Schema) *node {
	root := newMap().setText("$schema", "https://json-schema.org/draft/2020-12/schema")
	if len(s.Entities) == 1 {
		return jsonSchemaRow(root.setText("title", s.Entities[0].Name), s.Entities[0])
	}
	tables := newMap()
	for _, entity := range s.Entities {
		tables.set(entity.Name, newMap().setText("type", "array").set("items", jsonSchemaRow(newMap(), entity)))
	}
	return root.setText("title", s.Name).set(extensionKey, newMap().setTrue("tables", true)).
		setText("type", "object").set("properties", tables)
}

func jsonSchemaRow(row *node, entity Entity) *node {
	type object struct {
		schema   *node
		nullable bool
	}
	row.setText("description", entity.Description).setText("type", "object")
	objects := map[string]object{}
	for _, field := range entity.Fields {
		parent, key := object{schema: row}, field.Name
		for dot := strings.LastIndexByte(key, '.'); dot >= 0; dot = strings.LastIndexByte(key[:dot], '.') {
			if found, ok := objects[key[:dot]]; ok {
				parent, key = found, key[dot+1:]
				break
			}
		}
		property := jsonSchemaProperty(field, parent.nullable)
		if field.Shape() == Object {
			objects[field.Name] = object{property, field.Nullable}
		}
		parent.schema.child("properties", mapNode).set(key, property)
		if !field.Nullable {
			parent.schema.child("required", listNode).add(newText(key))
		}
	}
	return row
}

// child returns the value of a key, which it adds if it must.
func (n *node) child(key string, kind nodeKind) *node {
	if n.get(key) == nil {
		n.set(key, &node{kind: kind})
	}
	return n.get(key)
}

func jsonSchemaProperty(field Field, parentNullable bool) *node {
	var s subschema
	switch t := field.Type; {
	case field.Shape() != Scalar:
		s.types = []string{string(field.Shape())}
	case t == Float || t == Decimal:
		s.types = []string{"number"}
	case t.IsTemporal():
		s.types, s.format = []string{"string"}, strings.Replace(t.String(), "datetime", "date-time", 1)
	case t == String || t == Integer || t == Boolean:
		s.types = []string{t.String()}
	}
	property := newMap()
	if s.types != nil && field.Nullable {
		s.types = append(s.types, "null")
		property.setTexts("type", s.types)
	} else if s.types != nil {
		property.setText("type", s.types[0])
	}
	property.setText("format", s.format).setText("description", field.Description)
	return extend(property, field, s.field(field.Name, !field.Nullable && !parentNullable))
}
