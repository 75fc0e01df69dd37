// Package oracle reads Oracle Database.
package oracle

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"strings"

	goora "github.com/sijms/go-ora/v2"
	"github.com/sijms/go-ora/v2/network"

	"github.com/schemascope/schemascope/readers/internal/sqlsource"
)

func init() { sqlsource.Register(open, "oracle") }

func open(url *sqlsource.URL) (*sqlsource.Database, error) {
	addresses, err := configure(url)
	if err != nil {
		return nil, err
	}
	db := sql.OpenDB(connector{goora.NewConnector(addresses.first), addresses.ifNoSID})
	connect := sqlsource.Connector(db)
	return &sqlsource.Database{Dialect: dialect, Close: db.Close, Connect: func(ctx context.Context) (sqlsource.Conn, error) {
		plain, err := connect(ctx)
		if err != nil {
			return nil, err
		}
		return conn{plain.(executor)}, nil
	}}, nil
}

// connector tries a second address if the listener does not know the first's SID.
type connector struct {
	driver.Connector
	ifNoSID string
}

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	const unknownSID = 12505
	conn, err := c.Connector.Connect(ctx)
	if c.ifNoSID != "" && codeOf(err) == unknownSID {
		return goora.NewConnector(c.ifNoSID).Connect(ctx)
	}
	return conn, err
}

// codeOf returns the number of an ORA error, or zero.
func codeOf(err error) int {
	if failure, ok := errors.AsType[*network.OracleError](err); ok {
		return failure.ErrCode
	}
	return 0
}

type executor interface {
	sqlsource.Conn
	ExecContext(ctx context.Context, statement string, args ...any) (sql.Result, error)
}

// conn keeps statements without a result from the driver's path for queries.
type conn struct{ executor }

func (c conn) Query(ctx context.Context, query sqlsource.Query, row func([]driver.Value) error) error {
	if strings.HasPrefix(strings.TrimSpace(query.SQL), "SELECT") {
		return c.executor.Query(ctx, query, row)
	}
	_, err := c.ExecContext(ctx, query.SQL)
	return err
}
