//go:build odbc && cgo

package odbc

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/schemascope/schemascope/readers/internal/sqlsource"
)

// sqlType is ODBC's code for a type.
type sqlType int

const (
	sqlChar, sqlVarchar, sqlLongVarchar           sqlType = 1, 12, -1
	sqlWChar, sqlWVarchar, sqlWLongVarchar        sqlType = -8, -9, -10
	sqlTinyint, sqlSmallint, sqlInt, sqlBigint    sqlType = -6, 5, 4, -5
	sqlNumeric, sqlDecimal                        sqlType = 2, 3
	sqlFloat, sqlReal, sqlDouble                  sqlType = 6, 7, 8
	sqlBit, sqlBoolean                            sqlType = -7, 16
	sqlDate, sqlTime, sqlTimestamp                sqlType = 91, 92, 93
	sqlBinary, sqlVarbinary, sqlLongVarbinary     sqlType = -2, -3, -4
	db2Graphic, db2Vargraphic, db2LongVargraphic  sqlType = -95, -96, -97
	db2Blob, db2Clob, db2DBClob, db2DecimalFloats sqlType = -98, -99, -350, -360
)

func (t sqlType) kind() sqlsource.Kind {
	switch t {
	case sqlChar, sqlVarchar, sqlLongVarchar, sqlWChar, sqlWVarchar, sqlWLongVarchar,
		db2Graphic, db2Vargraphic, db2LongVargraphic, db2Clob, db2DBClob:
		return sqlsource.Text
	case sqlTinyint, sqlSmallint, sqlInt, sqlBigint:
		return sqlsource.Int
	case sqlNumeric, sqlDecimal, db2DecimalFloats:
		return sqlsource.Decimal
	case sqlFloat, sqlReal, sqlDouble:
		return sqlsource.Float
	case sqlBit, sqlBoolean:
		return sqlsource.Bool
	case sqlDate:
		return sqlsource.Date
	case sqlTime:
		return sqlsource.Time
	case sqlTimestamp:
		return sqlsource.Timestamp
	default:
		return sqlsource.Opaque
	}
}

func (t sqlType) padded() bool { return t == sqlChar || t == sqlWChar || t == db2Graphic }

func (t sqlType) form() form {
	switch t {
	case sqlFloat, sqlReal, sqlDouble: // A driver's text for one may be rounded.
		return asDouble
	case sqlBinary, sqlVarbinary, sqlLongVarbinary, db2Blob:
		return asBytes
	default:
		return asWide
	}
}

// typeOf takes a type's code, a space, and the engine's name for it.
func typeOf(codeAndName string) sqlsource.Type {
	var code sqlType
	var name string
	_, _ = fmt.Sscan(codeAndName, &code, &name) // The name may be missing.
	switch strings.ToLower(name) {              // Drivers pass these off as text.
	case "bool", "boolean":
		return sqlsource.Type{Kind: sqlsource.Bool}
	case "json", "jsonb":
		return sqlsource.Type{Kind: sqlsource.JSON}
	default:
		return sqlsource.Type{Kind: code.kind()}
	}
}

// No such table or column, to ODBC, PostgreSQL and Db2, and to drivers that give
// every error the same state.
var (
	missingStates = []string{"42S02", "42S22", "42P01", "42703", "42704"}
	missingWords  = regexp.MustCompile(`(?i)no such (table|column)|does not exist`)
)

func causeOf(err error) sqlsource.Cause {
	const generalError = "HY000"
	reported, ok := errors.AsType[*driverError](err)
	if !ok {
		return sqlsource.OtherCause
	}
	switch state := reported.states[0]; {
	case slices.Contains(missingStates, state) || state == generalError && missingWords.MatchString(reported.messages[0]):
		return sqlsource.Missing
	case strings.HasPrefix(state, "22"):
		return sqlsource.BadValue
	default:
		return sqlsource.OtherCause
	}
}
