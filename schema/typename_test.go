package schema_test

import (
	"testing"

	"github.com/schemascope/schemascope/schema"
)

func TestNormalizeType(t *testing.T) {
	for want, names := range map[schema.Type][]string{
		schema.String:   {" VARCHAR(255) ", "nvarchar(max)", "character  varying (20)", "ObjectId", "array<int>", "interval day to second", "year", "LowCardinality(Nullable(String))"},
		schema.Integer:  {"int", "tinyint(1)", "int(11) unsigned zerofill", "BIGSERIAL", "UInt64", "HUGEINT"},
		schema.Float:    {"double precision", "NUMBER(10,0)", "BINARY_DOUBLE"},
		schema.Decimal:  {"decimal", "numeric(10, 2)", "money", "decimal128(4, 2)"},
		schema.Boolean:  {"bool", "bit(1)"},
		schema.Date:     {"DATE"},
		schema.Datetime: {"timestamp(3) with time zone", "TIMESTAMP_NTZ", "datetime2(7)", "DateTime64(3, 'UTC')"},
		schema.Time:     {"time", "time(6) with time zone"},
		schema.JSON:     {"json", "JSONB"},
		schema.Null:     {"null"},
		schema.Unknown:  {"", "unknown", "intger", "int[]", "varchar(9)[]", "varchar(9", "()"},
	} {
		for _, name := range names {
			if got := schema.NormalizeType(name); got != want {
				t.Errorf("NormalizeType(%q) = %v, want %v", name, got, want)
			}
		}
	}
}

func TestCompatible(t *testing.T) {
	for _, c := range []struct {
		declared, inferred schema.Type
		want               bool
	}{
		{schema.Date, schema.Date, true},
		{schema.String, schema.Datetime, true},
		{schema.Time, schema.Integer, true},
		{schema.Decimal, schema.Integer, true},
		{schema.Integer, schema.Boolean, true},
		{schema.Unknown, schema.String, true},
		{schema.Date, schema.Unknown, true},
		{schema.Boolean, schema.Integer, false},
		{schema.Integer, schema.Float, false},
		{schema.Datetime, schema.Date, false},
	} {
		if got := schema.Compatible(c.declared, c.inferred); got != c.want {
			t.Errorf("Compatible(%v, %v) = %v", c.declared, c.inferred, got)
		}
	}
}
