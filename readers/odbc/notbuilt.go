//go:build !odbc || !cgo

package odbc

import "github.com/schemascope/schemascope/readers/internal/sqlsource"

func init() { sqlsource.RegisterNotBuilt("ODBC", dialects...) }
