//go:build bigquery

package bigquery

import (
	"slices"
	"strings"
	"testing"

	"cloud.google.com/go/bigquery"
	"google.golang.org/api/googleapi"

	"github.com/schemascope/schemascope/readers/internal/sqlsource"
)

func parsed(t *testing.T, text string) *sqlsource.URL {
	t.Helper()
	url, err := sqlsource.ParseURL(text)
	if err != nil {
		t.Fatal(err)
	}
	return url
}

// noCredentials keeps the client from looking for the machine's own. Nothing is sent there.
const noCredentials = "?endpoint=http://127.0.0.1:1/"

func TestURL(t *testing.T) {
	database, err := open(parsed(t, "bigquery://my-project/sales"+noCredentials+
		"&location=EU&billing_project_id=payer&maximum_bytes_billed=1000&labels=a:b,c:d&priority=batch&use_query_cache=false&arraysize=5"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = database.Close() }()
	connected, _ := database.Connect(t.Context())
	c := connected.(conn)
	if got := []string{database.Catalog, database.Namespace, c.client.Project(), c.client.Location}; !slices.Equal(got, []string{"my-project", "sales", "payer", "EU"}) {
		t.Errorf("got %q", got)
	}
	if c.job.MaxBytesBilled != 1000 || c.job.Labels["c"] != "d" || c.job.Priority != bigquery.BatchPriority || !c.job.DisableQueryCache {
		t.Errorf("got %+v", c.job)
	}
}

func TestRefusedURLs(t *testing.T) {
	for options, want := range map[string]string{
		"destination=a.b.c":        "'destination' is not supported",
		"maximum_bytes_billed=1GB": "positive integer",
		"credentials_base64=!":     "is not base64",
		"credentials_path=a.json":  "no credentials",
	} {
		if _, err := open(parsed(t, "bigquery://project"+noCredentials+"&"+options)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got the error %v, want %q", options, err, want)
		}
	}
}

func TestOnlyADecimalWithoutAScaleIsSearchedForFractions(t *testing.T) {
	free := typeOf(typeName(&bigquery.FieldSchema{Type: bigquery.NumericFieldType}))
	fixed := typeOf(typeName(&bigquery.FieldSchema{Type: bigquery.NumericFieldType, Precision: 10, Scale: 2}))
	if free.Fraction == "" || free.Scale != 0 || fixed.Fraction != "" || fixed.Scale != 2 {
		t.Errorf("got %+v and %+v", free, fixed)
	}
}

func TestMessagesThatMayQuoteACellAreWithheld(t *testing.T) {
	for message, want := range map[string]sqlsource.Cause{
		"Bad int64 value: secret":        sqlsource.BadValue,
		"Unrecognized name: x at [1:8]":  sqlsource.OtherCause,
		"Cannot query over table 'a.b'.": sqlsource.OtherCause,
	} {
		if got := causeOf(&googleapi.Error{Message: message, Errors: []googleapi.ErrorItem{{Reason: "invalidQuery"}}}); got != want {
			t.Errorf("%s: got %v, want %v", message, got, want)
		}
	}
}
