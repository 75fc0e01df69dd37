package drift

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/schema"
)

// declaredSource lets a schema stand where data would: it is a database that is all catalog.
type declaredSource struct {
	schema *schema.Schema
	// byName lists the entities under the lower-case name of their table.
	byName map[string][]schema.Entity
}

func newDeclaredSource(s *schema.Schema) declaredSource {
	source := declaredSource{s, map[string][]schema.Entity{}}
	for _, entity := range s.Entities {
		for _, name := range slices.Compact([]string{strings.ToLower(entity.StoreName()), strings.ToLower(entity.Name)}) {
			source.byName[name] = append(source.byName[name], entity)
		}
	}
	return source
}

func (s declaredSource) Tables(context.Context) ([]readers.TableName, error) {
	names := make([]readers.TableName, len(s.schema.Entities))
	for i, entity := range s.schema.Entities {
		names[i] = declaredTable{entity}.Name()
	}
	return names, nil
}

func (s declaredSource) Table(_ context.Context, name readers.TableName) (readers.Table, error) {
	candidates := s.byName[strings.ToLower(name.Name)]
	if len(candidates) == 0 {
		return nil, readers.ErrNoTable
	}
	exact := slices.IndexFunc(candidates, func(e schema.Entity) bool { return e.StoreName() == name.Name && e.Namespace == name.Namespace })
	return declaredTable{candidates[max(exact, 0)]}, nil
}

func (declaredSource) Close() error { return nil }

type declaredTable struct{ entity schema.Entity }

func (t declaredTable) Name() readers.TableName { return readers.TableName{Name: t.entity.Name} }

func (t declaredTable) Catalog(context.Context) (readers.Catalog, error) {
	return readers.Catalog{Entity: t.entity}, nil
}

func (declaredTable) Scan(context.Context, readers.Request) (readers.Scan, error) {
	return nil, errors.New("a schema has no rows")
}
