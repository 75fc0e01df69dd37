package schema

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/schemascope/schemascope/kernels/classify"
)

// encodeFrictionless writes a table schema, or for several tables a data package.
func encodeFrictionless(s *Schema) *node {
	if len(s.Entities) == 1 {
		entity := s.Entities[0]
		return frictionlessTable(entity).setText("description", entity.Description).
			set(extensionKey, newMap().setText("name", entity.Name))
	}
	resources, taken := newList(), map[string]bool{}
	for _, entity := range s.Entities {
		name := resourceName(entity.Name)
		for n := 2; taken[name]; n++ {
			name = fmt.Sprint(resourceName(entity.Name), "-", n)
		}
		taken[name] = true
		resource := newMap().setText("name", name).setText("type", "table").setText("description", entity.Description).
			setText("path", cmp.Or(entity.Path, name+".csv"))
		if entity.NoHeader {
			resource.set("dialect", newMap().set("header", newBool(false)))
		}
		if readBack := new(decoder).resource(resource); readBack.Name != entity.Name || readBack.Source != entity.Source {
			resource.set(extensionKey, newMap().setText("name", entity.Name).set("source", newText(entity.Source)))
		}
		resources.add(resource.set("schema", frictionlessTable(entity)))
	}
	return newMap().setText("name", resourceName(s.Name)).setText("version", s.Version).set("resources", resources)
}

var notInResourceName = regexp.MustCompile(`[^-a-z0-9_]+`)

func resourceName(name string) string {
	return notInResourceName.ReplaceAllString(strings.ToLower(name), "_")
}

func frictionlessTable(entity Entity) *node {
	fields, keys := newList(), entity.PrimaryKey()
	for _, field := range entity.Fields {
		n := frictionlessField(field)
		readBack, _ := new(decoder).frictionlessField(n, keys, nil)
		fields.add(extend(n, field, readBack))
	}
	return newMap().set("fields", fields).setTexts("primaryKey", keys)
}

var (
	spellingToPattern = strings.NewReplacer("YYYY", "%Y", "MM", "%m", "DD", "%d", "Mon", "%b")
	numberSpelling    = regexp.MustCompile(`^1(\D?)234(?:(\D)5)?$`)
)

func frictionlessField(field Field) *node {
	name := field.plainType()
	switch name {
	case "float", "decimal":
		name = "number"
	case "json", "null", "unknown":
		name = "any"
	}
	marks := numberSpelling.FindStringSubmatch(field.Format)
	if field.Type == Integer && marks != nil {
		// Only version 2 of the standard lets an integer be grouped.
		if name = "number"; marks[1] == "." {
			marks[2] = ","
		}
	}
	n := newMap().setText("name", field.Name).setText("type", name).setText("description", field.Description)
	switch {
	case field.Type == Date && field.Format == classify.ISO:
		n.setText("format", "default")
	case field.Type == Date && field.Format != "" && !strings.Contains(field.Format, "Mon"):
		n.setText("format", spellingToPattern.Replace(field.Format))
	case field.Type.IsTemporal():
		// One pattern cannot say that seconds are optional, or that a month may be cut short.
		n.setText("format", "any")
	case field.Type.IsNumeric() && marks != nil:
		n.setText("groupChar", marks[1]).setText("decimalChar", marks[2])
	case field.Type == Boolean:
		n.setTexts("trueValues", strings.Fields("true True TRUE 1 yes Yes YES t T y Y"))
		n.setTexts("falseValues", strings.Fields("false False FALSE 0 no No NO f F n N"))
	}
	if len(field.NullValues) > 0 {
		n.setTexts("missingValues", append([]string{""}, field.NullValues...))
	}
	if !field.Nullable || field.Unique {
		n.set("constraints", newMap().setTrue("required", !field.Nullable).setTrue("unique", field.Unique))
	}
	return n
}
