//go:build !snowflake

package snowflake

import "github.com/schemascope/schemascope/readers/internal/sqlsource"

func init() { sqlsource.RegisterNotBuilt("Snowflake", "snowflake") }
