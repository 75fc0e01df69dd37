package flat

import (
	"encoding/hex"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/schemascope/schemascope/readers/internal/spell"
)

type valued[Value any] interface{ Value(row int) Value }

func scalarSpeller(values arrow.Array) speller {
	switch typed := values.(type) {
	case valued[string]:
		return func(text []byte, row int) []byte { return spell.String(text, typed.Value(row)) }
	case valued[[]byte]:
		return func(text []byte, row int) []byte {
			return append(hex.AppendEncode(append(text, '"'), typed.Value(row)), '"')
		}
	case *array.Boolean:
		return func(text []byte, row int) []byte { return strconv.AppendBool(text, typed.Value(row)) }
	case *array.Int8:
		return integerSpeller(typed.Values())
	case *array.Int16:
		return integerSpeller(typed.Values())
	case *array.Int32:
		return integerSpeller(typed.Values())
	case *array.Int64:
		return integerSpeller(typed.Values())
	case *array.Uint8:
		return integerSpeller(typed.Values())
	case *array.Uint16:
		return integerSpeller(typed.Values())
	case *array.Uint32:
		return integerSpeller(typed.Values())
	case *array.Uint64:
		return func(text []byte, row int) []byte { return strconv.AppendUint(text, typed.Value(row), 10) }
	case *array.Float64:
		return func(text []byte, row int) []byte { return appendFloat(text, typed.Value(row), 64) }
	case *array.Float32:
		return func(text []byte, row int) []byte { return appendFloat(text, float64(typed.Value(row)), 32) }
	case *array.Float16:
		return func(text []byte, row int) []byte { return appendFloat(text, float64(typed.Value(row).Float32()), 32) }
	case *array.Decimal32:
		return decimalSpeller(values, integerSpeller(typed.Values()))
	case *array.Decimal64:
		return decimalSpeller(values, integerSpeller(typed.Values()))
	case *array.Decimal128:
		return decimalSpeller(values, func(text []byte, row int) []byte { return appendInt128(text, typed.Value(row)) })
	case *array.Decimal256:
		return decimalSpeller(values, func(text []byte, row int) []byte { return typed.Value(row).BigInt().Append(text, 10) })
	case *array.Timestamp:
		unit := typed.DataType().(*arrow.TimestampType).Unit
		return func(text []byte, row int) []byte {
			return append(typed.Value(row).ToTime(unit).AppendFormat(append(text, '"'), time.RFC3339Nano), '"')
		}
	default:
		return func(text []byte, row int) []byte { return spell.String(text, values.ValueStr(row)) }
	}
}

func appendFloat(text []byte, value float64, bits int) []byte {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return strconv.AppendFloat(text, value, 'g', -1, bits)
	}
	var room [32]byte
	return spell.Number(text, strconv.AppendFloat(room[:0], value, 'g', -1, bits))
}

// decimalSpeller takes a function that appends a row's digits without their point.
func decimalSpeller(values arrow.Array, unscaled speller) speller {
	scale := int(values.DataType().(arrow.DecimalType).GetScale())
	var digits []byte
	return func(text []byte, row int) []byte {
		digits = unscaled(digits[:0], row)
		if point := len(digits) - scale; scale > 0 && point > 0 && digits[point-1] != '-' {
			digits = slices.Insert(digits, point, '.')
		} else if scale != 0 {
			digits = strconv.AppendInt(append(digits, 'e'), int64(-scale), 10)
		}
		return spell.Number(text, digits)
	}
}

func appendInt128(text []byte, value decimal128.Num) []byte {
	if low := int64(value.LowBits()); value.HighBits() == low>>63 {
		return strconv.AppendInt(text, low, 10)
	}
	return value.BigInt().Append(text, 10)
}

func integerSpeller[Value ~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32](values []Value) speller {
	return func(text []byte, row int) []byte { return strconv.AppendInt(text, int64(values[row]), 10) }
}
