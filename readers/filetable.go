package readers

import (
	"context"
	"errors"
	"fmt"
)

// fileTable is the table in a file, which is open only during a scan.
type fileTable struct {
	name, path string
	options    Options
}

func (t fileTable) Name() TableName { return TableName{Name: t.name} }

func (t fileTable) Scan(ctx context.Context, request Request) (Scan, error) {
	source, err := openFile(ctx, t.path, t.options)
	if err != nil {
		return nil, err
	}
	table, err := tableOfFile(ctx, source, t.path, t.name)
	if err != nil {
		return nil, errors.Join(err, source.Close())
	}
	scan, err := table.Scan(ctx, request)
	if err != nil {
		return nil, errors.Join(err, source.Close())
	}
	return fileScan{scan, source}, nil
}

type fileScan struct {
	Scan
	source Source
}

func (s fileScan) Close() error { return errors.Join(s.Scan.Close(), s.source.Close()) }

// tableOfFile returns the table that a file stands for: the one of that name,
// or of the file's own, or else its only one.
func tableOfFile(ctx context.Context, source Source, path, name string) (Table, error) {
	for _, candidate := range []string{name, nameFile(path).Stem} {
		if table, err := source.Table(ctx, TableName{Name: candidate}); !errors.Is(err, ErrNoTable) {
			return table, err
		}
	}
	if lone, ok := source.(Lone); ok {
		return lone.Only(), nil
	}
	names, err := source.Tables(ctx)
	if err != nil {
		return nil, err
	}
	if len(names) != 1 {
		return nil, fmt.Errorf("%s holds %d tables, and none is named '%s'", path, len(names), name)
	}
	return source.Table(ctx, names[0])
}

// rename returns a table under the name that its directory gives it.
func rename(table Table, name string) Table {
	if cataloged, ok := table.(Cataloged); ok {
		return renamedCataloged{renamed{table, name}, cataloged}
	}
	return renamed{table, name}
}

type renamed struct {
	Table
	name string
}

func (r renamed) Name() TableName { return TableName{Name: r.name} }

type renamedCataloged struct {
	renamed
	cataloged Cataloged
}

func (r renamedCataloged) Catalog(ctx context.Context) (Catalog, error) {
	catalog, err := r.cataloged.Catalog(ctx)
	catalog.Entity.Name, catalog.Entity.Source, catalog.Entity.Namespace = r.name, "", ""
	return catalog, err
}
