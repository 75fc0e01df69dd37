package schema_test

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/schemascope/schemascope/kernels/classify"
	"github.com/schemascope/schemascope/schema"
)

// awkwardNames mean something else in one format or another.
var awkwardNames = []string{
	"id", "größe", "樫", "on", "No", "null", "~", "1.10", "2024-01-31", "12:30", "a: b", "# x", "Order #", " padded ",
	"two\nlines", "tab\t", `say "hi"`, `back\slash`, "<b>&amp;", "entity x", "entity", "<<", "*a", "[x], {y}", "it's", "a.b", "metadata",
}

func pick[T any](r *rand.Rand, items ...T) T { return items[r.IntN(len(items))] }

func someNames(r *rand.Rand, from []string, most int) []string {
	names := slices.Clone(from)
	r.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	return names[:1+r.IntN(most)]
}

func randomSchema(r *rand.Rand, names []string) *schema.Schema {
	s := &schema.Schema{Name: pick(r, "", "shop"), Version: pick(r, "", "1.10")}
	for _, name := range someNames(r, names, 3) {
		entity := schema.Entity{Name: name, Source: pick(r, "", "raw"), Namespace: pick(r, "", "sales"), Description: pick(r, names...), NoHeader: r.IntN(4) == 0}
		for _, name := range someNames(r, names, min(len(names), 6)) {
			entity.Fields = append(entity.Fields, randomField(r, name))
		}
		s.Entities = append(s.Entities, entity)
	}
	return s
}

func randomField(r *rand.Rand, name string) schema.Field {
	field := schema.Field{
		Name: name, Type: schema.Type(r.IntN(int(schema.Null) + 1)), Description: pick(r, "", "what it is"),
		Nullable: r.IntN(2) == 0, PrimaryKey: r.IntN(4) == 0, Unique: r.IntN(4) == 0,
		NullValues: pick(r, nil, nil, []string{"n/a"}, []string{"-", "NULL", "a, b"}),
	}
	if field.Type == schema.String {
		field.TypeName = pick(r, "", "object", "array")
	}
	if (field.Type.IsNumeric() || field.Type.IsTemporal()) && r.IntN(3) > 0 {
		field.Format = pick(r, classify.ISO, pick(r, slices.Collect(field.Type.Spellings().Each())...).Format())
	}
	return field
}

// summary lists what a schema means, leaving out how its types were written.
func summary(s *schema.Schema) []string {
	lines := []string{fmt.Sprintf("%q %q %+v", s.Name, s.Version, s.Scope)}
	for _, e := range s.Entities {
		lines = append(lines, fmt.Sprintf("entity %q source=%q in %q %q noHeader=%v notes=%q", e.Name, e.Source, e.Namespace, e.Description, e.NoHeader, e.Notes))
		for _, f := range e.Fields {
			lines = append(lines, fmt.Sprintf("%q.%q %v%s nullable=%v pk=%v unique=%v %q %q %q",
				e.Name, f.Name, f.Type, f.Shape(), f.Nullable, f.PrimaryKey, f.Unique, f.Format, f.NullValues, f.Description))
		}
	}
	return lines
}
