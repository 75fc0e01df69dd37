//go:build !bigquery

package bigquery

import "github.com/schemascope/schemascope/readers/internal/sqlsource"

func init() { sqlsource.RegisterNotBuilt("BigQuery", "bigquery") }
