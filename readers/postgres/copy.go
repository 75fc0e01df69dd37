package postgres

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"math"
	"strconv"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/readers/internal/sqlsource"
)

func (c copyConn) ReadRows(ctx context.Context, statement string, sink *sqlsource.Sink) error {
	decoder := &rowDecoder{sink: sink}
	if _, err := c.CopyTo(ctx, decoder, "COPY ("+statement+") TO STDOUT (FORMAT binary)"); err != nil {
		return err
	}
	if !decoder.ended {
		return errMalformed
	}
	return nil
}

var errMalformed = errors.New("the server sent a malformed row")

// copyHeader is the signature, no flags and no extension.
var copyHeader = []byte("PGCOPY\n\xff\r\n\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00")

// rowDecoder reads binary COPY data. The protocol promises whole rows in each message.
type rowDecoder struct {
	sink           *sqlsource.Sink
	started, ended bool
	digits         []byte
}

func (d *rowDecoder) Write(message []byte) (int, error) {
	rest := message
	if !d.started {
		if rest, d.started = bytes.CutPrefix(rest, copyHeader); !d.started {
			return 0, errMalformed
		}
	}
	for len(rest) > 0 {
		if len(rest) < 2 || d.ended {
			return 0, errMalformed
		}
		fields := int(int16(binary.BigEndian.Uint16(rest)))
		if rest, d.ended = rest[2:], fields == -1; d.ended {
			continue
		}
		var valid bool
		if rest, valid = d.row(rest, fields); !valid {
			return 0, errMalformed
		}
		if err := d.sink.EndRow(); err != nil {
			return 0, err
		}
	}
	return len(message), nil
}

func (d *rowDecoder) row(data []byte, fields int) (rest []byte, valid bool) {
	columns := d.sink.Columns()
	if fields != max(1, len(columns)) {
		return nil, false
	}
	for i := range fields {
		if len(data) < 4 {
			return nil, false
		}
		size := int(int32(binary.BigEndian.Uint32(data)))
		if data = data[4:]; size < 0 {
			continue
		}
		if size > len(data) || i < len(columns) && !d.cell(i, &columns[i], data[:size]) {
			return nil, false
		}
		data = data[size:]
	}
	return data, true
}

// PostgreSQL counts from 2000-01-01.
const (
	epochDays   = 10957
	epochMicros = epochDays * 24 * 60 * 60 * 1_000_000
)

func (d *rowDecoder) cell(i int, column *sqlsource.Column, value []byte) bool {
	switch kind := column.Type.Kind; kind {
	case sqlsource.Text:
		d.sink.Bytes(i, batch.Text, value)
	case sqlsource.Decimal:
		var valid bool
		if d.digits, valid = appendNumeric(d.digits[:0], value); !valid {
			return false
		}
		d.sink.Bytes(i, batch.Decimal, d.digits)
	case sqlsource.Bool, sqlsource.Int, sqlsource.Float, sqlsource.Date, sqlsource.Timestamp, sqlsource.Time:
		word, valid := signed(value)
		d.fixed(i, kind, word)
		return valid
	default:
		return d.sink.SetText(i, value) == nil
	}
	return true
}

func (d *rowDecoder) fixed(i int, kind sqlsource.Kind, word int64) {
	switch kind {
	case sqlsource.Bool:
		d.sink.Bool(i, word != 0)
	case sqlsource.Float:
		d.sink.Float(i, math.Float64frombits(uint64(word)))
	case sqlsource.Date:
		if word != math.MinInt32 && word != math.MaxInt32 { // These are the infinities.
			word += epochDays
		}
		d.sink.Date(i, int32(word))
	case sqlsource.Timestamp:
		if word != math.MinInt64 && word != math.MaxInt64 {
			word += epochMicros
		}
		d.sink.Timestamp(i, word)
	case sqlsource.Time:
		d.sink.Time(i, word*1000)
	default:
		d.sink.Int(i, word)
	}
}

func signed(value []byte) (word int64, valid bool) {
	switch len(value) {
	case 1:
		return int64(value[0]), true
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

// appendNumeric spells a numeric as the server would. Its binary form is a count of
// base-10000 digits, the power of the first, a sign, a scale, and the digits.
func appendNumeric(text, value []byte) (_ []byte, valid bool) {
	const negative, notANumber, infinity, minusInfinity = 0x4000, 0xC000, 0xD000, 0xF000
	if len(value) < 8 || len(value) != 8+2*int(binary.BigEndian.Uint16(value)) {
		return text, false
	}
	weight, scale, digits := int(int16(binary.BigEndian.Uint16(value[2:]))), int(binary.BigEndian.Uint16(value[6:])), value[8:]
	switch binary.BigEndian.Uint16(value[4:]) {
	case notANumber:
		return append(text, "NaN"...), true
	case infinity:
		return append(text, "Infinity"...), true
	case minusInfinity:
		return append(text, "-Infinity"...), true
	case negative:
		text = append(text, '-')
	}
	digit := func(power int) uint16 {
		if at := 2 * (weight - power); at >= 0 && at < len(digits) {
			return binary.BigEndian.Uint16(digits[at:]) % 10000
		}
		return 0
	}
	text = strconv.AppendUint(text, uint64(digit(max(weight, 0))), 10)
	for power := weight - 1; power >= 0; power-- {
		text = appendFour(text, digit(power))
	}
	if scale == 0 {
		return text, true
	}
	text = append(text, '.')
	end := len(text) + scale
	for power := -1; len(text) < end; power-- {
		text = appendFour(text, digit(power))
	}
	return text[:end], true
}

func appendFour(text []byte, n uint16) []byte {
	return append(text, '0'+byte(n/1000), '0'+byte(n/100%10), '0'+byte(n/10%10), '0'+byte(n%10))
}
