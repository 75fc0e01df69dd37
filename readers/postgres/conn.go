package postgres

import (
	"context"
	"database/sql/driver"
	"encoding/hex"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/schemascope/schemascope/readers/internal/sqlsource"
)

// conn reads results as text, which is all that CockroachDB and Redshift share
// with PostgreSQL.
type conn struct {
	*pgconn.PgConn
	dialectOfServer sqlsource.Dialect
}

// copyConn is a connection to PostgreSQL itself.
type copyConn struct{ conn }

func connect(ctx context.Context, config *pgconn.Config, scheme string) (sqlsource.Conn, error) {
	raw, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	switch {
	case scheme == "cockroachdb" || raw.ParameterStatus("crdb_version") != "":
		return conn{raw, cockroachDialect()}, nil
	case scheme == "redshift" || raw.ParameterStatus("padb_version") != "":
		return conn{raw, redshiftDialect()}, nil
	}
	major, _, _ := strings.Cut(raw.ParameterStatus("server_version"), ".")
	version, _ := strconv.Atoi(major)
	return copyConn{conn{raw, postgresDialect(version, raw.ParameterStatus("server_encoding"))}}, nil
}

func (c conn) dialect() sqlsource.Dialect { return c.dialectOfServer }

const byteaOID = 17

func (c conn) Query(ctx context.Context, query sqlsource.Query, row func([]driver.Value) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	args := make([][]byte, len(query.Args))
	for i, arg := range query.Args {
		args[i] = []byte(arg)
	}
	result := c.ExecParams(ctx, query.SQL, args, nil, nil, nil)
	var values []driver.Value
	var err error
	for err == nil && result.NextRow() {
		values = values[:0]
		cells := result.Values()
		for i := range cells {
			if cells[i] == nil {
				values = append(values, nil)
				continue
			}
			if digits := cells[i]; result.FieldDescriptions()[i].DataTypeOID == byteaOID && len(digits) >= 2 {
				cells[i], _ = hex.AppendDecode(digits[:0], digits[2:]) // The dialects ask for hex.
			}
			values = append(values, &cells[i])
		}
		if err = row(values); err != nil {
			cancel()
		}
	}
	if _, closing := result.Close(); err == nil {
		return closing
	}
	return err
}

// Close waits for the cancel request that pgx sends after a statement was abandoned.
func (c conn) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	err := c.PgConn.Close(ctx)
	select {
	case <-c.CleanupDone():
	case <-ctx.Done():
	}
	return err
}

func causeOf(err error) sqlsource.Cause {
	const noSuchTable, noSuchColumn, noSuchSchema, dataException = "42P01", "42703", "3F000", "22"
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	switch failure, ok := errors.AsType[*pgconn.PgError](err); {
	case !ok || connecting:
		return sqlsource.OtherCause
	case failure.Code == noSuchTable || failure.Code == noSuchColumn || failure.Code == noSuchSchema:
		return sqlsource.Missing
	case strings.HasPrefix(failure.Code, dataException):
		return sqlsource.BadValue
	default:
		return sqlsource.OtherCause
	}
}
