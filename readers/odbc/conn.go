//go:build odbc && cgo

package odbc

import (
	"bytes"
	"context"
	"database/sql/driver"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"regexp"
	"strconv"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/readers/internal/sqlsource"
)

type conn struct{ *link }

// connect gives up when ctx ends, though ODBC cannot stop the attempt.
func connect(ctx context.Context, attributes string) (sqlsource.Conn, error) {
	type attempt struct {
		link *link
		err  error
	}
	outcome := make(chan attempt)
	go func() {
		link, err := dial(attributes, sqlsource.ConnectTimeout)
		select {
		case outcome <- attempt{link, err}:
		case <-ctx.Done():
			if err == nil {
				link.close()
			}
		}
	}()
	select {
	case made := <-outcome:
		return conn{made.link}, made.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c conn) Close() error {
	c.close()
	return nil
}

// limitMark ends a statement that wants few rows. Engines have no clause for that
// in common, so it becomes an attribute.
var limitMark = regexp.MustCompile(` LIMIT (\d+)$`)

func (c conn) Query(ctx context.Context, query sqlsource.Query, row func([]driver.Value) error) error {
	switch query.SQL {
	case listSchemas:
		return c.listSchemas(ctx, row)
	case listTables:
		return c.listTables(ctx, query.Args[0], row)
	case listColumns:
		return c.listColumns(ctx, query.Args[0], query.Args[1], row)
	}
	var limit, rows int64
	if match := limitMark.FindStringSubmatch(query.SQL); match != nil {
		query.SQL = query.SQL[:len(query.SQL)-len(match[0])]
		limit, _ = strconv.ParseInt(match[1], 10, 64)
	}
	return c.run(ctx, func(s statement) error { return s.execute(query.SQL, limit) }, func(values []driver.Value) error {
		if err := row(values); err != nil {
			return err
		}
		if rows++; rows == limit {
			return errEnough
		}
		return nil
	})
}

var errEnough = errors.New("no more rows are wanted")

// run starts a statement and reads its result.
func (c conn) run(ctx context.Context, start func(statement) error, row func([]driver.Value) error) error {
	s, err := c.statement()
	if err != nil {
		return err
	}
	defer s.free()
	defer cancelWith(ctx, s)()
	if err := start(s); err != nil {
		return err
	}
	types, err := s.resultTypes()
	if err != nil {
		return err
	}
	cells, values := make([]cell, len(types)), make([]driver.Value, len(types))
	for ctx.Err() == nil {
		if err := s.fetch(); errors.Is(err, io.EOF) {
			return ctx.Err() // Some drivers end a cancelled result as if it were whole.
		} else if err != nil {
			return err
		}
		for i := range cells {
			if values[i], err = cells[i].read(s, i, types[i]); err != nil {
				return err
			}
		}
		if err := row(values); errors.Is(err, errEnough) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// cancelWith cancels a statement once ctx ends, and again until it is told to stop:
// a cancel that comes before the statement starts is lost.
func cancelWith(ctx context.Context, s statement) (stop func()) {
	finished, stopped := make(chan struct{}), make(chan struct{})
	disarm := context.AfterFunc(ctx, func() {
		defer close(stopped)
		for {
			s.cancel()
			select {
			case <-finished:
				return
			case <-time.After(200 * time.Millisecond):
			}
		}
	})
	return func() {
		if close(finished); !disarm() {
			<-stopped
		}
	}
}

// cell keeps a column's buffers from row to row.
type cell struct{ fetched, text []byte }

func (c *cell) read(s statement, column int, of sqlType) (_ driver.Value, err error) {
	var valid bool
	if c.fetched, valid, err = s.get(column, of.form(), c.fetched); !valid {
		return nil, err
	}
	switch of.form() {
	case asDouble:
		return math.Float64frombits(binary.NativeEndian.Uint64(c.fetched)), nil
	case asBytes:
		return &c.fetched, nil
	}
	c.text = c.text[:0]
	for _, r := range utf16.Decode(batch.Cast[uint16](c.fetched)) {
		c.text = utf8.AppendRune(c.text, r)
	}
	if of.padded() {
		c.text = bytes.TrimRight(c.text, " ")
	}
	return &c.text, nil
}
