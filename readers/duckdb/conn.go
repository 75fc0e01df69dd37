//go:build cgo

package duckdb

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql/driver"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	bindings "github.com/duckdb/duckdb-go-bindings"

	"github.com/schemascope/schemascope/readers/internal/sqlsource"
)

func openFile(path, tempDir string) (*sqlsource.Database, error) {
	// A relative path could begin like the address of a service, such as md:.
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	var config bindings.Config
	bindings.CreateConfig(&config)
	defer bindings.DestroyConfig(&config)
	for name, value := range map[string]string{
		"access_mode":                  "read_only",
		"autoinstall_known_extensions": "false",
		// DuckDB makes this folder if it must spill, and removes it on closing.
		"temp_directory": filepath.Join(cmp.Or(tempDir, os.TempDir()), "schemascope-"+rand.Text()),
	} {
		if bindings.SetConfig(config, name, value) == bindings.StateError {
			return nil, fmt.Errorf("DuckDB refused the setting %s", name)
		}
	}
	var db bindings.Database
	var message string
	if bindings.OpenExt(path, &db, config, &message) == bindings.StateError {
		return nil, failure(message)
	}
	return &sqlsource.Database{
		Connect: func(context.Context) (sqlsource.Conn, error) {
			c := &conn{}
			if bindings.Connect(db, &c.handle) == bindings.StateError {
				return nil, errors.New("DuckDB refused a connection")
			}
			return c, nil
		},
		Close: func() error { bindings.Close(&db); return nil },
	}, nil
}

// failure leaves out the lines that repeat the statement.
func failure(message string) error {
	first, _, _ := strings.Cut(message, "\n")
	return errors.New(first)
}

// conn calls DuckDB's C interface. The database/sql driver would hold a whole
// result in memory, and allocate for each cell.
type conn struct{ handle bindings.Connection }

func (c *conn) Close() error {
	bindings.Disconnect(&c.handle)
	return nil
}

// run streams a result, a chunk at a time.
func (c *conn) run(ctx context.Context, query sqlsource.Query, use func(vectors []vector, rows int) error) error {
	defer c.interruptWhenDone(ctx)()
	var statement bindings.PreparedStatement
	defer bindings.DestroyPrepare(&statement)
	if bindings.Prepare(c.handle, query.SQL, &statement) == bindings.StateError {
		return failure(bindings.PrepareError(statement))
	}
	for i, arg := range query.Args {
		bindings.BindVarchar(statement, bindings.IdxT(i+1), arg)
	}
	var result bindings.Result
	defer bindings.DestroyResult(&result)
	if bindings.ExecutePreparedStreaming(statement, &result) == bindings.StateError {
		return failure(bindings.ResultError(&result))
	}
	vectors := make([]vector, bindings.ColumnCount(&result))
	for i := range vectors {
		vectors[i].of = bindings.ColumnType(&result, bindings.IdxT(i))
	}
	for chunk := bindings.FetchChunk(result); chunk.Ptr != nil; chunk = bindings.FetchChunk(result) {
		for i := range vectors {
			vectors[i].load(bindings.DataChunkGetVector(chunk, bindings.IdxT(i)))
		}
		err := use(vectors, int(bindings.DataChunkGetSize(chunk)))
		if bindings.DestroyDataChunk(&chunk); err != nil {
			return err
		}
	}
	if message := bindings.ResultError(&result); message != "" {
		return failure(message)
	}
	return ctx.Err()
}

// interruptWhenDone keeps interrupting, since DuckDB forgets an interrupt that
// comes just before a statement starts.
func (c *conn) interruptWhenDone(ctx context.Context) (stop func()) {
	finished, stopped := make(chan struct{}), make(chan struct{})
	cancel := context.AfterFunc(ctx, func() {
		defer close(stopped)
		for {
			bindings.Interrupt(c.handle)
			select {
			case <-finished:
				return
			case <-time.After(50 * time.Millisecond):
			}
		}
	})
	return func() {
		if close(finished); !cancel() {
			<-stopped
		}
	}
}

func (c *conn) Query(ctx context.Context, query sqlsource.Query, row func([]driver.Value) error) error {
	return c.run(ctx, query, func(vectors []vector, rows int) (err error) {
		values := make([]driver.Value, len(vectors))
		for r := 0; r < rows && err == nil; r++ {
			for i := range vectors {
				if values[i], err = vectors[i].value(r); err != nil {
					return err
				}
			}
			err = row(values)
		}
		return err
	})
}

func (c *conn) ReadRows(ctx context.Context, statement string, sink *sqlsource.Sink) error {
	return c.run(ctx, sqlsource.Query{SQL: statement}, func(vectors []vector, rows int) (err error) {
		for r := 0; r < rows && err == nil; r++ {
			for i := range sink.Columns() {
				if err := vectors[i].put(sink, i, r); err != nil {
					return err
				}
			}
			err = sink.EndRow()
		}
		return err
	})
}
