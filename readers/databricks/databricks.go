//go:build databricks

package databricks

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	neturl "net/url"
	"os"
	"strings"

	_ "github.com/databricks/databricks-sql-go"
	"github.com/databricks/databricks-sql-go/logger"

	"github.com/schemascope/schemascope/readers/internal/sqlsource"
)

func init() {
	sqlsource.Register(open, "databricks")
	_ = logger.SetLogLevel("disabled") // Its log would repeat errors that quote a cell.
}

func open(url *sqlsource.URL) (*sqlsource.Database, error) {
	address, namespace, err := configure(url)
	if err != nil {
		return nil, err
	}
	db, err := sql.Open("databricks", address.String())
	if err != nil {
		return nil, err
	}
	connect := sqlsource.Connector(db)
	return &sqlsource.Database{
		Dialect: dialect, Namespace: namespace, Adapt: adapt, Close: db.Close,
		Connect: func(ctx context.Context) (sqlsource.Conn, error) {
			plain, err := connect(ctx)
			return conn{plain}, err
		},
	}, nil
}

// configure reads databricks://token:secret@host?http_path=...&catalog=...&schema=...,
// and returns the driver's URL.
func configure(url *sqlsource.URL) (_ *neturl.URL, namespace string, _ error) {
	path, namespace := url.Take("http_path"), cmp.Or(url.Take("schema"), url.Path, "default")
	if path == "" && strings.HasPrefix(url.Path, "sql/") { // The Go driver's own form.
		if path = url.Path; namespace == path {
			namespace = "default"
		}
	}
	if path = cmp.Or(path, os.Getenv("DATABRICKS_HTTP_PATH")); url.Host == "" || path == "" {
		return nil, "", errors.New("a databricks URL needs a host and a path: databricks://host?http_path=/sql/1.0/warehouses/ID")
	}
	address := &neturl.URL{Scheme: cmp.Or(url.Take("protocol"), "https"), Host: url.Address(443), Path: "/" + strings.TrimPrefix(path, "/")}
	if address.Scheme != "https" && address.Scheme != "http" {
		return nil, "", errors.New("the URL option 'protocol' must be https or http")
	}
	settings := neturl.Values{"timezone": {"UTC"}, "enableTelemetry": {"false"}, "userAgentEntry": {"schemascope"}}
	if catalog := url.Take("catalog"); catalog != "" {
		settings.Set("catalog", catalog)
	}
	err := authenticate(url, settings)
	address.RawQuery = settings.Encode()
	return address, namespace, cmp.Or(url.Done(), err)
}

// authenticate takes a token or a service principal, from the URL if it has either.
func authenticate(url *sqlsource.URL, settings neturl.Values) error {
	token := cmp.Or(url.Take("access_token", "accessToken"), url.Password)
	client, secret := url.Take("client_id", "clientID"), cmp.Or(url.Take("client_secret", "clientSecret"), os.Getenv("DATABRICKS_CLIENT_SECRET"))
	if token == "" && client == "" {
		token, client = os.Getenv("DATABRICKS_TOKEN"), os.Getenv("DATABRICKS_CLIENT_ID")
	}
	url.Hide(token, secret)
	switch {
	case token != "":
		settings.Set("accessToken", token)
	case client != "" && secret != "":
		settings.Set("clientID", client)
		settings.Set("clientSecret", secret)
	default:
		return errors.New("set DATABRICKS_TOKEN, or DATABRICKS_CLIENT_ID and DATABRICKS_CLIENT_SECRET")
	}
	return nil
}
