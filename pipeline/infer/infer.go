// Package infer writes down the schema that data has.
//
// A file is described as a loader needs it, from every row. A database table is
// described from its catalog.
package infer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/schemascope/schemascope/pipeline"
	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/schema"
)

// Table is the description of one table.
type Table struct {
	// Entity has no fields if the table has no columns. Its notes say what was guessed.
	Entity schema.Entity
	// Observation is nil if no row was read.
	Observation *pipeline.Observation
	// Cataloged is set for a database table. Namespace is then the one that holds it,
	// which Entity leaves out, so that it suits a copy of the table elsewhere.
	Cataloged bool
	Namespace string
}

// Schema returns the schema of a source's tables, or of those in options.Tables.
// Unless options.Sample is set, the source passes it.
func Schema(ctx context.Context, source readers.Source, options pipeline.Options) (*schema.Schema, error) {
	options.Distinct = pipeline.DistinctNone
	tables, err := Source(ctx, source, options)
	if err != nil {
		return nil, err
	}
	return Join(tables)
}

// Join returns the schema of those tables that have columns, in schemascope's own type names.
func Join(tables []Table) (*schema.Schema, error) {
	s := &schema.Schema{}
	for _, table := range tables {
		entity := table.Entity
		entity.Fields = slices.Clone(entity.Fields)
		for i, field := range entity.Fields {
			if field.Shape() == schema.Scalar {
				entity.Fields[i].TypeName = ""
			}
		}
		if len(entity.Fields) > 0 {
			s.Entities = append(s.Entities, entity)
		}
	}
	switch {
	case len(tables) == 0:
		return nil, errors.New("there are no tables")
	case len(s.Entities) == 0:
		return nil, fmt.Errorf("table '%s' has no columns", tables[0].Entity.Name)
	}
	if err := s.Validate(); err != nil {
		// The fault is the data's.
		return nil, fmt.Errorf("no schema can describe this: %s", err.Error())
	}
	return s, nil
}

// Source describes a source's tables, or those in options.Tables.
func Source(ctx context.Context, source readers.Source, options pipeline.Options) ([]Table, error) {
	jobs, err := pipeline.FindTables(ctx, nil, source, options.Tables)
	if err != nil {
		return nil, err
	}
	tables := make([]readers.Table, len(jobs))
	for i, job := range jobs {
		tables[i] = job.Table
	}
	return Tables(ctx, tables, options)
}

// Tables describes some tables, side by side. Set options.Distinct to DistinctNone
// unless their observations' counts or samples are wanted.
func Tables(ctx context.Context, tables []readers.Table, options pipeline.Options) ([]Table, error) {
	described := make([]Table, len(tables))
	var files, advisory []int
	for i, table := range tables {
		cataloged, ok := table.(readers.Cataloged)
		if !ok {
			files = append(files, i)
			continue
		}
		catalog, err := cataloged.Catalog(ctx)
		if err != nil {
			return nil, err
		}
		if described[i] = fromCatalog(catalog); catalog.Advisory {
			advisory = append(advisory, i)
		}
	}
	scan := func(which []int, asLoader bool) error {
		options.AsLoader = asLoader
		jobs := make([]pipeline.Job, len(which))
		for j, i := range which {
			if jobs[j].Table = tables[i]; described[i].Cataloged {
				jobs[j].Entity = &described[i].Entity
			}
		}
		observations, err := pipeline.Observe(ctx, jobs, options)
		for j, o := range observations {
			described[which[j]].take(o, options)
		}
		return err
	}
	// Cells are held to the profile's own test, which a loader's is laxer than.
	if err := scan(advisory, false); err != nil {
		return nil, err
	}
	if err := scan(files, true); err != nil {
		return nil, err
	}
	return described, nil
}

func (t *Table) take(o *pipeline.Observation, options pipeline.Options) {
	if t.Observation = o; t.Cataloged {
		widen(&t.Entity, o, options)
		return
	}
	t.Entity = schema.Entity{Name: o.Table.Name, NoHeader: o.Positional, Notes: slices.Clone(o.Notes)}
	for _, column := range o.Columns {
		if strings.TrimSpace(column.Name) == "" {
			t.Entity.Notes = append(t.Entity.Notes, "a column with a blank name is left out, since no field can have one")
		} else {
			t.Entity.Fields = append(t.Entity.Fields, Field(column, options))
		}
	}
	if len(t.Entity.Fields) == 0 {
		t.Entity.Notes = append(t.Entity.Notes, "it has no columns, and is left out")
	}
}
