// Package clickhouse reads ClickHouse, over its native protocol or HTTP.
package clickhouse

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	neturl "net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"

	"github.com/schemascope/schemascope/readers/internal/sqlsource"
)

func init() { sqlsource.Register(open, "clickhouse", "clickhousedb") }

func open(url *sqlsource.URL) (*sqlsource.Database, error) {
	options, err := configure(url)
	if err != nil {
		return nil, err
	}
	db := clickhouse.OpenDB(options)
	connect, settings := sqlsource.Connector(db), clickhouse.Settings{}
	return &sqlsource.Database{
		Dialect: dialect,
		Close:   db.Close,
		Connect: func(ctx context.Context) (sqlsource.Conn, error) {
			plain, err := connect(ctx)
			return conn{plain, settings}, err
		},
		Adapt: func(ctx context.Context, first sqlsource.Conn, _ *sqlsource.Dialect) error {
			return chooseSettings(ctx, first, settings)
		},
	}, nil
}

// chooseSettings changes only what needs it, since a read-only user may change nothing.
// An overflow mode other than throw would cut a result short in silence.
func chooseSettings(ctx context.Context, first sqlsource.Conn, settings clickhouse.Settings) error {
	var names []string
	err := first.Query(ctx, sqlsource.Query{SQL: `
		SELECT name FROM system.settings
		WHERE name = 'readonly' AND value = '0' OR name LIKE '%overflow_mode%' AND value IN ('break', 'any')
			AND changed`}, func(values []driver.Value) error {
		names = append(names, fmt.Sprint(values[0]))
		return nil
	})
	for _, name := range names {
		if settings[name] = "throw"; name == "readonly" {
			settings[name] = 2 // Level 1 would refuse the settings that the driver sends.
		}
	}
	return err
}

// conn sends settings with each statement, since HTTP has no session to keep them.
type conn struct {
	sqlsource.Conn
	settings clickhouse.Settings
}

func (c conn) Query(ctx context.Context, query sqlsource.Query, row func([]driver.Value) error) error {
	return c.Conn.Query(clickhouse.Context(ctx, clickhouse.WithSettings(c.settings)), query, row)
}

// configure knows the options of clickhouse-sqlalchemy, clickhouse-connect and the
// Go driver.
func configure(url *sqlsource.URL) (*clickhouse.Options, error) {
	options := &clickhouse.Options{
		Auth: clickhouse.Auth{
			Database: cmp.Or(url.Take("database"), url.Path),
			Username: cmp.Or(url.Take("username", "user"), url.User, os.Getenv("CLICKHOUSE_USER")),
			Password: cmp.Or(url.Take("password"), url.Password, os.Getenv("CLICKHOUSE_PASSWORD")),
		},
		DialTimeout: url.TakeSeconds(sqlsource.ConnectTimeout, "connect_timeout", "dial_timeout"),
		// The driver's own five minutes are too few to count a large table.
		ReadTimeout: url.TakeSeconds(24*time.Hour, "send_receive_timeout", "read_timeout", "timeout"),
	}
	url.Hide(options.Auth.Password)
	if url.Take("compression", "compress") != "" {
		options.Compression = &clickhouse.Compression{Method: clickhouse.CompressionLZ4}
	}

	protocol, port := strings.ToLower(url.Take("protocol", "interface")), (&neturl.URL{Host: url.Host}).Port()
	if protocol != "" && protocol != "http" && protocol != "https" {
		return nil, errors.New("the URL option 'protocol' must be http or https")
	}
	overHTTP := protocol != "" || strings.HasPrefix(url.Driver, "http") || url.Dialect == "clickhousedb" ||
		url.Driver == "" && slices.Contains([]string{"80", "443", "8123", "8443"}, port)

	settings := sqlsource.TLS{
		CAFile: url.Take("ca_certs", "ca_cert"), ServerName: url.Take("server_hostname", "tls_server_name"),
		CertFile: url.Take("certfile", "client_cert"), KeyFile: url.Take("keyfile", "client_cert_key"),
	}
	asked := protocol == "https" || url.Driver == "https" || settings != sqlsource.TLS{}
	secure := url.TakeBool(slices.Contains([]string{"443", "8443", "9440"}, port), "secure") || asked
	if verify, skip := url.TakeBool(true, "verify"), url.TakeBool(false, "skip_verify"); !verify || skip {
		settings.Verify = sqlsource.VerifyNothing
	}

	plainPort, securePort := 9000, 9440
	if overHTTP {
		options.Protocol, plainPort, securePort = clickhouse.HTTP, 8123, 8443
	}
	options.Addr = []string{url.Address(plainPort)}
	var err error
	if secure {
		options.Addr[0] = url.Address(securePort)
		options.TLS, err = settings.Config()
	}
	if others := url.Take("alt_hosts"); others != "" {
		options.Addr = append(options.Addr, strings.Split(others, ",")...)
	}
	return options, cmp.Or(err, url.Done())
}
