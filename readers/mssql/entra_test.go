//go:build entra

package mssql

import (
	"testing"

	"github.com/schemascope/schemascope/readers/internal/sqlsource"
)

// Opening makes no connection, and asks for no token.
func TestTheDriverKnowsODBCsNamesForEntra(t *testing.T) {
	for method, known := range map[string]bool{"ActiveDirectoryServicePrincipal": true, "ActiveDirectoryMsi": true, "ActiveDirectoryOther": false} {
		url, err := sqlsource.ParseURL("mssql://client%40tenant:secret@127.0.0.1:1/shop?Authentication=" + method)
		if err != nil {
			t.Fatal(err)
		}
		database, err := open(url)
		if (err == nil) != known {
			t.Errorf("%s: got the error %v", method, err)
		}
		if err == nil {
			_ = database.Close()
		}
	}
}
