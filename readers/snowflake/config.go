//go:build snowflake

package snowflake

import (
	"cmp"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	neturl "net/url"
	"os"
	"strconv"
	"strings"

	"github.com/snowflakedb/gosnowflake/v2"
	"github.com/youmark/pkcs8"

	"github.com/schemascope/schemascope/readers/internal/sqlsource"
)

// sameOptions maps the driver's name for an option to the Python connector's.
var sameOptions = map[string]string{
	"account": "account", "region": "region", "warehouse": "warehouse", "role": "role", "protocol": "protocol",
	"authenticator": "authenticator", "token": "token", "tokenFilePath": "token_file_path",
	"passcode": "passcode", "passcodeInPassword": "passcode_in_password",
	"ocspFailOpen": "ocsp_fail_open", "disableOCSPChecks": "disable_ocsp_checks",
	"proxyHost": "proxy_host", "proxyPort": "proxy_port", "proxyUser": "proxy_user", "proxyPassword": "proxy_password",
	"query_tag": "query_tag",
}

// configure reads snowflake://user:password@account/database/schema.
func configure(url *sqlsource.URL) (_ *gosnowflake.Config, namespace string, _ error) {
	database, namespace, _ := strings.Cut(url.Path, "/")
	database, namespace = cmp.Or(url.Take("database"), database), cmp.Or(url.Take("schema"), namespace)
	if url.Host == "" || database == "" {
		return nil, "", errors.New("a snowflake URL needs an account and a database: snowflake://user@account/database/schema")
	}
	password := cmp.Or(url.Take("password"), url.Password, os.Getenv("SNOWFLAKE_PASSWORD"), os.Getenv("SNOWSQL_PWD"))
	url.Hide(password)
	settings := neturl.Values{
		"database":     {neturl.QueryEscape(database)}, // The driver unescapes it twice.
		"application":  {cmp.Or(url.Take("application"), "schemascope")},
		"loginTimeout": {strconv.Itoa(int(url.TakeSeconds(sqlsource.ConnectTimeout, "login_timeout", "loginTimeout").Seconds()))},

		"clientRequestMfaToken": {"false"}, "clientStoreTemporaryCredential": {"false"}, "client_telemetry_enabled": {"false"},
		// An account's own values for these would change a result.
		"timezone": {"UTC"}, "rows_per_resultset": {"0"}, "quoted_identifiers_ignore_case": {"false"},
	}
	for name, inPython := range sameOptions {
		if value := url.Take(name, inPython); value != "" {
			settings.Set(name, value)
		}
	}
	if err := cmp.Or(authenticate(url, password, settings), url.Done()); err != nil {
		return nil, "", err
	}
	login := neturl.QueryEscape(url.User) + ":" + neturl.QueryEscape(password)
	config, err := gosnowflake.ParseDSN(login + "@" + url.Host + "?" + settings.Encode())
	return config, namespace, err
}

// authenticate adds a token from the environment, or a private key.
func authenticate(url *sqlsource.URL, password string, settings neturl.Values) error {
	method := strings.ToLower(settings.Get("authenticator"))
	if (method == "oauth" || method == "programmatic_access_token") && !settings.Has("token") && !settings.Has("tokenFilePath") {
		settings.Set("token", cmp.Or(os.Getenv("SNOWFLAKE_TOKEN"), password))
		url.Hide(settings.Get("token"))
	}
	path := url.Take("private_key_file", "private_key_path")
	passphrase := cmp.Or(url.Take("private_key_file_pwd"), os.Getenv("PRIVATE_KEY_PASSPHRASE"))
	if path == "" {
		return nil
	}
	key, err := readKey(path, passphrase)
	if err != nil {
		return err
	}
	settings.Set("authenticator", cmp.Or(method, "snowflake_jwt"))
	settings.Set("privateKey", base64.URLEncoding.EncodeToString(key))
	return nil
}

// readKey returns a PKCS #8 key without its encryption.
func readKey(path, passphrase string) ([]byte, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	block, _ := pem.Decode(text)
	if block == nil {
		return nil, fmt.Errorf("%s holds no PEM key", path)
	}
	if block.Type != "ENCRYPTED PRIVATE KEY" {
		return block.Bytes, nil
	}
	key, err := pkcs8.ParsePKCS8PrivateKeyRSA(block.Bytes, []byte(passphrase))
	if err != nil {
		return nil, fmt.Errorf("cannot decrypt %s; set PRIVATE_KEY_PASSPHRASE to its passphrase", path)
	}
	return x509.MarshalPKCS8PrivateKey(key)
}
