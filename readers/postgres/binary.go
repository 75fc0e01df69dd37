package postgres

import (
	"context"
	"encoding/binary"
	"errors"
	"math"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/readers/internal/sqlsource"
)

// binaryConn is a connection to PostgreSQL itself, whose binary formats we know.
type binaryConn struct{ conn }

// ReadRows asks for each column in the format that is cheapest for it. The server's
// time decides a scan, and this takes a fifth less of it than binary COPY, which
// fills a fresh buffer even for a cell of text.
func (c binaryConn) ReadRows(ctx context.Context, statement string, sink *sqlsource.Sink) error {
	formats := make([]int16, len(sink.Columns()))
	for i, column := range sink.Columns() {
		if kind := column.Type.Kind; isWord(kind) || kind == sqlsource.UUID || kind == sqlsource.Opaque {
			formats[i] = pgproto3.BinaryFormat
		}
	}
	return c.run(ctx, sqlsource.Query{SQL: statement}, formats, func(_ []pgconn.FieldDescription, cells [][]byte) error {
		return decodeRow(sink, cells)
	})
}

func isWord(kind sqlsource.Kind) bool {
	const words = 1<<sqlsource.Int | 1<<sqlsource.Float | 1<<sqlsource.Date | 1<<sqlsource.Timestamp | 1<<sqlsource.Time
	return uint32(words)>>kind&1 != 0
}

var errMalformed = errors.New("the server sent a malformed row")

func decodeRow(sink *sqlsource.Sink, cells [][]byte) error {
	columns := sink.Columns()
	if len(cells) < len(columns) {
		return errMalformed
	}
	for i, cell := range cells[:len(columns)] {
		switch kind := columns[i].Type.Kind; {
		case cell == nil:
		case kind == sqlsource.Text:
			sink.Bytes(i, batch.Text, cell)
		case isWord(kind):
			word, valid := signed(cell)
			if !valid {
				return errMalformed
			}
			setWord(sink, i, kind, word)
		default:
			if err := sink.SetText(i, cell); err != nil {
				return err
			}
		}
	}
	return sink.EndRow()
}

// PostgreSQL counts from 2000-01-01.
const (
	epochDays   = 10957
	epochMicros = epochDays * 24 * 60 * 60 * 1_000_000
)

func setWord(sink *sqlsource.Sink, i int, kind sqlsource.Kind, word int64) {
	switch kind {
	case sqlsource.Float:
		sink.Float(i, math.Float64frombits(uint64(word)))
	case sqlsource.Date:
		if word != math.MinInt32 && word != math.MaxInt32 { // These are the infinities.
			word += epochDays
		}
		sink.Date(i, int32(word))
	case sqlsource.Timestamp:
		if word != math.MinInt64 && word != math.MaxInt64 {
			word += epochMicros
		}
		sink.Timestamp(i, word)
	case sqlsource.Time:
		sink.Time(i, word*1000)
	default:
		sink.Int(i, word)
	}
}

func signed(value []byte) (word int64, valid bool) {
	switch len(value) {
	case 2:
		return int64(int16(binary.BigEndian.Uint16(value))), true
	case 4:
		return int64(int32(binary.BigEndian.Uint32(value))), true
	case 8:
		return int64(binary.BigEndian.Uint64(value)), true
	default:
		return 0, false
	}
}
