package trino

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/trinodb/trino-go-client/trino"

	"github.com/schemascope/schemascope/readers/internal/sqlsource"
)

func connectTo(db *sql.DB) func(context.Context) (sqlsource.Conn, error) {
	connect := sqlsource.Connector(db)
	return func(ctx context.Context) (sqlsource.Conn, error) {
		plain, err := connect(ctx)
		return conn{plain}, err
	}
}

// conn spells arrays, maps and rows itself, since Trino casts only some to JSON.
type conn struct{ sqlsource.Conn }

func (c conn) Query(ctx context.Context, query sqlsource.Query, row func([]driver.Value) error) error {
	err := c.Conn.Query(ctx, query, func(values []driver.Value) error {
		for i, value := range values {
			switch nested := value.(type) {
			case trino.Row:
				if values[i] = nil; nested.Valid {
					values[i] = appendValue(nil, value)
				}
			case []any, map[string]any:
				values[i] = appendValue(nil, value)
			}
		}
		return row(values)
	})
	// The driver's wrapping says only that the HTTP request itself went well.
	if failure, ok := errors.AsType[*trino.ErrTrino](err); ok {
		return failure
	}
	return err
}

// appendValue writes a value much as JSON would, in one spelling.
func appendValue(text []byte, value any) []byte {
	switch value := value.(type) {
	case nil:
		return append(text, "null"...)
	case string:
		return strconv.AppendQuote(text, value)
	case []any:
		return appendItems(text, "[]", len(value), func(text []byte, i int) []byte { return appendValue(text, value[i]) })
	case map[string]any:
		keys := slices.Sorted(maps.Keys(value))
		return appendItems(text, "{}", len(keys), func(text []byte, i int) []byte { return appendMember(text, keys[i], value[keys[i]]) })
	case trino.Row:
		if !value.Valid {
			return appendValue(text, nil)
		}
		return appendItems(text, "{}", value.Len(), func(text []byte, i int) []byte { return appendMember(text, value.Name(i), value.Value(i)) })
	default:
		return fmt.Append(text, value)
	}
}

func appendMember(text []byte, name string, value any) []byte {
	return appendValue(append(strconv.AppendQuote(text, name), ':'), value)
}

func appendItems(text []byte, brackets string, count int, item func(text []byte, i int) []byte) []byte {
	text = append(text, brackets[0])
	for i := range count {
		if i > 0 {
			text = append(text, ',')
		}
		text = item(text, i)
	}
	return append(text, brackets[1])
}
