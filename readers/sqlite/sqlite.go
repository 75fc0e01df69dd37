// Package sqlite reads SQLite files, without cgo. It never creates or changes a
// file, and reads a large table by ranges of row ids on several connections.
package sqlite

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/readers/internal/sqlsource"
	"github.com/schemascope/schemascope/schema"
)

func init() {
	sqlsource.RegisterFiles(open, "SQLite", []string{".db", ".sqlite", ".sqlite3"}, []string{"sqlite", "sqlite3"})
}

func open(path string, _ readers.Options) (*sqlsource.Database, error) {
	file, err := inspect(path)
	if err != nil {
		return nil, err
	}
	database := &sqlsource.Database{
		Dialect: dialect,
		Connect: func(context.Context) (sqlsource.Conn, error) { return connect(file) },
	}
	// Under a write-ahead log, each connection would see the commits of its own moment.
	if !file.live {
		database.Split = splitRowIDs
	}
	return database, nil
}

var dialect = sqlsource.Dialect{
	// A name in double quotes that matches no column would be read as text.
	Quote: sqlsource.QuoteWith("`", "`"),
	// The read takes the lock that keeps writers out until every piece is done.
	Begin: []string{"BEGIN", "SELECT count(*) FROM sqlite_schema"},
	Tables: func(string) sqlsource.Query {
		return sqlsource.Query{SQL: `
			SELECT '', name, NULL FROM pragma_table_list
			WHERE schema = 'main' AND type <> 'shadow' AND name NOT LIKE 'sqlite\_%' ESCAPE '\'`}
	},
	Columns: func(_, table string) sqlsource.Query {
		// A primary key may hold nulls, unless it is the row id, which has no index.
		return sqlsource.Query{Args: []string{table}, SQL: `
			SELECT c.name, c.type,
				NOT c."notnull" AND (c.pk = 0 OR EXISTS (SELECT 1 FROM pragma_index_list(?1) WHERE origin = 'pk')),
				c.pk > 0,
				EXISTS (SELECT 1 FROM pragma_index_list(?1) i WHERE i."unique" AND NOT i.partial
					AND (SELECT count(*) = 1 AND min(cid) = c.cid FROM pragma_index_info(i.name)))
			FROM pragma_table_xinfo(?1) c WHERE c.hidden <> 1 ORDER BY c.cid`}
	},
	Type:          func(name string) sqlsource.Type { return sqlsource.Type{Kind: kindOf(name)} },
	AdvisoryTypes: true,
	Cause:         causeOf,
	// The rows are in this process either way.
	Pushdown: sqlsource.Pushdown{Never: true},
}

var declaredKinds = map[schema.Type]sqlsource.Kind{
	schema.String: sqlsource.Text, schema.Integer: sqlsource.Int, schema.Float: sqlsource.Float,
	schema.Boolean: sqlsource.Bool, schema.Date: sqlsource.Date, schema.Datetime: sqlsource.Timestamp,
	schema.Decimal: sqlsource.Decimal, schema.Time: sqlsource.Time, schema.JSON: sqlsource.JSON,
}

// kindOf matters only to the catalog: each cell is read as what it is.
func kindOf(name string) sqlsource.Kind {
	if kind, known := declaredKinds[schema.NormalizeType(name)]; known {
		return kind
	}
	return sqlsource.Any
}

const rowsPerPiece = 1 << 16

func splitRowIDs(ctx context.Context, conn sqlsource.Conn, table sqlsource.Relation) (sqlsource.Split, error) {
	// A column may have taken any of the row id's names.
	names := slices.DeleteFunc([]string{"rowid", "_rowid_", "oid"}, func(name string) bool {
		return slices.ContainsFunc(table.Columns, func(column string) bool { return strings.EqualFold(column, name) })
	})
	plain, err := sqlsource.QueryRow(ctx, conn, sqlsource.Query{
		SQL: "SELECT 1 FROM pragma_table_list(?) WHERE type = 'table' AND NOT wr", Args: []string{table.Name},
	})
	if err != nil || plain == nil || len(names) == 0 {
		return sqlsource.Split{}, err
	}
	key, from := names[0], " FROM "+table.SQL
	ends, err := sqlsource.QueryRow(ctx, conn, sqlsource.Query{SQL: "SELECT (SELECT min(" + key + ")" + from + "), (SELECT max(" + key + ")" + from + ")"})
	if err != nil {
		return sqlsource.Split{}, err
	}
	first, _ := strconv.ParseInt(ends[0], 10, 64)
	last, _ := strconv.ParseInt(ends[1], 10, 64)
	// Sparse ids would otherwise make thousands of pieces of a small table.
	span := max(rowsPerPiece, (uint64(last)-uint64(first))/256)
	filters := sqlsource.Ranges(key, first, last, span, func(id int64) string { return strconv.FormatInt(id, 10) })
	if filters == nil {
		filters = []string{key + " >= " + strconv.FormatInt(first, 10)}
	}
	for i := range filters {
		filters[i] += " ORDER BY " + key // An index that covers the columns would give another order.
	}
	return sqlsource.Split{Filters: filters}, nil
}
