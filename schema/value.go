package schema

import (
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"
	"time"

	"github.com/schemascope/schemascope/kernels/classify"
)

// Spellings returns the ways in which a value of the type can be written. String,
// Null and Unknown have none.
func (t Type) Spellings() classify.Mask {
	switch t {
	case Boolean:
		return classify.Booleans
	case Integer:
		return classify.Integers
	case Float, Decimal:
		return classify.Floats
	case Date:
		return classify.Dates
	case Datetime:
		return classify.Datetimes
	case Time:
		return classify.Times
	case JSON:
		return classify.JSONs
	default:
		return 0
	}
}

// TypeOfSpelling returns the type that a spelling writes. It is never Decimal.
func TypeOfSpelling(spelling classify.Spelling) Type {
	for _, t := range [...]Type{Boolean, Integer, Float, Date, Datetime, Time, JSON} {
		if t.Spellings().Has(spelling.Mask()) {
			return t
		}
	}
	return String
}

// TypeOf returns the finer type of a Go value. Text is classified by what it
// spells, and is Null if blank. Maps, slices and structs are JSON.
func TypeOf(value any) Type { return CommonType(value) }

// CommonType returns the finer type of a column of Go values. Nulls are ignored,
// and the result is Null if there is nothing else. Text must share one spelling.
func CommonType(values ...any) Type {
	coerced, shared, timeOfDay := Null, classify.All, false
	for _, value := range values {
		if mask, isNull := maskOf(value); !isNull {
			coerced, shared = coerced.Coerce(finerType(mask)), shared&mask
			timeOfDay = timeOfDay || mask.Has(classify.Times)
		}
	}
	if coerced == Null || coerced == Datetime && timeOfDay {
		return coerced
	}
	return finerType(shared)
}

// InferType returns the inferred_type that the standard report gives a column of
// these values: a canonical type, Boolean if all are 0 or 1, Unknown if all are null.
func InferType(values ...any) Type {
	inferred, shared := Unknown, classify.Canonical
	for _, value := range values {
		if mask, isNull := maskOf(value); !isNull {
			shared &= mask
			inferred = TypeOfSpelling(shared.First())
		}
	}
	return inferred
}

func finerType(mask classify.Mask) Type {
	if mask.Has(classify.Numbers) {
		mask &^= classify.Booleans
	}
	return FinerType(classify.Read(mask, 0, classify.Convention{}).Spelling, mask)
}

// FinerType returns the type of values that are read in a spelling and share a mask.
func FinerType(spelling classify.Spelling, mask classify.Mask) Type {
	t := TypeOfSpelling(spelling)
	if t == Float && !mask.Has(classify.Float64) {
		return Decimal
	}
	return t
}

func maskOf(value any) (mask classify.Mask, isNull bool) {
	v := reflect.ValueOf(value)
	if !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return 0, true
	}
	switch value := value.(type) {
	case time.Time:
		return classify.OfDatetime, false
	case *big.Int, json.Number:
		return classify.Number(fmt.Append(nil, value), classify.All), false
	case *big.Float, *big.Rat:
		return classify.OfFloat &^ classify.Float64, false
	case json.RawMessage:
		return classify.OfJSON, false
	case []byte:
		return textMask(value)
	}
	if v.Kind() == reflect.Pointer {
		return maskOf(v.Elem().Interface())
	}
	// Date and decimal libraries print their values in the usual spellings.
	if printable, ok := value.(fmt.Stringer); ok {
		return textMask([]byte(printable.String()))
	}
	switch kind := v.Kind(); {
	case kind == reflect.String:
		return textMask([]byte(v.String()))
	case kind == reflect.Bool:
		return classify.OfBoolean, false
	case v.CanInt() || v.CanUint():
		return classify.Number(fmt.Append(nil, value), classify.All), false
	case v.CanFloat():
		return classify.OfFloat, false
	case kind == reflect.Map || kind == reflect.Struct:
		return classify.OfObject, false
	case kind == reflect.Slice || kind == reflect.Array:
		return classify.OfArray, false
	default:
		return 0, false
	}
}

func textMask(text []byte) (mask classify.Mask, isNull bool) {
	return classify.Text(text, classify.All), len(classify.Trim(text)) == 0
}
