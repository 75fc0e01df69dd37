package kernels

import (
	"math/big"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
)

// appendSpelled appends a typed value as a text file would hold it.
func appendSpelled(text []byte, values arrow.Array, row int) []byte {
	switch values := values.(type) {
	case *array.Float64:
		return strconv.AppendFloat(text, values.Value(row)+0, 'f', -1, 64) // adding zero drops the sign of -0
	case *array.Float32:
		return strconv.AppendFloat(text, float64(values.Value(row)+0), 'f', -1, 32)
	case *array.Timestamp:
		return values.Value(row).ToTime(values.DataType().(*arrow.TimestampType).Unit).AppendFormat(text, "2006-01-02 15:04:05.999999999")
	}
	decimal, isDecimal := values.DataType().(arrow.DecimalType)
	if !isDecimal {
		return append(text, values.ValueStr(row)...)
	}
	digits, scale := decimalDigits(values, row), int(decimal.GetScale())
	if scale < -maxScale || scale > maxScale {
		return strconv.AppendInt(append(digits.Append(text, 10), 'e'), int64(-scale), 10)
	}
	power := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(scale, -scale))), nil)
	if scale <= 0 {
		return digits.Mul(digits, power).Append(text, 10)
	}
	return append(text, new(big.Rat).SetFrac(digits, power).FloatString(scale)...)
}
