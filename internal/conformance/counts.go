package conformance

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/schemascope/schemascope/pipeline"
	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/schema"
)

func (e Engine) cases() []Case {
	return append([]Case{
		{e.Integer, []string{"-9223372036854775807", "0", "9223372036854775807"}, 3, schema.Integer},
		{e.Integer, []string{"0", "1"}, 2, schema.Boolean},
		{e.Integer, nil, 0, schema.Unknown},
		{e.Text, []string{"'a'", "'A'", "'a '", "'ä'", "''", "' '"}, 6, schema.String},
		{e.Text, []string{"'1'", "'01'", "'-7'"}, 3, schema.Integer},
		// Only a value between the least and the greatest rules numbers out.
		{e.Text, []string{"'1'", "'2x'", "'3'"}, 3, schema.String},
		{e.Text, []string{"'yes'", "'YES'", "'no'"}, 3, schema.Boolean},
		{e.Text, []string{"'31/01/2024'", "'01/02/2024'"}, 2, schema.Date},
	}, e.Cases...)
}

func (e Engine) testValues(t *testing.T) {
	cases := e.cases()
	longest := slices.MaxFunc(cases, func(a, b Case) int { return len(a.Values) - len(b.Values) })
	columns, rows := make([]string, len(cases)), make([]string, 2*len(longest.Values)+1)
	entity := schema.Entity{Name: "cases"}
	for i, c := range cases {
		entity.Fields = append(entity.Fields, schema.Field{Name: fmt.Sprint("c", i), Unique: true})
		columns[i] = fmt.Sprint("c", i, " ", c.Type)
		for row := range rows {
			rows[row] += ", " + append(slices.Clone(c.Values), "NULL")[min(row/2, len(c.Values))]
		}
	}
	for row := range rows {
		rows[row] = rows[row][len(", "):]
	}
	e.create(t, entity.Name, columns, rows...)

	for i, field := range Agreed(t, e.URL, entity, pipeline.Options{}).Fields {
		c := cases[i]
		if nulls := int64(len(rows) - 2*len(c.Values)); field.NullCount != nulls || field.DistinctCount != c.Distinct || field.InferredType != c.Inferred {
			t.Errorf("%s %v: got %d nulls, %d distinct, %s; want %d, %d, %s",
				c.Type, c.Values, field.NullCount, field.DistinctCount, field.InferredType, nulls, c.Distinct, c.Inferred)
		}
	}
	Agreed(t, e.URL, entity, pipeline.Options{NullTokens: []string{"a", "yes"}})
	for _, declared := range []schema.Type{schema.Boolean, schema.Integer, schema.Datetime} {
		for i := range entity.Fields {
			entity.Fields[i].Type = declared
		}
		Agreed(t, e.URL, entity, pipeline.Options{})
	}
	e.testEstimates(t, cases)
	e.testDetails(t)
}

func (e Engine) testEstimates(t *testing.T, cases []Case) {
	report, err := Profile(t.Context(), e.URL, readers.PushdownOn, schema.Entity{Name: "cases"}, pipeline.Options{Distinct: pipeline.DistinctApprox})
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range cases {
		field := fieldNamed(report, fmt.Sprint("c", i))
		if miss := field.DistinctCount - c.Distinct; miss < -1 || miss > 1 || miss != 0 && !field.DistinctApproximate {
			t.Errorf("%s %v: estimated %d distinct, want %d", c.Type, c.Values, field.DistinctCount, c.Distinct)
		}
	}
}

func fieldNamed(report pipeline.EntityReport, name string) pipeline.FieldReport {
	return report.Fields[slices.IndexFunc(report.Fields, func(field pipeline.FieldReport) bool { return field.Name == name })]
}

func (e Engine) testDetails(t *testing.T) {
	entity, options := schema.Entity{Name: "cases"}, pipeline.Options{Details: true}
	streamed, err := Profile(t.Context(), e.URL, readers.PushdownOff, entity, options)
	if err != nil {
		t.Fatal(err)
	}
	pushed, err := Profile(t.Context(), e.URL, readers.PushdownOn, entity, options)
	if err != nil {
		t.Fatal(err)
	}
	for i, field := range streamed.Fields {
		if !reflect.DeepEqual(field, pushed.Fields[i]) {
			both, _ := json.Marshal([]pipeline.FieldReport{field, pushed.Fields[i]})
			t.Errorf("the details differ by mode: %s", both)
		}
	}
}

func (e Engine) testNames(t *testing.T) {
	const table = "Order; items' $1"
	names := []string{"select", "Two Words", "größe", `say "hi"`, "back`tick", "it's 100%?", "{}", "a.b", "rowid"}
	var columns, values []string
	for i, name := range names {
		columns, values = append(columns, e.quote(name)+" "+e.Integer), append(values, fmt.Sprint(i+2))
	}
	e.create(t, table, columns, strings.Join(values, ", "))
	e.Exec(t, "CREATE VIEW "+e.quote("a view")+" AS SELECT * FROM "+e.quote(table))

	for _, asked := range []string{table, strings.ToUpper(table), "A View"} {
		entity := schema.Entity{Name: asked}
		for _, name := range names {
			entity.Fields = append(entity.Fields, schema.Field{Name: name, Type: schema.Integer})
		}
		report := Agreed(t, e.URL, entity, pipeline.Options{})
		if report.RowCount != 1 || len(report.Findings) > 0 {
			t.Errorf("%s: got %d rows and findings %v", asked, report.RowCount, Findings(report))
		}
	}
}

func (e Engine) testEmpty(t *testing.T) {
	e.create(t, "vacant", []string{"n " + e.Integer, "s " + e.Text})
	fields := []schema.Field{{Name: "n", Type: schema.Integer}, {Name: "s", Type: schema.Date}, {Name: "gone"}}
	report := Agreed(t, e.URL, schema.Entity{Name: "vacant", Fields: fields}, pipeline.Options{})
	if !report.Present || report.RowCount != 0 || report.Fields[1].InferredType != schema.Unknown || report.Fields[2].Present {
		t.Errorf("an empty table gave %+v", report)
	}
	if Agreed(t, e.URL, schema.Entity{Name: "absent", Fields: fields}, pipeline.Options{}).Present {
		t.Error("an absent table is present")
	}
}

func (e Engine) testKeys(t *testing.T) {
	e.create(t, "keyed", []string{"n " + e.Integer, "s " + e.Text, "qty " + e.Text, "note " + e.Text},
		"1, 'a', '1', 'N_A'", "1, 'A', 'N_A', ' N_A '", "1, 'a', '3', 'NxA'", "2, 'a', ' N_A', 'word'",
		"2, NULL, '5', 'word'", "2, NULL, '6', NULL", "3, 'N_A', '7', 'N_A!'", "3, 'N_A', 'x', 'N_A'")
	entity := schema.Entity{Name: "keyed", Fields: []schema.Field{
		{Name: "n", PrimaryKey: true}, {Name: "s", PrimaryKey: true},
		{Name: "qty", Type: schema.Integer, Nullable: true}, {Name: "note", Type: schema.String, Unique: true},
	}}
	check := func(options pipeline.Options, want ...string) {
		t.Helper()
		got := Findings(Agreed(t, e.URL, entity, options))
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("got findings %q, want %q", got, want)
		}
	}
	check(pipeline.Options{}, "key n,s 2", "key note 2", "nullability note 1", "nullability s 2", "type qty 3")
	check(pipeline.Options{NullTokens: []string{"N_A"}}, "key n,s 1", "key note 1", "nullability note 4", "nullability s 4", "type qty 1")
	entity.Fields = entity.Fields[3:]
	check(pipeline.Options{NullTokens: []string{"N_A", "'"}}, "added n 1", "added qty 1", "added s 1", "key note 1", "nullability note 4")

	for name, mode := range Modes {
		if report, err := Profile(t.Context(), e.URL, mode, entity, pipeline.Options{Sample: 3}); err != nil || report.RowCount != 3 {
			t.Errorf("%s: a sample of 3 gave %d rows, %v", name, report.RowCount, err)
		}
		absent := schema.Entity{Name: "keyed", Fields: []schema.Field{{Name: "gone"}}}
		if report, err := Profile(t.Context(), e.URL, mode, absent, pipeline.Options{}); err != nil || report.RowCount != 8 {
			t.Errorf("%s: with no column to read, got %d rows, %v", name, report.RowCount, err)
		}
	}
}

func (e Engine) testWide(t *testing.T) {
	const width = 450 // More aggregates than PostgreSQL allows in one query.
	var columns, first, second []string
	for i := range width {
		columns = append(columns, fmt.Sprint("c", i, " ", e.Integer))
		first, second = append(first, "2"), append(second, fmt.Sprint(2+i%2))
	}
	e.create(t, "wide", columns, strings.Join(first, ", "), strings.Join(second, ", "))
	report := Agreed(t, e.URL, schema.Entity{Name: "wide"}, pipeline.Options{})
	if len(report.Fields) != width {
		t.Fatalf("got %d fields", len(report.Fields))
	}
	for i, field := range report.Fields {
		if field.DistinctCount != int64(1+i%2) {
			t.Errorf("%s has %d distinct values", field.Name, field.DistinctCount)
		}
	}
}
