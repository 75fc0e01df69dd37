//go:build !entra

package mssql

import (
	mssql "github.com/microsoft/go-mssqldb"

	"github.com/schemascope/schemascope/readers/internal/sqlsource"
)

func newEntraConnector(string) (*mssql.Connector, error) {
	return nil, sqlsource.NotBuilt("Microsoft Entra authentication")
}
