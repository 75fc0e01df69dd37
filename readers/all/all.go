// Package all registers every reader. Import it for that effect:
//
//	import _ "github.com/schemascope/schemascope/readers/all"
package all

import (
	_ "github.com/schemascope/schemascope/readers/bigquery"
	_ "github.com/schemascope/schemascope/readers/clickhouse"
	_ "github.com/schemascope/schemascope/readers/csv"
	_ "github.com/schemascope/schemascope/readers/databricks"
	_ "github.com/schemascope/schemascope/readers/duckdb"
	_ "github.com/schemascope/schemascope/readers/json"
	_ "github.com/schemascope/schemascope/readers/mssql"
	_ "github.com/schemascope/schemascope/readers/mysql"
	_ "github.com/schemascope/schemascope/readers/odbc"
	_ "github.com/schemascope/schemascope/readers/oracle"
	_ "github.com/schemascope/schemascope/readers/parquet"
	_ "github.com/schemascope/schemascope/readers/postgres"
	_ "github.com/schemascope/schemascope/readers/records"
	_ "github.com/schemascope/schemascope/readers/snowflake"
	_ "github.com/schemascope/schemascope/readers/sqlite"
	_ "github.com/schemascope/schemascope/readers/trino"
	_ "github.com/schemascope/schemascope/readers/xlsx"
)
