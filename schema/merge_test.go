package schema_test

import (
	"encoding/json"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/schemascope/schemascope/schema"
)

// fieldsOf lists every field's meaning in sorted order, without what a merge takes from its first side.
func fieldsOf(s *schema.Schema) []string {
	var lines []string
	for _, e := range s.Entities {
		for _, f := range e.Fields {
			f.Description = ""
			lines = append(lines, fmt.Sprintf("%s %+v", e.Name, f))
		}
	}
	slices.Sort(lines)
	return lines
}

func TestMergeIsCommutativeAndAssociative(t *testing.T) {
	names := []string{"a", "b", "c"}
	for seed := range uint64(3000) {
		r := rand.New(rand.NewPCG(seed, 3))
		a, b, c := randomSchema(r, names), randomSchema(r, names), randomSchema(r, names)
		before := fieldsOf(a)
		if ab, ba := fieldsOf(a.Merge(b)), fieldsOf(b.Merge(a)); !slices.Equal(ab, ba) {
			t.Fatalf("seed %d: not commutative:\n%q\n%q", seed, ab, ba)
		}
		if left, right := fieldsOf(a.Merge(b).Merge(c)), fieldsOf(a.Merge(b.Merge(c))); !slices.Equal(left, right) {
			t.Fatalf("seed %d: not associative:\n%q\n%q", seed, left, right)
		}
		if !slices.Equal(before, fieldsOf(a)) {
			t.Fatalf("seed %d: Merge changed its receiver", seed)
		}
	}
}

func ExampleEntity_Merge() {
	january := schema.Entity{Name: "sales", Fields: []schema.Field{{Name: "id", Type: schema.Integer}, {Name: "kg", Type: schema.Integer}}}
	february := schema.Entity{Name: "sales", Fields: []schema.Field{{Name: "kg", Type: schema.Float}, {Name: "id", Type: schema.Integer}, {Name: "on", Type: schema.Date}}}
	merged := january.Merge(february)
	for _, field := range merged.Fields {
		fmt.Println(field.Name, field.Type, field.Nullable)
	}
	fmt.Println(merged.ValidateColumn("price"))
	// Output:
	// id integer false
	// kg float false
	// on date true
	// column 'price' not found in entity 'sales'
}

func TestCoerceAndCompare(t *testing.T) {
	for _, c := range []struct {
		types      string
		comparable bool
	}{
		{"integer float float", true}, {"float decimal decimal", true}, {"integer decimal decimal", true},
		{"date datetime datetime", true}, {"time date datetime", true}, {"null integer integer", true},
		{"unknown null null", true}, {"json json json", true}, {"integer string string", false},
		{"boolean integer string", false}, {"json date string", false},
	} {
		names := strings.Fields(c.types)
		a, b, want := schema.NormalizeType(names[0]), schema.NormalizeType(names[1]), schema.NormalizeType(names[2])
		if a.Coerce(b) != want || b.Coerce(a) != want || a.IsComparable(b) != c.comparable || b.IsComparable(a) != c.comparable {
			t.Errorf("%s: coerced to %v, comparable %v", c.types, a.Coerce(b), a.IsComparable(b))
		}
	}
}

func TestTypeOf(t *testing.T) {
	seven := 7
	for want, values := range map[schema.Type][]any{
		schema.Null:     {nil, "", " ", (*int)(nil)},
		schema.Boolean:  {true, "TRUE", "no"},
		schema.Integer:  {42, 1, uint8(0), "-12", "1", &seven, big.NewInt(5), json.Number("3")},
		schema.Float:    {3.14, float32(2), "99.99", "1.23e-4", "2,5"},
		schema.Decimal:  {"0.12345678901234567890", big.NewRat(1, 3)},
		schema.Date:     {"2024-01-15", "01/15/2024"},
		schema.Time:     {"14:30:00", "2:30 PM"},
		schema.Datetime: {"2024-01-15T14:30:00", time.Now(), new(time.Time)},
		schema.JSON:     {`{"a": 1}`, "[1, 2]", map[string]int{}, []int{1}},
		schema.String:   {"hello", "NA", "{", "1_000", []byte("x"), time.Second},
	} {
		for _, value := range values {
			if got := schema.TypeOf(value); got != want {
				t.Errorf("TypeOf(%#v) = %v, want %v", value, got, want)
			}
		}
	}
}

func TestTypeOfManyValues(t *testing.T) {
	for _, c := range []struct {
		values           []any
		common, inferred schema.Type
	}{
		{nil, schema.Null, schema.Unknown},
		{[]any{1, nil, 3}, schema.Integer, schema.Integer},
		{[]any{"0", 1}, schema.Integer, schema.Boolean},
		{[]any{"yes", "0"}, schema.Boolean, schema.Boolean},
		{[]any{1, 2.5}, schema.Float, schema.Float},
		{[]any{1.5, big.NewRat(1, 3)}, schema.Decimal, schema.Float},
		{[]any{"2024-01-01", time.Now()}, schema.Datetime, schema.Datetime},
		{[]any{"2024-01-01", "14:30"}, schema.Datetime, schema.String},
		{[]any{"13/01/2024", "01/13/2024"}, schema.String, schema.String},
		{[]any{1, "hello"}, schema.String, schema.String},
	} {
		if common, inferred := schema.CommonType(c.values...), schema.InferType(c.values...); common != c.common || inferred != c.inferred {
			t.Errorf("%v: common %v and inferred %v, want %v and %v", c.values, common, inferred, c.common, c.inferred)
		}
	}
}
