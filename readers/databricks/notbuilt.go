//go:build !databricks

package databricks

import "github.com/schemascope/schemascope/readers/internal/sqlsource"

func init() { sqlsource.RegisterNotBuilt("Databricks", "databricks") }
