package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/schema"
)

// Profile profiles a source against a schema. With a nil schema it profiles
// every table and column.
func Profile(ctx context.Context, declared *schema.Schema, source readers.Source, options Options) (*Report, error) {
	jobs, err := FindTables(ctx, declared, source, options.Tables)
	if err != nil {
		return nil, err
	}
	present := slices.DeleteFunc(slices.Clone(jobs), func(job Job) bool { return job.Table == nil })
	observations, err := Observe(ctx, present, options)
	if err != nil {
		return nil, err
	}
	report := &Report{Detailed: options.Details, Entities: make([]EntityReport, len(jobs))}
	for i, job := range jobs {
		if job.Table == nil {
			report.Entities[i] = reportAbsent(*job.Entity)
			continue
		}
		report.Entities[i], observations = reportPresent(job, observations[0], options), observations[1:]
	}
	return report, nil
}

// FindTables returns a job for each entity, whose Table is nil if the source has
// no such table. With a nil schema it returns one for each table. Picked, if not
// empty, keeps only the entities or tables so named.
func FindTables(ctx context.Context, declared *schema.Schema, source readers.Source, picked []string) ([]Job, error) {
	if declared == nil {
		return findEveryTable(ctx, source, picked)
	}
	if err := declared.Validate(); err != nil {
		return nil, err
	}
	isPicked := func(entity schema.Entity, name string) bool {
		return strings.EqualFold(name, entity.Name) || strings.EqualFold(name, entity.StoreName())
	}
	entities := slices.DeleteFunc(slices.Clone(declared.Entities), func(entity schema.Entity) bool {
		return len(picked) > 0 && !slices.ContainsFunc(picked, func(name string) bool { return isPicked(entity, name) })
	})
	if len(declared.Entities) == 1 && len(picked) == 1 && len(entities) == 0 {
		// The one entity describes whichever table was picked.
		jobs, err := findEveryTable(ctx, source, picked)
		if err != nil {
			return nil, err
		}
		jobs[0].Entity = &declared.Entities[0]
		return jobs, nil
	}
	for _, name := range picked {
		if !slices.ContainsFunc(entities, func(entity schema.Entity) bool { return isPicked(entity, name) }) {
			return nil, &schema.Error{Err: fmt.Errorf("the schema has no entity '%s'", name)}
		}
	}
	if lone, isLone := source.(readers.Lone); isLone && len(entities) == 1 {
		return []Job{{Table: lone.Only(), Entity: &entities[0]}}, nil
	}
	jobs := make([]Job, len(entities))
	for i, entity := range entities {
		table, err := source.Table(ctx, readers.TableName{Namespace: entity.Namespace, Name: entity.StoreName()})
		if errors.Is(err, readers.ErrNoTable) && entity.Path != "" {
			table, err = source.Table(ctx, readers.TableName{Name: entity.Path})
		}
		if jobs[i].Entity = &entities[i]; err == nil {
			jobs[i].Table = table
		} else if !errors.Is(err, readers.ErrNoTable) {
			return nil, err
		}
	}
	return jobs, nil
}

func findEveryTable(ctx context.Context, source readers.Source, picked []string) (jobs []Job, err error) {
	var names []readers.TableName
	for _, name := range picked {
		names = append(names, readers.TableName{Name: name})
	}
	if len(picked) == 0 {
		if names, err = source.Tables(ctx); err != nil {
			return nil, err
		}
	}
	for _, name := range names {
		table, err := source.Table(ctx, name)
		if errors.Is(err, readers.ErrNoTable) {
			err = fmt.Errorf("%w: '%s'", readers.ErrNoTable, name.Name)
		}
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, Job{Table: table})
	}
	return jobs, nil
}

func reportAbsent(entity schema.Entity) EntityReport {
	report := EntityReport{
		Name: entity.Name, Source: entity.StoreName(), Notes: SchemaNotes(entity),
		Findings: []Finding{{Kind: Removed, Count: 1, Message: "the table is missing"}},
	}
	for _, field := range entity.Fields {
		report.Fields = append(report.Fields, FieldReport{Name: field.Name, DeclaredType: field.Type.Canonical(), TypeOK: true})
	}
	return report
}

func reportPresent(job Job, o *Observation, options Options) EntityReport {
	entity := schema.Entity{Name: o.Table.Name}
	if job.Entity != nil {
		entity = *job.Entity
	} else {
		entity.Notes = o.hints()
		for _, column := range o.Columns {
			entity.Fields = append(entity.Fields, schema.Field{Name: column.Name, Nullable: true})
		}
	}
	comparison := Compare(entity, o, options)
	report := EntityReport{
		Name: entity.Name, Source: entity.StoreName(), Present: true, RowCount: o.Rows, Path: o.Path,
		Findings: comparison.Findings, Notes: slices.Concat(SchemaNotes(entity), o.Notes, comparison.Notes),
	}
	for i, field := range entity.Fields {
		compared := comparison.Fields[i]
		profiled := FieldReport{Name: field.Name, DeclaredType: field.Type.Canonical(), TypeOK: compared.TypeOK}
		if column := compared.Column; column != nil {
			profiled.Column, profiled.Present, profiled.InferredType = column.Name, true, column.InferredType()
			profiled.RowCount, profiled.NullCount = o.Rows, column.Nulls
			profiled.DistinctCount, profiled.DistinctApproximate = column.Distinct.Count, column.Distinct.Approximate
			if options.Details {
				profiled.Details = column.details(compared.Misfits)
			}
		}
		report.Fields = append(report.Fields, profiled)
	}
	return report
}

// SchemaNotes says what in an entity was not understood, and so is not checked.
func SchemaNotes(entity schema.Entity) []string {
	notes := slices.Clone(entity.Notes)
	for _, field := range entity.Fields {
		if field.Type == schema.Unknown && field.TypeName != "" {
			notes = append(notes, fmt.Sprintf("field '%s' has the unknown type '%s', so its values are not checked", field.Name, field.TypeName))
		}
	}
	return notes
}
