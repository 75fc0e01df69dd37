//go:build databricks

package databricks

import (
	"context"
	"database/sql/driver"
	"slices"
	"strings"

	"github.com/schemascope/schemascope/readers/internal/sqlsource"
)

func unityTables(namespace string) sqlsource.Query {
	return sqlsource.Query{Args: []string{namespace}, SQL: `
		SELECT table_schema, table_name, 0 FROM information_schema.tables
		WHERE table_catalog = current_catalog() AND table_schema = ?`}
}

func unityColumns(namespace, table string) sqlsource.Query {
	return sqlsource.Query{Args: []string{namespace, table}, SQL: `
		SELECT c.column_name, c.full_data_type, c.is_nullable, k.column_name IS NOT NULL, false
		FROM information_schema.columns c LEFT JOIN (
			SELECT u.table_catalog, u.table_schema, u.table_name, u.column_name
			FROM information_schema.key_column_usage u JOIN information_schema.table_constraints n
				USING (constraint_catalog, constraint_schema, constraint_name)
			WHERE n.constraint_type = 'PRIMARY KEY'
		) k ON k.table_catalog = c.table_catalog AND k.table_schema = c.table_schema AND k.table_name = c.table_name AND k.column_name = c.column_name
		WHERE c.table_catalog = current_catalog() AND c.table_schema = ? AND c.table_name = ? ORDER BY c.ordinal_position`}
}

const describe = "DESCRIBE QUERY SELECT * FROM "

// adapt suits the dialect to the Hive metastore, which has no information schema.
func adapt(ctx context.Context, conn sqlsource.Conn, dialect *sqlsource.Dialect) error {
	catalog, err := sqlsource.QueryRow(ctx, conn, sqlsource.Query{SQL: "SELECT current_catalog()"})
	if slices.Contains(catalog, "hive_metastore") || slices.Contains(catalog, "spark_catalog") {
		dialect.Tables = func(namespace string) sqlsource.Query {
			return sqlsource.Query{SQL: "SHOW TABLES IN " + quote(namespace)}
		}
		dialect.Columns = func(namespace, table string) sqlsource.Query {
			return sqlsource.Query{SQL: describe + quote(namespace) + "." + quote(table)}
		}
	}
	return err
}

// conn completes the rows of DESCRIBE, which says nothing of nulls and keys.
type conn struct{ sqlsource.Conn }

func (c conn) Query(ctx context.Context, query sqlsource.Query, row func([]driver.Value) error) error {
	if !strings.HasPrefix(query.SQL, describe) {
		return c.Conn.Query(ctx, query, row)
	}
	return c.Conn.Query(ctx, query, func(values []driver.Value) error {
		return row([]driver.Value{values[0], values[1], true, false, false})
	})
}
