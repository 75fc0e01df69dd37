package infer

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/schemascope/schemascope/schema"
)

// SetPaths gives each table that is one file within a folder its path from there,
// which a data package needs.
func SetPaths(tables []Table, folder string) {
	for i, table := range tables {
		if path, err := filepath.Rel(folder, table.path()); err == nil && table.path() != "" && path != "." && filepath.IsLocal(path) {
			tables[i].Entity.Path = filepath.ToSlash(path)
		}
	}
}

func (t Table) path() string {
	if t.Observation == nil {
		return ""
	}
	return t.Observation.Path
}

// Scope is Join for a scope file. It keeps a database's namespaces, and takes any other
// tables for the sheets of data, which is what was opened to find them. An empty
// connection is named after that.
func Scope(tables []Table, data, connection string) (*schema.Schema, error) {
	tables = slices.Clone(tables)
	for i, table := range tables {
		if table.Cataloged {
			// SQLite's one namespace goes by this name.
			tables[i].Entity.Namespace = cmp.Or(table.Namespace, "main")
		}
	}
	s, err := Join(tables)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(tables, func(t Table) bool { return !t.Cataloged }) {
		s.Scope.FilePrefix, s.Scope.Extension = splitName(cmp.Or(tables[0].path(), tables[0].Entity.Name+".csv"))
		switch info, err := os.Stat(data); {
		case err != nil:
		case !info.IsDir():
			s.Scope.FilePrefix, s.Scope.Extension = splitName(data)
		case len(s.Entities) > 1:
			folder, _ := filepath.Abs(data)
			s.Scope.FilePrefix = filepath.Base(folder)
		}
	}
	s.Scope.Connection = cmp.Or(connection, s.Scope.FilePrefix, "database")
	return s, nil
}

func splitName(path string) (prefix, extension string) {
	name := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(path), ".gz"), ".zst")
	extension = filepath.Ext(name)
	return cmp.Or(strings.TrimSuffix(name, extension), name), strings.ToLower(strings.TrimPrefix(extension, "."))
}
