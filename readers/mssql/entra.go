//go:build entra

package mssql

import "github.com/microsoft/go-mssqldb/azuread"

var newEntraConnector = azuread.NewConnector
