package postgres

import "github.com/schemascope/schemascope/readers/internal/sqlsource"

// redshiftDialect uses the SVV views, which alone know late-binding views and
// external tables. Redshift does not enforce keys, so none is reported.
func redshiftDialect() sqlsource.Dialect {
	return sqlsource.Dialect{
		Quote:             sqlsource.QuoteWith(`"`, `"`),
		Setup:             []string{"SET datestyle TO 'ISO'", "SET extra_float_digits TO 2"},
		Begin:             []string{"BEGIN READ ONLY"},
		Namespaces:        "SELECT nspname FROM pg_catalog.pg_namespace",
		ImplicitNamespace: true,
		Tables: func(namespace string) sqlsource.Query {
			const tables = "SELECT table_schema, table_name, NULL FROM svv_tables WHERE table_schema = "
			if namespace == "" {
				return sqlsource.Query{SQL: tables + "current_schema()"}
			}
			return sqlsource.Query{SQL: tables + "$1", Args: []string{namespace}}
		},
		Columns: func(namespace, table string) sqlsource.Query {
			return sqlsource.Query{Args: []string{namespace, table}, SQL: `
				SELECT column_name, data_type, coalesce(is_nullable, '') <> 'NO', false, false FROM svv_columns
				WHERE table_schema = $1 AND table_name = $2 ORDER BY ordinal_position`}
		},
		Type:        redshiftType,
		Cause:       causeOf,
		HidesDenied: true,
		Pushdown:    sqlsource.Pushdown{Auto: true, Estimate: "APPROXIMATE COUNT(DISTINCT {})"},
	}
}

func redshiftType(name string) sqlsource.Type {
	switch sqlsource.BaseName(name) {
	case "boolean":
		return sqlsource.Type{Kind: sqlsource.Bool}
	case "smallint", "integer", "int", "bigint":
		return sqlsource.Type{Kind: sqlsource.Int}
	case "real", "float", "double":
		return sqlsource.Type{Kind: sqlsource.Float, Read: "{}::float8"}
	case "numeric", "decimal":
		return sqlsource.Type{Kind: sqlsource.Decimal}
	case "date":
		return sqlsource.Type{Kind: sqlsource.Date}
	case "timestamp":
		return sqlsource.Type{Kind: sqlsource.Timestamp}
	case "time":
		if name == "time with time zone" {
			return sqlsource.Type{Kind: sqlsource.Opaque}
		}
		return sqlsource.Type{Kind: sqlsource.Time}
	case "character", "char", "varchar", "text", "string":
		// Comparisons ignore trailing blanks, unless something follows them.
		return sqlsource.Type{Kind: sqlsource.Text, Read: "{}::varchar(max)", Key: "COLLATE({}::varchar(max), 'case_sensitive') || '.'"}
	case "super":
		return sqlsource.Type{Kind: sqlsource.JSON, Read: "JSON_SERIALIZE({})"}
	case "geometry", "geography":
		return sqlsource.Type{Kind: sqlsource.Opaque, Read: "ST_AsEWKT({})"}
	default:
		return sqlsource.Type{Kind: sqlsource.Opaque}
	}
}
