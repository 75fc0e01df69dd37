package sqlsource

import (
	"context"
	"database/sql"
	"database/sql/driver"
)

// Connector returns a Database.Connect for a database/sql driver. The caller sets
// Database.Close to db.Close. A statement is stopped by ending its context; where
// the driver does not pass that on to the server, wrap the Conn.
func Connector(db *sql.DB) func(context.Context) (Conn, error) {
	db.SetMaxIdleConns(0) // The source keeps the connections that are fit to use again.
	return func(ctx context.Context) (Conn, error) {
		conn, err := db.Conn(ctx)
		if err != nil {
			return nil, err
		}
		return sqlConn{conn}, nil
	}
}

type sqlConn struct{ *sql.Conn }

func (c sqlConn) Query(ctx context.Context, query Query, row func([]driver.Value) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	args := make([]any, len(query.Args))
	for i, arg := range query.Args {
		args[i] = arg
	}
	rows, err := c.QueryContext(ctx, query.SQL, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	if err := eachRow(rows, row); err != nil {
		cancel() // Otherwise Close would wait for the rest of the result.
		return err
	}
	return rows.Close()
}

func eachRow(rows *sql.Rows, row func([]driver.Value) error) error {
	names, err := rows.Columns()
	if err != nil {
		return err
	}
	values := make([]driver.Value, len(names))
	kept := make([]keptValue, len(names))
	targets := make([]any, len(names))
	for i := range kept {
		kept[i].value, targets[i] = &values[i], &kept[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if err := row(values); err != nil {
			return err
		}
	}
	return rows.Err()
}

// keptValue takes a driver's value unconverted. Bytes are copied, because the
// driver may reuse them as soon as the context ends, but into a lasting buffer.
type keptValue struct {
	value  *driver.Value
	buffer []byte
}

func (k *keptValue) Scan(value any) error {
	if data, ok := value.([]byte); ok && data != nil {
		k.buffer = append(k.buffer[:0], data...)
		*k.value = &k.buffer
	} else if ok {
		*k.value = nil
	} else {
		*k.value = value
	}
	return nil
}
