package schema_test

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/schemascope/schemascope/schema"
)

// forget clears what a format has no place for.
func forget(s *schema.Schema, format schema.Format) {
	if format == schema.FormatJSON || format == schema.FormatYAML || format == schema.FormatXML {
		return
	}
	several := len(s.Entities) > 1
	dataPackage := format == schema.FormatFrictionless && several
	if !dataPackage {
		s.Version = ""
	}
	if !dataPackage && (format != schema.FormatJSONSchema || !several) {
		s.Name = ""
	}
	described := format == schema.FormatJSONSchema || format == schema.FormatFrictionless
	for i := range s.Entities {
		e := &s.Entities[i]
		if !dataPackage {
			e.Source = ""
		}
		if format != schema.FormatScope || s.Scope.FilePrefix != "" {
			e.Namespace = ""
		}
		e.NoHeader = e.NoHeader && (dataPackage || s.Scope.FilePrefix != "")
		if described {
			continue
		}
		e.Description = ""
		for j := range e.Fields {
			f := &e.Fields[j]
			f.Description, f.Format, f.NullValues = "", "", nil
			if format == schema.FormatScope {
				*f = schema.Field{Name: f.Name, Nullable: true, Type: []schema.Type{schema.Unknown, schema.String, schema.Integer, schema.Float}[f.Type%4]}
			}
		}
	}
}

func TestRoundTrip(t *testing.T) {
	for _, format := range schema.WritableFormats() {
		for seed := range uint64(300) {
			r := rand.New(rand.NewPCG(seed, 1))
			want := randomSchema(r, awkwardNames)
			if format == schema.FormatScope {
				want.Scope = pick(r, schema.Scope{Connection: "db", Streams: []string{"a", "b"}}, schema.Scope{Connection: "x", FilePrefix: "sales", Extension: "xlsx"})
				slices.SortStableFunc(want.Entities, func(a, b schema.Entity) int { return strings.Compare(a.Namespace, b.Namespace) })
			}
			forget(want, format)
			text, err := want.Marshal(format)
			if err != nil {
				t.Fatal(err)
			}
			got, err := schema.Parse("file", text, "")
			if err != nil {
				t.Fatalf("%s, seed %d: %v\n%s", format, seed, err, text)
			}
			assertSame(t, got, want, string(text))
		}
	}
}

func assertSame(t *testing.T, got, want *schema.Schema, context string) {
	t.Helper()
	if g, w := summary(got), summary(want); !slices.Equal(g, w) {
		t.Fatalf("got\n%s\nwant\n%s\nfrom\n%s", strings.Join(g, "\n"), strings.Join(w, "\n"), context)
	}
}

func TestArrowRoundTrip(t *testing.T) {
	for seed := range uint64(200) {
		entity := randomSchema(rand.New(rand.NewPCG(seed, 2)), awkwardNames).Entities[0]
		want := &schema.Schema{Entities: []schema.Entity{{Name: entity.Name}}}
		for _, f := range entity.Fields {
			if f.Type != schema.Null {
				f.PrimaryKey, f.Unique, f.Description = false, false, ""
				want.Entities[0].Fields = append(want.Entities[0].Fields, f)
			}
		}
		if want.Validate() != nil {
			continue
		}
		message, err := schema.MarshalArrow(want.Entities[0].Arrow())
		if err != nil {
			t.Fatal(err)
		}
		got, err := schema.Parse("t.schema", message, "")
		if err != nil {
			t.Fatal(err)
		}
		assertSame(t, got, want, "Arrow")
	}
}

func TestNestedFieldsNestInJSONSchema(t *testing.T) {
	want := mustLoad(t, "s.txt", "entity t\nwho: object not null\nwho.name: string not null\nwho.home: object\nwho.home.zip: int\nv1.2: float")
	text, err := want.Marshal(schema.FormatJSONSchema)
	if err != nil || strings.Contains(string(text), "who.") || !strings.Contains(string(text), `"v1.2"`) {
		t.Fatalf("%v\n%s", err, text)
	}
	assertSame(t, mustLoad(t, "s.json", string(text)), want, string(text))
}

func TestXMLRefusesWhatItCannotHold(t *testing.T) {
	s := mustLoad(t, "s.txt", "entity t\n\"a\\x00\": int")
	if _, err := s.Marshal(schema.FormatXML); err == nil || !strings.Contains(err.Error(), `'a\x00'`) {
		t.Errorf("got %v", err)
	}
}

// The files in testdata/v1 are as the first release writes them. They must go on loading, unedited.
func TestFilesOfTheFirstReleaseLoad(t *testing.T) {
	for name, format := range map[string]schema.Format{
		"shop.yaml": schema.FormatYAML, "shop.json": schema.FormatJSON, "shop.xml": schema.FormatXML, "shop.txt": schema.FormatTXT,
		"shop.schema.json": schema.FormatJSONSchema, "datapackage.json": schema.FormatFrictionless,
	} {
		want := &schema.Schema{Name: "shop", Version: "1", Entities: []schema.Entity{
			{Name: "orders", Source: "raw_orders", Description: "One row for each order", Fields: []schema.Field{
				{Name: "id", Type: schema.Integer, PrimaryKey: true, Format: "iso"},
				{Name: "code", Type: schema.String, Unique: true},
				{Name: "kg", Type: schema.Decimal, Nullable: true, Format: "1.234,5", NullValues: []string{"n/a"}},
				{Name: "on", Type: schema.Date, Nullable: true, Format: "DD.MM.YYYY"},
				{Name: "at", Type: schema.Datetime, Nullable: true, Format: "MM/DD/YYYY hh:mm AM"},
				{Name: "who", Type: schema.String, TypeName: "object", Nullable: true},
				{Name: "who.name", Type: schema.String, Nullable: true},
			}},
			{Name: "Towns", Namespace: "geo", NoHeader: true, Fields: []schema.Field{{Name: "name", Type: schema.String, Nullable: true}}},
		}}
		forget(want, format)
		got, err := schema.Load(filepath.Join("testdata", "v1", name))
		if err != nil {
			t.Fatal(err)
		}
		assertSame(t, got, want, name)
	}
}
