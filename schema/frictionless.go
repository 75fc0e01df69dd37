package schema

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/schemascope/schemascope/kernels/classify"
)

// decodeFrictionless reads a table schema, a data resource or a data package. file is its own path.
func decodeFrictionless(root *node, file string) (*Schema, error) {
	var d decoder
	if root.get("resources") == nil && root.get("fields") != nil {
		entity := Entity{Name: cmp.Or(d.text(root.get(extensionKey), "name"), stem(file)), Description: d.text(root, "description")}
		d.tableSchema(&entity, root)
		return &Schema{Entities: []Entity{entity}}, d.err
	}
	s := &Schema{Name: d.text(root, "name"), Version: d.text(root, "version")}
	resources := d.mappings(root, "resources")
	if root.get("resources") == nil {
		resources = []*node{root}
	}
	referenced, copied := map[string]*node{}, 0
	for _, resource := range resources {
		table := resource.get("schema")
		if table.is(nullNode) || d.err != nil {
			continue
		}
		if table.is(textNode) {
			if referenced[table.text] == nil {
				referenced[table.text] = d.referencedSchema(table, file)
			}
			if copied += len(referenced[table.text].get("fields").list()); copied > maxSchemaVisits {
				d.fail(table, "references go past the limit of %d fields", maxSchemaVisits)
				break
			}
			table = referenced[table.text]
		}
		entity := d.resource(resource)
		d.tableSchema(&entity, table)
		s.Entities = append(s.Entities, entity)
	}
	return s, d.err
}

func (d *decoder) referencedSchema(reference *node, file string) *node {
	if !filepath.IsLocal(reference.text) || strings.Contains(reference.text, "://") {
		d.fail(reference, "a resource's schema must be inline, or a file in the package's folder")
		return nil
	}
	file = filepath.Join(filepath.Dir(file), reference.text)
	content, err := readFile(file)
	if err != nil {
		d.fail(reference, "%v", err)
		return nil
	}
	format, _ := FormatOfPath(file)
	table, err := parseTree(decodeText(content), format)
	if err != nil {
		d.fail(reference, "%s: %v", file, err)
	}
	return table
}

func (d *decoder) resource(n *node) Entity {
	entity := Entity{
		Name:        cmp.Or(d.text(n.get(extensionKey), "name"), d.text(n, "name")),
		Description: d.text(n, "description"),
		NoHeader:    !d.flag(n.get("dialect"), "header", true),
	}
	if paths := d.texts(n, "path"); len(paths) == 1 && !strings.Contains(paths[0], "://") {
		entity.Path = path.Clean(paths[0])
		if entity.Name = cmp.Or(entity.Name, stem(entity.Path)); entity.Name != stem(entity.Path) {
			entity.Source = stem(entity.Path)
		}
	}
	if source := n.get(extensionKey).get("source"); source != nil {
		entity.Source = source.text
	}
	return entity
}

func (d *decoder) tableSchema(entity *Entity, table *node) {
	keys, missing := d.texts(table, "primaryKey"), d.missingValues(table)
	for _, n := range d.mappings(table, "fields") {
		field, note := d.frictionlessField(n, keys, missing)
		entity.Fields = append(entity.Fields, d.extended(field, n))
		if note != "" && n.get(extensionKey).get("type") == nil {
			entity.Notes = append(entity.Notes, fmt.Sprintf("the type of %s is not checked: %s", quote(field.Name), note))
		}
	}
	for _, key := range keys {
		if _, ok := entity.Field(key); !ok {
			d.fail(table.get("primaryKey"), "the primary key names %s, which is no field", quote(key))
		}
	}
}

// missingValues reads both forms of the list: text, and objects with a value and a label.
func (d *decoder) missingValues(n *node) []string {
	var tokens []string
	for _, item := range n.get("missingValues").list() {
		if token := cmp.Or(item.text, d.text(item, "value")); token != "" {
			tokens = append(tokens, token)
		}
	}
	return tokens
}

// frictionlessTypes holds the names that mean something else to NormalizeType.
var frictionlessTypes = map[string]string{
	"": "", "any": "", "year": "integer", "yearmonth": "string", "duration": "string", "geopoint": "string",
	"geojson": "object", "list": "string",
}

// frictionlessField also says why the field's type cannot be checked, if it cannot.
func (d *decoder) frictionlessField(n *node, keys, missing []string) (field Field, unchecked string) {
	constraints := n.get("constraints")
	field = Field{Name: d.text(n, "name"), Description: d.text(n, "description"), NullValues: slices.Clip(missing)}
	field.PrimaryKey = slices.Contains(keys, field.Name)
	field.Nullable = !field.PrimaryKey && !d.flag(constraints, "required", false)
	field.Unique = d.flag(constraints, "unique", false)
	if n.get("missingValues") != nil {
		field.NullValues = d.missingValues(n)
	}
	name := d.text(n, "type")
	if ours, ok := frictionlessTypes[name]; ok {
		name = ours
	}
	field.setType(name)
	switch {
	case field.Type.IsTemporal():
		field.Format = spellingOfPattern(d.text(n, "format"))
	case field.Type.IsNumeric() && !d.flag(n, "bareNumber", true):
		unchecked = "its numbers may have text around them"
	case field.Type.IsNumeric():
		field.Format = spellingOfNumber(field.Type, d.text(n, "groupChar"), d.text(n, "decimalChar"))
	case field.Type == Boolean:
		for _, word := range slices.Concat(d.texts(n, "trueValues"), d.texts(n, "falseValues")) {
			if InferType(word) != Boolean {
				unchecked = "it has its own words for true and false"
			}
		}
	}
	if _, known := classify.ParseFormat(field.Format); field.Format != "" && !known {
		unchecked = "its format is not one that schemascope reads"
	}
	if unchecked != "" {
		field.Type, field.TypeName, field.Format = Unknown, "", ""
	}
	return field, unchecked
}

var patternToSpelling = strings.NewReplacer(
	"fmt:", "", "%Y", "YYYY", "%m", "MM", "%d", "DD", "%b", "Mon", "%B", "Mon", ":%S.%f", "", ":%SZ", "", ":%S", "",
	"%fZ", "", "T%H", " hh", "%H", "hh", "%I", "hh", "%M", "mm", "%p", "AM", "%z", "+zz")

// spellingOfPattern names the spelling of a strptime pattern. The name may be of none that exists.
func spellingOfPattern(pattern string) string {
	switch name := strings.TrimSuffix(patternToSpelling.Replace(pattern), "Z"); name {
	case "", "any":
		return ""
	case "default", "hh:mm", "YYYY-MM-DD", "YYYY-MM-DD hh:mm":
		return classify.ISO
	default:
		return name
	}
}

func spellingOfNumber(t Type, group, mark string) string {
	switch {
	case group == "" && (mark == "" || mark == "." || t == Integer):
		return ""
	case t == Integer:
		return "1" + group + "234"
	default:
		return "1" + group + "234" + cmp.Or(mark, ".") + "5"
	}
}
