package schema_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/schemascope/schemascope/schema"
)

func TestTXTFieldLines(t *testing.T) {
	for _, c := range []struct {
		line string
		want schema.Field
		note string
	}{
		{line: "a: timestamp(3) with time zone NOT NULL", want: schema.Field{Name: "a", Type: schema.Datetime, TypeName: "timestamp(3) with time zone"}},
		{line: "a: Primary Key int", want: schema.Field{Name: "a", Type: schema.Integer, TypeName: "int", PrimaryKey: true}},
		{line: "a: int pk null", want: schema.Field{Name: "a", Type: schema.Integer, TypeName: "int", PrimaryKey: true, Nullable: true}},
		{line: "a: int, required, unique", want: schema.Field{Name: "a", Type: schema.Integer, TypeName: "int", Unique: true}},
		{line: "a: enum('pk', 'not null)')", want: schema.Field{Name: "a", Type: schema.String, TypeName: "enum('pk', 'not null)')", Nullable: true}},
		{line: "a: Nullable(Int32)", want: schema.Field{Name: "a", Type: schema.Integer, TypeName: "Nullable(Int32)", Nullable: true}},
		{line: "a: null", want: schema.Field{Name: "a", Type: schema.Null, TypeName: "null", Nullable: true}},
		{line: "a: varchar(9)[]", want: schema.Field{Name: "a", TypeName: "varchar(9)[]", Nullable: true}},
		{line: "a: intger notnull", want: schema.Field{Name: "a", TypeName: "intger"}},
		{line: "a: int mandatory", want: schema.Field{Name: "a", Type: schema.Integer, TypeName: "int", Nullable: true}, note: "line 2 of the schema: 'mandatory'"},
		{line: "a:", want: schema.Field{Name: "a", Nullable: true}},
		{line: "entity id: int", want: schema.Field{Name: "entity id", Type: schema.Integer, TypeName: "int", Nullable: true}},
		{line: "entity: int", want: schema.Field{Name: "entity", Type: schema.Integer, TypeName: "int", Nullable: true}},
		{line: "Order #: int # not null", want: schema.Field{Name: "Order #", Type: schema.Integer, TypeName: "int", Nullable: true}},
		{line: `"hh:mm\n": time`, want: schema.Field{Name: "hh:mm\n", Type: schema.Time, TypeName: "time", Nullable: true}},
	} {
		entity := mustLoad(t, "s.txt", "entity t\n"+c.line).Entities[0]
		notes := strings.Join(entity.Notes, "\n")
		if !reflect.DeepEqual(entity.Fields[0], c.want) || !strings.Contains(notes, c.note) || (notes == "") != (c.note == "") {
			t.Errorf("%s: got %+v and notes %q", c.line, entity.Fields[0], notes)
		}
	}
}

// FuzzTXT checks that any text is refused or else survives being written and read again.
func FuzzTXT(f *testing.F) {
	f.Add(treeSchemas["txt"])
	f.Add("entity \"a:b\":\n\"#\": enum('x', ')') primary key null, unique <\nb: int [] (\n")
	f.Add("ENTITY entity\nentity x: Nullable(array<int>) not\n")
	f.Fuzz(func(t *testing.T, text string) {
		first, err := schema.Parse("s.txt", []byte(text), schema.FormatTXT)
		if err != nil {
			if strings.Contains(err.Error(), "\n") {
				t.Fatalf("an error of several lines: %q", err)
			}
			return
		}
		written, err := first.Marshal(schema.FormatTXT)
		if err != nil {
			t.Fatal(err)
		}
		second, err := schema.Parse("s.txt", written, schema.FormatTXT)
		if err != nil {
			t.Fatalf("%v in\n%s", err, written)
		}
		if again, _ := second.Marshal(schema.FormatTXT); string(again) != string(written) {
			t.Fatalf("wrote\n%s\nand then\n%s", written, again)
		}
	})
}
