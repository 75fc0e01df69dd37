package sqlsource

import (
	"database/sql/driver"
	"fmt"
	"reflect"
	"strconv"
)

// isNull allows for drivers that return pointers for nullable columns.
func isNull(value driver.Value) bool { return !reflect.Indirect(reflect.ValueOf(value)).IsValid() }

// textOf spells any driver's value, and reports false for NULL.
func textOf(value driver.Value) (text string, valid bool) {
	if isNull(value) {
		return "", false
	}
	direct := reflect.Indirect(reflect.ValueOf(value))
	switch spelled, spellsItself := value.(fmt.Stringer); {
	case spellsItself:
		return spelled.String(), true
	case direct.Kind() == reflect.Slice && direct.Type().Elem().Kind() == reflect.Uint8:
		return string(direct.Bytes()), true
	case direct.CanFloat():
		return strconv.FormatFloat(direct.Float(), 'f', -1, 64), true
	default:
		return fmt.Sprint(direct), true
	}
}

// textsOf returns a row as text, with NULL as the empty string.
func textsOf(values []driver.Value) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i], _ = textOf(value)
	}
	return texts
}
