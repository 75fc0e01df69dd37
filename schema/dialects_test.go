package schema_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/schemascope/schemascope/schema"
)

// assertReadsAs compares a file in another tool's format with our own YAML.
func assertReadsAs(t *testing.T, name, content, entities string) *schema.Schema {
	t.Helper()
	got, want := mustLoad(t, name, content), mustLoad(t, "want.yaml", "entities:"+entities)
	want.Name, want.Scope = got.Name, got.Scope
	assertSame(t, got, want, name)
	return got
}

func TestJSONSchemaAsGeneratorsWriteIt(t *testing.T) {
	assertReadsAs(t, "orders.schema.json", `{
		"$schema": "https://json-schema.org/draft/2020-12/schema", "type": "array",
		"items": {"allOf": [{"$ref": "#/$defs/Base"}, {"required": ["on", "who", "kg", "old"], "properties": {
			"on": {"anyOf": [{"type": "string", "format": "date"}, {"type": "null"}]},
			"kg": {"type": ["integer", "number"]},
			"old": {"type": "boolean", "nullable": true},
			"tags": {"type": "array", "items": {"properties": {"x": {}}}},
			"who": {"$ref": "#/$defs/Person"},
			"anything": true}}]},
		"$defs": {
			"Base": {"required": ["id"], "properties": {"id": {"type": "integer"}}},
			"Person": {"required": ["name"], "properties": {"name": {"type": "string"}, "boss": {"$ref": "#/$defs/Person"}}}}}`, `
- name: orders
  fields:
  - {name: id, type: integer, nullable: false}
  - {name: on, type: date}
  - {name: kg, type: float, nullable: false}
  - {name: old, type: boolean}
  - {name: tags, type: array}
  - {name: who, type: object, nullable: false}
  - {name: who.name, type: string, nullable: false}
  - {name: who.boss, type: object}
  - {name: anything}`)
}

func TestJSONSchemaReferencesAreBounded(t *testing.T) {
	bomb := func(level string) string {
		var defs []string
		for i := range 60 {
			defs = append(defs, fmt.Sprintf(`"d%d": `+level, i, i+1, i+1))
		}
		return `{"$ref": "#/$defs/d0", "$defs": {` + strings.Join(defs, ",") + `, "d60": {"properties": {"x": {}}}}}`
	}
	for content, want := range map[string]string{
		`{"properties": {"a": {"$ref": "#/properties/a"}}}`:                                  "limit of 200 levels",
		`{"properties": {"a": {"$ref": "https://example.com/a.json"}}}`:                      "must point to a key of this file",
		bomb(`{"allOf": [{"$ref": "#/$defs/d%d"}, {"$ref": "#/$defs/d%d"}]}`):                "references go past the limit",
		bomb(`{"properties": {"a": {"$ref": "#/$defs/d%d"}, "b": {"$ref": "#/$defs/d%d"}}}`): "limit of 20000 columns",
	} {
		if _, err := load(t, "s.json", content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %q", content, err, want)
		}
	}
}

func TestDataPackage(t *testing.T) {
	assertReadsAs(t, "datapackage.yml", `
name: farm
resources:
- {name: readme, path: README.md}
- name: harvest
  path: data/harvest-2024.csv
  dialect: {header: false}
  schema:
    primaryKey: id
    missingValues: ["", NA]
    fields:
    - {name: id, type: integer}
    - {name: year, type: year, constraints: {required: true, unique: true}}
    - {name: on, type: date, format: "%d.%m.%Y", missingValues: [{value: "-", label: skipped}]}
    - {name: at, type: datetime, format: "%m/%d/%Y %I:%M:%S %p", missingValues: []}
    - {name: kg, type: number, decimalChar: ",", groupChar: ".", missingValues: []}
`, `
- name: harvest
  source: harvest-2024
  header: false
  fields:
  - {name: id, type: integer, primary_key: true, null_values: [NA]}
  - {name: year, type: integer, nullable: false, unique: true, null_values: [NA]}
  - {name: on, type: date, format: DD.MM.YYYY, null_values: ["-"]}
  - {name: at, type: datetime, format: "MM/DD/YYYY hh:mm AM"}
  - {name: kg, type: float, format: "1.234,5"}`)
}

func TestFrictionlessSpellingsThatWeCannotReadAreNoted(t *testing.T) {
	entity := mustLoad(t, "s.json", `{"fields": [{"name": "a", "type": "date", "format": "%y%j"},
		{"name": "b", "type": "boolean", "trueValues": ["ja"]}, {"name": "c", "type": "number", "bareNumber": false}]}`).Entities[0]
	if len(entity.Notes) != 3 || slices.ContainsFunc(entity.Fields, func(f schema.Field) bool { return f.Type != schema.Unknown }) {
		t.Errorf("got %+v", entity)
	}
}

func TestDataPackageSchemaFiles(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "t.yaml"), []byte("fields: [{name: a, type: integer}]"), 0o600); err != nil {
		t.Fatal(err)
	}
	parse := func(reference string) (*schema.Schema, error) {
		return schema.Parse(filepath.Join(dir, "p.json"), []byte(`{"resources": [{"name": "t", "schema": "`+reference+`"}]}`), "")
	}
	if s, err := parse("t.yaml"); err != nil || s.Entities[0].Fields[0].Type != schema.Integer {
		t.Errorf("got %+v, %v", s, err)
	}
	for _, outside := range []string{"../t.yaml", "/t.yaml", "https://example.com/t.json"} {
		if _, err := parse(outside); err == nil || !strings.Contains(err.Error(), "in the package's folder") {
			t.Errorf("%s: got %v", outside, err)
		}
	}
}

func TestScopeFiles(t *testing.T) {
	s := assertReadsAs(t, "db.scope.json", `{"connectionName": "db", "streams": ["a"], "schemas": [
		{"schema": "eu", "tables": [{"table": "t", "columns": [{"column": "b", "order": 7, "type": "double"}, {"column": "a", "order": 3, "type": null}]}]},
		{"schema": "us", "tables": [{"table": "t", "columns": [{"column": "a", "type": "null"}]}, {"table": "u", "columns": [{"column": "a"}]}]}]}`, `
- {name: eu.t, source: t, namespace: eu, fields: [{name: a}, {name: b, type: float}]}
- {name: us.t, source: t, namespace: us, fields: [{name: a}]}
- {name: u, namespace: us, fields: [{name: a}]}`)
	if s.Scope.Connection != "db" || !slices.Equal(s.Scope.Streams, []string{"a"}) {
		t.Errorf("got %+v", s.Scope)
	}
	assertReadsAs(t, "x.scope.json", `{"connectionName": "x", "fileprefix": "sales", "extension": "csv",
		"sheets": [{"sheet": "Sheet1", "hasHeaderLine": false, "columns": [{"column": "a", "order": 1, "type": "integer"}]}]}`, `
- {name: Sheet1, source: sales, header: false, fields: [{name: a, type: integer}]}`)
}

func TestUndatum(t *testing.T) {
	assertReadsAs(t, "t.json", `{"schema": "undatum.schema/1", "fields": [{"name": "a", "ftype": "HUGEINT", "is_array": false},
		{"name": "b", "ftype": "VARCHAR", "is_array": true}, {"name": "c", "ftype": "STRUCT(x INTEGER)"}, {"name": "d", "ftype": "DOUBLE[]"}]}`, `
- {name: t, fields: [{name: a, type: integer}, {name: b, type: array}, {name: c, type: object}, {name: d, type: array}]}`)
}

func arrowMessage(t *testing.T) []byte {
	t.Helper()
	metadata := arrow.MetadataFrom(map[string]string{"name": "t"})
	message, err := schema.MarshalArrow(arrow.NewSchema([]arrow.Field{
		{Name: "a", Type: arrow.PrimitiveTypes.Uint8, Metadata: metadata},
		{Name: "b", Type: &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.String}},
		{Name: "c", Type: arrow.ListOf(arrow.StructOf(arrow.Field{Name: "x", Type: arrow.FixedWidthTypes.Date64})), Nullable: true},
		{Name: "d", Type: arrow.MapOf(arrow.BinaryTypes.String, arrow.Null), Nullable: true},
		{Name: "e", Type: &arrow.Decimal256Type{Precision: 50, Scale: 2}, Nullable: true},
		{Name: "f", Type: arrow.StructOf(arrow.Field{Name: "at", Type: arrow.FixedWidthTypes.Timestamp_ns}), Nullable: true},
	}, &metadata))
	if err != nil {
		t.Fatal(err)
	}
	return message
}

func TestArrowSchema(t *testing.T) {
	assertReadsAs(t, "other.schema", string(arrowMessage(t)), `
- name: t
  fields: [{name: a, type: integer, nullable: false}, {name: b, type: string, nullable: false}, {name: c, type: array},
    {name: d, type: object}, {name: e, type: decimal}, {name: f, type: object}, {name: f.at, type: datetime}]`)
}

func TestDamagedArrowSchemaIsAnErrorOrASchema(t *testing.T) {
	message := arrowMessage(t)
	for at := 4; at < len(message); at++ {
		if _, err := schema.Parse("t.schema", message[:at], ""); err == nil {
			t.Errorf("cut at %d: no error", at)
		}
		for _, damage := range []byte{0x00, 0x7f, 0xff} {
			damaged := slices.Clone(message)
			damaged[at] = damage
			if s, err := schema.Parse("t.schema", damaged, ""); err == nil && s.Validate() != nil {
				t.Errorf("byte %d: an invalid schema", at)
			}
		}
	}
}

func TestIsFile(t *testing.T) {
	message := string(arrowMessage(t))
	for _, c := range []struct {
		name, content string
		want          bool
	}{
		{"s.json", "\ufeff" + `{"x": {"y": []}, "fields": []}`, true},
		{"s.json", `{"entities": [`, true},
		{"s.yml", "", true},
		{"s.txt", "# c\r\nentity t\r\n a: int\r\n", true},
		{"s", "entities: []", true},
		{"s.arrow", message, true},
		{"d.arrow", message + "\xff\xff\xff\xff\x00\x00\x00\x00", false},
		{"d.json", `[{"fields": 1}]`, false},
		{"d.json", `{"fields": 1}` + "\n" + `{"fields": 2}`, false},
		{"d.json", `{"a": "fields", "b": {"fields": 1}}`, false},
		{"d.txt", "entity id,name\n1,x\n", false},
		{"d", "[{\n\"entities\": 1}]", false},
		{"d", "a,b\n1,\"x\nfields: y\"\n", false},
		{"d.csv", "entity t\na: int\n", false},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		if err := os.WriteFile(path, []byte(c.content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := schema.IsFile(path); got != c.want {
			t.Errorf("%s with %.30q: got %v", c.name, c.content, got)
		}
	}
}
