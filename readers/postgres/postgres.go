// Package postgres reads PostgreSQL, and CockroachDB and Redshift, which speak its
// protocol.
//
// A PostgreSQL table is read in ranges of blocks, on several connections that
// share one exported snapshot.
package postgres

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	neturl "net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/schemascope/schemascope/readers/internal/sqlsource"
)

func init() { sqlsource.Register(open, "postgresql", "postgres", "cockroachdb", "redshift") }

func open(url *sqlsource.URL) (*sqlsource.Database, error) {
	config, err := configure(url)
	if err != nil {
		return nil, err
	}
	return &sqlsource.Database{
		Connect: func(ctx context.Context) (sqlsource.Conn, error) { return connect(ctx, config, url.Dialect) },
		Adapt: func(_ context.Context, first sqlsource.Conn, dialect *sqlsource.Dialect) error {
			*dialect = first.(interface{ dialect() sqlsource.Dialect }).dialect()
			return nil
		},
	}, nil
}

// readBufferBytes saves most of the system calls that pgx's own 8 KiB would take.
const readBufferBytes = 256 << 10

var optionName = regexp.MustCompile(`^[\w.]+$`)

// configure hands the URL to pgx as libpq's keywords, so that PG* variables, the
// password file and service files fill in the rest.
func configure(url *sqlsource.URL) (*pgconn.Config, error) {
	settings := map[string]string{"user": url.User, "password": url.Password, "dbname": url.Path}
	addresses := strings.Split(url.Host, ",")
	if given := url.Options["host"]; len(given) > 0 {
		addresses = strings.Split(strings.Join(given, ","), ",")
		delete(url.Options, "host")
	}
	settings["host"], settings["port"] = splitAddresses(addresses)
	settings["port"] = cmp.Or(settings["port"], (&neturl.URL{Host: url.Host}).Port())

	if err := translateOptions(url, settings); err != nil {
		return nil, err
	}
	var keywords strings.Builder
	escape := strings.NewReplacer(`\`, `\\`, `'`, `\'`)
	for name, value := range settings {
		if value != "" {
			fmt.Fprintf(&keywords, "%s='%s' ", name, escape.Replace(value))
		}
	}
	config, err := pgconn.ParseConfig(keywords.String())
	if failure, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		failure.ConnString = "the URL"
	}
	if err != nil {
		return nil, err
	}
	url.Hide(config.Password)
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, sqlsource.ConnectTimeout)
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "schemascope")
	config.RuntimeParams["client_encoding"] = "UTF8"
	config.BuildFrontend = func(r io.Reader, w io.Writer) *pgproto3.Frontend {
		return pgproto3.NewFrontend(bufio.NewReaderSize(r, readBufferBytes), w)
	}
	return config, nil
}

func splitAddresses(addresses []string) (hostList, portList string) {
	var hosts, ports []string
	for _, address := range addresses {
		parsed := neturl.URL{Host: address}
		hosts, ports = append(hosts, parsed.Hostname()), append(ports, parsed.Port())
	}
	if strings.Join(ports, "") == "" {
		ports = nil
	}
	return strings.Join(hosts, ","), strings.Join(ports, ",")
}

// translateOptions moves the URL's options to settings. pgx sends one that it does
// not know to the server, which refuses it unless it names a setting of its own.
func translateOptions(url *sqlsource.URL, settings map[string]string) error {
	// asyncpg and redshift_connector say ssl for sslmode.
	ssl := strings.ToLower(url.Take("ssl"))
	settings["sslmode"] = cmp.Or(url.Take("sslmode"), map[string]string{"true": "verify-full", "false": "disable"}[ssl], ssl)
	if url.Dialect == "redshift" {
		settings["sslmode"], settings["port"] = cmp.Or(settings["sslmode"], "verify-ca"), cmp.Or(settings["port"], "5439")
	}
	if url.Dialect == "cockroachdb" {
		settings["port"] = cmp.Or(settings["port"], "26257")
	}
	if strings.EqualFold(url.Take("gssencmode"), "require") {
		return errors.New("gssencmode=require is not supported")
	}
	// These tune other clients' sockets and statement caches.
	for _, name := range []string{"keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count", "pgbouncer", "prepare_threshold", "prepared_statement_cache_size"} {
		url.Take(name)
	}
	for _, name := range slices.Collect(maps.Keys(url.Options)) {
		if optionName.MatchString(name) {
			settings[name] = url.Take(name)
		}
	}
	return url.Done()
}
