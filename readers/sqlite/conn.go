package sqlite

import (
	"context"
	"database/sql/driver"
	"encoding/binary"
	"errors"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/readers/internal/sqlsource"
)

// conn calls SQLite's C interface, as translated to Go. The database/sql driver
// would allocate for each cell, and turn text in a DATE column into a time.
type conn struct {
	file *file
	tls  *libc.TLS
	db   uintptr
}

const (
	busyMilliseconds = 5000
	pointerSize      = 8
)

func init() { lib.PatchIssue199() }

func connect(file *file) (sqlsource.Conn, error) {
	c := &conn{file: file, tls: libc.NewTLS()}
	name, err := libc.CString(file.uri())
	if err != nil {
		return nil, err
	}
	defer libc.Xfree(c.tls, name)
	var code int32
	c.db, code = c.receive(func(handle uintptr) int32 {
		return lib.Xsqlite3_open_v2(c.tls, name, handle, lib.SQLITE_OPEN_READONLY|lib.SQLITE_OPEN_URI|lib.SQLITE_OPEN_NOMUTEX, 0)
	})
	if code != lib.SQLITE_OK {
		return nil, errors.Join(c.failure(), c.Close())
	}
	lib.Xsqlite3_busy_timeout(c.tls, c.db, busyMilliseconds)
	arguments := libc.NewVaList(int32(1), uintptr(0))
	defer libc.Xfree(c.tls, arguments)
	lib.Xsqlite3_db_config(c.tls, c.db, lib.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, arguments)
	if file.options.Has("vfs") {
		if err := sqlsource.Exec(context.Background(), c, "PRAGMA locking_mode = EXCLUSIVE"); err != nil {
			return nil, errors.Join(err, c.Close())
		}
	}
	return c, nil
}

// receive calls a function that hands back a pointer through its argument.
func (c *conn) receive(call func(out uintptr) int32) (pointer uintptr, code int32) {
	out := c.tls.Alloc(pointerSize)
	defer c.tls.Free(pointerSize)
	slot := libc.GoBytes(out, pointerSize)
	clear(slot)
	code = call(out)
	return uintptr(binary.NativeEndian.Uint64(slot)), code
}

func (c *conn) failure() error {
	return errors.New(libc.GoString(lib.Xsqlite3_errmsg(c.tls, c.db)))
}

// computeError is the failure of a function in a view or a generated column.
type computeError struct{ error }

func causeOf(err error) sqlsource.Cause {
	if _, computing := errors.AsType[computeError](err); computing {
		return sqlsource.BadValue
	}
	return sqlsource.OtherCause
}

func (c *conn) Close() error {
	lib.Xsqlite3_close_v2(c.tls, c.db)
	c.tls.Close()
	return nil
}

// run calls row with the statement at each row of its result.
func (c *conn) run(ctx context.Context, query sqlsource.Query, row func(statement uintptr) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	texts := make([]uintptr, 0, 1+len(query.Args))
	for _, text := range append([]string{query.SQL}, query.Args...) {
		copied, err := libc.CString(text)
		if err != nil {
			return err
		}
		defer libc.Xfree(c.tls, copied)
		texts = append(texts, copied)
	}
	statement, code := c.receive(func(out uintptr) int32 { return lib.Xsqlite3_prepare_v2(c.tls, c.db, texts[0], -1, out, 0) })
	if code != lib.SQLITE_OK {
		return c.failure()
	}
	defer lib.Xsqlite3_finalize(c.tls, statement)
	for i := 1; i < len(texts); i++ {
		lib.Xsqlite3_bind_text(c.tls, statement, int32(i), texts[i], -1, 0)
	}
	defer c.interruptWhenDone(ctx)()
	for {
		switch lib.Xsqlite3_step(c.tls, statement) {
		case lib.SQLITE_ROW:
			if err := row(statement); err != nil {
				return err
			}
		case lib.SQLITE_DONE:
			return c.file.checkUnchanged()
		case lib.SQLITE_ERROR:
			return computeError{c.failure()}
		default:
			return errors.Join(c.file.checkUnchanged(), c.failure())
		}
	}
}

// interruptWhenDone returns a function after which the connection is safe to close.
func (c *conn) interruptWhenDone(ctx context.Context) (stop func()) {
	interrupted := make(chan struct{})
	cancel := context.AfterFunc(ctx, func() {
		defer close(interrupted)
		tls := libc.NewTLS()
		defer tls.Close()
		lib.Xsqlite3_interrupt(tls, c.db)
	})
	return func() {
		if !cancel() {
			<-interrupted
		}
	}
}

// text returns a value as text, which lasts until the next row.
func (c *conn) text(value uintptr) []byte {
	start := lib.Xsqlite3_value_text(c.tls, value)
	return libc.GoBytes(start, int(lib.Xsqlite3_value_bytes(c.tls, value)))
}

func (c *conn) Query(ctx context.Context, query sqlsource.Query, row func([]driver.Value) error) error {
	return c.run(ctx, query, func(statement uintptr) error {
		values := make([]driver.Value, lib.Xsqlite3_column_count(c.tls, statement))
		for i := range values {
			if value := lib.Xsqlite3_column_value(c.tls, statement, int32(i)); lib.Xsqlite3_value_type(c.tls, value) != lib.SQLITE_NULL {
				values[i] = c.text(value)
			}
		}
		return row(values)
	})
}

func (c *conn) ReadRows(ctx context.Context, sql string, sink *sqlsource.Sink) error {
	columns := len(sink.Columns())
	return c.run(ctx, sqlsource.Query{SQL: sql}, func(statement uintptr) error {
		for i := range columns {
			switch value := lib.Xsqlite3_column_value(c.tls, statement, int32(i)); lib.Xsqlite3_value_type(c.tls, value) {
			case lib.SQLITE_INTEGER:
				sink.Int(i, lib.Xsqlite3_value_int64(c.tls, value))
			case lib.SQLITE_FLOAT:
				sink.Float(i, lib.Xsqlite3_value_double(c.tls, value))
			case lib.SQLITE_TEXT:
				sink.Bytes(i, batch.Text, c.text(value))
			case lib.SQLITE_BLOB:
				start := lib.Xsqlite3_value_blob(c.tls, value)
				sink.Bytes(i, batch.Opaque, libc.GoBytes(start, int(lib.Xsqlite3_value_bytes(c.tls, value))))
			}
		}
		return sink.EndRow()
	})
}
