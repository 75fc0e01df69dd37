//go:build cgo

package duckdb

import (
	"database/sql/driver"
	"errors"
	"time"
	"unsafe"

	bindings "github.com/duckdb/duckdb-go-bindings"

	"github.com/schemascope/schemascope/readers/internal/sqlsource"
)

// vector is a column of one chunk, in DuckDB's memory. The dialect casts every
// column to one of the few types that it reads.
type vector struct {
	of             bindings.Type
	data, validity unsafe.Pointer
}

func (v *vector) load(from bindings.Vector) {
	v.data, v.validity = bindings.VectorGetData(from), bindings.VectorGetValidity(from)
}

// element returns an element of a C array.
func element[T any](array unsafe.Pointer, index int) *T {
	var one T
	return (*T)(unsafe.Add(array, uintptr(index)*unsafe.Sizeof(one)))
}

func (v *vector) isNull(row int) bool {
	return v.validity != nil && *element[uint64](v.validity, row/64)>>(row%64)&1 == 0
}

// bytes reads a duckdb_string_t: a length, then either the bytes themselves, or the
// first four and a pointer to them all.
func (v *vector) bytes(row int) []byte {
	text := element[struct {
		length uint32
		inline [12]byte
	}](v.data, row)
	if text.length <= uint32(len(text.inline)) {
		return text.inline[:text.length]
	}
	return unsafe.Slice(*element[*byte](v.data, 2*row+1), text.length)
}

var errUnexpectedType = errors.New("DuckDB returned a column of an unexpected type")

func (v *vector) value(row int) (driver.Value, error) {
	if v.isNull(row) {
		return nil, nil
	}
	switch v.of {
	case bindings.TypeBoolean:
		return *element[bool](v.data, row), nil
	case bindings.TypeBigInt:
		return *element[int64](v.data, row), nil
	case bindings.TypeHugeInt: // Only a sum of counts has this type, so its low half will do.
		return *element[int64](v.data, 2*row), nil
	case bindings.TypeDouble:
		return *element[float64](v.data, row), nil
	case bindings.TypeDate:
		return time.Unix(int64(*element[int32](v.data, row))*24*60*60, 0).UTC(), nil
	case bindings.TypeTimestamp, bindings.TypeTimestampTZ:
		return time.UnixMicro(*element[int64](v.data, row)), nil
	case bindings.TypeVarchar, bindings.TypeBlob:
		return v.bytes(row), nil
	default:
		return nil, errUnexpectedType
	}
}

// put is sink.Set of the row's value, without an allocation.
func (v *vector) put(sink *sqlsource.Sink, column, row int) error {
	if v.isNull(row) {
		return nil
	}
	switch v.of {
	case bindings.TypeBoolean:
		sink.Bool(column, *element[bool](v.data, row))
	case bindings.TypeBigInt:
		sink.Int(column, *element[int64](v.data, row))
	case bindings.TypeDouble:
		sink.Float(column, *element[float64](v.data, row))
	case bindings.TypeDate:
		sink.Date(column, *element[int32](v.data, row))
	case bindings.TypeTimestamp, bindings.TypeTimestampTZ:
		sink.Timestamp(column, *element[int64](v.data, row))
	case bindings.TypeVarchar, bindings.TypeBlob:
		return sink.SetText(column, v.bytes(row))
	default:
		return errUnexpectedType
	}
	return nil
}
