//go:build databricks

package databricks

import (
	"fmt"
	"strings"
	"testing"

	"github.com/schemascope/schemascope/readers/internal/sqlsource"
)

func TestURLs(t *testing.T) {
	t.Setenv("DATABRICKS_TOKEN", "outside")
	t.Setenv("DATABRICKS_CLIENT_SECRET", "s")
	t.Setenv("DATABRICKS_HTTP_PATH", "")
	for text, want := range map[string]string{
		"databricks://token:t@host?http_path=/sql/1.0/w/1&catalog=c&schema=s": "https://host:443/sql/1.0/w/1?accessToken=t&catalog=c s",
		"databricks+connector://token:t@host:8443/sales?http_path=sql/1":      "https://host:8443/sql/1?accessToken=t sales",
		"databricks://host/sql/1.0/w/1":                                       "https://host:443/sql/1.0/w/1?accessToken=outside default",
		"databricks://host?http_path=/sql/1&client_id=i":                      "https://host:443/sql/1?clientID=i&clientSecret=s default",
		"databricks://token:t@host":                                           "a databricks URL needs a host and a path: databricks://host?http_path=/sql/1.0/warehouses/ID",
		"databricks://host?http_path=/sql/1&_tls_no_verify=1":                 "the URL option '_tls_no_verify' is not supported for databricks",
	} {
		url, err := sqlsource.ParseURL(text)
		if err != nil {
			t.Fatal(err)
		}
		address, namespace, err := configure(url)
		got := fmt.Sprint(err)
		if err == nil {
			got = strings.TrimSuffix(address.String(), "&enableTelemetry=false&timezone=UTC&userAgentEntry=schemascope") + " " + namespace
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func outline(fields []sqlsource.Field) (names []string) {
	for _, field := range fields {
		names = append(names, field.Name+"="+field.Type.Read.Of("x")+fmt.Sprint(outline(field.Type.Fields)))
	}
	return names
}

func TestStructMembers(t *testing.T) {
	for name, want := range map[string]string{
		"struct<a:decimal(10,2),two words:struct<`c`: int>,m:map<string,int>>": "[a=replace(format_number(x, 2), ',', '')[] two words=JSON[c=x[]] m=JSON[]]",
		"struct<a:int,... 3 more fields>":                                      "[]",
		"struct<>":                                                             "[]",
	} {
		got := strings.ReplaceAll(fmt.Sprint(outline(typeOf(name).Fields)), sqlsource.Template(json).Of("x"), "JSON")
		if got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
