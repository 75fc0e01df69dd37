// Package trino reads Trino, by pushdown unless told otherwise.
package trino

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	neturl "net/url"
	"os"
	"strings"

	"github.com/trinodb/trino-go-client/trino"

	"github.com/schemascope/schemascope/readers/internal/sqlsource"
)

func init() { sqlsource.Register(open, "trino") }

func open(url *sqlsource.URL) (*sqlsource.Database, error) {
	config, namespace, err := configure(url)
	if err != nil {
		return nil, err
	}
	connector, err := trino.NewConnector(config)
	if err != nil {
		return nil, err
	}
	db := sql.OpenDB(connector)
	return &sqlsource.Database{Dialect: dialect(config.Catalog), Namespace: namespace, Connect: connectTo(db), Close: db.Close}, nil
}

// configure knows the options of Trino's Python client, and the TLS options of its
// Go and JDBC drivers.
func configure(url *sqlsource.URL) (_ *trino.Config, namespace string, _ error) {
	catalog, namespace, _ := strings.Cut(url.Path, "/")
	config := &trino.Config{
		Catalog:     cmp.Or(url.Take("catalog"), catalog),
		Source:      cmp.Or(url.Take("source"), "schemascope"),
		TimeZone:    cmp.Or(url.Take("timezone"), "UTC"),
		AccessToken: url.Take("access_token", "accessToken"),

		SSLCertPath:       url.Take("SSLCertPath"),
		SSLClientCertPath: url.Take("cert", "SSLClientCertPath"),
		SSLClientKeyPath:  url.Take("key", "SSLClientKeyPath"),
		SSLVerification:   url.Take("SSLVerification"),
	}
	if config.Catalog == "" {
		return nil, "", errors.New("a trino URL needs a catalog: trino://user@host:8080/catalog/schema")
	}
	namespace = cmp.Or(url.Take("schema"), namespace)
	verify := strings.Trim(url.Take("verify"), `"`)
	switch strings.ToLower(verify) {
	case "", "true":
	case "false":
		config.SSLVerification = "NONE"
	default:
		config.SSLCertPath = verify
	}
	password := cmp.Or(url.Take("password"), url.Password)
	scheme := strings.ToLower(url.Take("http_scheme"))
	secure := url.TakeBool(strings.HasSuffix(url.Host, ":443") && scheme == "", "SSL") || scheme == "https" || verify != "" ||
		cmp.Or(password, config.AccessToken, config.SSLCertPath, config.SSLClientCertPath, config.SSLVerification) != ""
	if scheme != "" && scheme != "https" && (secure || scheme != "http") {
		return nil, "", errors.New("the URL option 'http_scheme' must be https, or http with no password, token or TLS option")
	}

	server := neturl.URL{Scheme: "http", Host: url.Address(8080), User: neturl.User(cmp.Or(url.Take("user"), url.User, "schemascope"))}
	if secure {
		server.Scheme, server.Host = "https", url.Address(443)
		if password = cmp.Or(password, os.Getenv("TRINO_PASSWORD")); password != "" && config.AccessToken == "" {
			url.Hide(password)
			server.User = neturl.UserPassword(server.User.Username(), password)
		}
	}
	config.ServerURI = server.String()
	return config, namespace, cmp.Or(takeCollections(url, config), url.Done())
}

// takeCollections takes the options that the Python client writes as JSON.
func takeCollections(url *sqlsource.URL, config *trino.Config) error {
	var properties map[string]json.RawMessage
	var credentials [][2]string
	err := cmp.Or(
		takeJSON(url, "session_properties", &properties), takeJSON(url, "extra_credential", &credentials),
		takeJSON(url, "client_tags", &config.ClientTags), takeJSON(url, "roles", &config.Roles),
	)
	config.SessionProperties, config.ExtraCredentials = map[string]string{}, map[string]string{}
	for name, value := range properties {
		config.SessionProperties[name] = strings.Trim(string(value), `"`)
	}
	for _, credential := range credentials {
		url.Hide(credential[1])
		config.ExtraCredentials[credential[0]] = credential[1]
	}
	return err
}

func takeJSON[T any](url *sqlsource.URL, name string, into *T) error {
	if text := url.Take(name); text != "" && json.Unmarshal([]byte(text), into) != nil {
		return fmt.Errorf("the URL option '%s' is not the JSON that Trino's Python client takes", name)
	}
	return nil
}
