//go:build !snowflake && !bigquery && !databricks && !odbc && !entra

package all_test

import (
	"strings"
	"testing"

	"github.com/schemascope/schemascope/readers"
	_ "github.com/schemascope/schemascope/readers/all"
)

func TestAnEngineLeftOutNamesTheBuildThatHasIt(t *testing.T) {
	for _, url := range []string{
		"snowflake://app:hunter2@account/shop",
		"bigquery://project/shop",
		"databricks://token:hunter2@host?http_path=/sql",
		"db2+ibm_db://app:hunter2@host/shop",
		"odbc://app:hunter2@source",
		"other+pyodbc://app:hunter2@source",
		"mssql://app:hunter2@127.0.0.1:1/shop?Authentication=ActiveDirectoryServicePrincipal",
	} {
		_, err := readers.Open(t.Context(), url, readers.Options{})
		if err == nil || !strings.Contains(err.Error(), "'make build-all'") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got the error %v", url, err)
		}
	}
}
