package drift_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/schemascope/schemascope/internal/testserver"
	"github.com/schemascope/schemascope/pipeline"
	"github.com/schemascope/schemascope/pipeline/drift"
	"github.com/schemascope/schemascope/pipeline/infer"
	"github.com/schemascope/schemascope/readers"
	_ "github.com/schemascope/schemascope/readers/postgres"
	"github.com/schemascope/schemascope/schema"
)

func TestADatabaseOnEitherSide(t *testing.T) {
	server := testserver.Postgres(t)
	server.Exec(t,
		`create table users (id bigint primary key, name text not null, born date, kg numeric(5, 2), tags int[], doc jsonb, at time, seen timestamptz, ok bool)`,
		`insert into users values (7, '-', '2000-01-31', 2.5, '{1}', '{}', '10:30', now(), true)`,
		`create table unused (id int)`,
		`create database later`)
	later := strings.TrimSuffix(server.URL, "postgres") + "later"
	testserver.Connect(t, "pgx", later).Exec(t, `create table users (id text, name text not null, birth date, kg int, tags int[], doc jsonb, at time, seen timestamptz, ok bool)`)

	source, err := readers.Open(t.Context(), server.URL, readers.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer source.Close()
	inferred, err := infer.Schema(t.Context(), source, pipeline.Options{Tables: []string{"users"}})
	if err != nil {
		t.Fatal(err)
	}
	text, err := inferred.Marshal(schema.FormatTXT)
	want := "entity users\n  id: integer pk\n  name: string not null\n  born: date\n  kg: decimal\n  tags: array\n  doc: json\n  at: time\n  seen: datetime\n  ok: boolean\n"
	if err != nil || string(text) != want {
		t.Fatalf("got %v and\n%s\nwant\n%s", err, text, want)
	}

	tables, err := infer.Source(t.Context(), source, pipeline.Options{})
	if err != nil {
		t.Fatal(err)
	}
	scope, err := infer.Scope(tables, server.URL, "")
	if err != nil || scope.Entities[0].Namespace != "public" || inferred.Entities[0].Namespace != "" {
		t.Errorf("only a scope file should keep the namespace: %+v, %v", scope, err)
	}

	declared := write(t, filepath.Join(t.TempDir(), "s.txt"), want)
	export := write(t, filepath.Join(t.TempDir(), "users.csv"), "id,name,born,kg,tags,doc,at,seen,ok\n8,x,2001-02-03,heavy,[2],{},11:00,2024-01-31 10:00+00,t\n")
	for _, c := range []struct{ before, after, want string }{
		{server.URL, server.URL, ""},
		{declared, server.URL, ""},
		{server.URL, declared, "removed unused"},
		{server.URL, export, "type kg number string"},
		{export, server.URL, "type kg string number"},
		{server.URL, later, "removed unused; added users birth date; type users id integer string; nullability users id; removed users born date"},
	} {
		difference, err := drift.Diff(t.Context(), c.before, c.after, drift.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := summary(difference.Comparison); got != c.want || strings.Contains(difference.Old+difference.New, "@") {
			t.Errorf("%s to %s:\n got %q\nwant %q", difference.Old, difference.New, got, c.want)
		}
	}
}
