package track

import (
	"fmt"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
)

// pyarrowNames holds the types that pyarrow and arrow-go print differently.
var pyarrowNames = map[arrow.Type]string{
	arrow.FLOAT16: "halffloat", arrow.FLOAT32: "float", arrow.FLOAT64: "double",
	arrow.STRING: "string", arrow.LARGE_STRING: "large_string", arrow.DATE32: "date32[day]", arrow.DATE64: "date64[ms]",
	arrow.INTERVAL_MONTH_DAY_NANO: "month_day_nano_interval",
}

// typeName prints a type as pyarrow does.
func typeName(t arrow.DataType) string {
	switch t := t.(type) {
	case arrow.DecimalType:
		return fmt.Sprintf("decimal%d(%d, %d)", t.BitWidth(), t.GetPrecision(), t.GetScale())
	case *arrow.StructType:
		members := make([]string, t.NumFields())
		for i, field := range t.Fields() {
			members[i] = memberName(field)
		}
		return "struct<" + strings.Join(members, ", ") + ">"
	case *arrow.MapType:
		return fmt.Sprintf("map<%s, %s>", typeName(t.KeyType()), typeName(t.ItemType()))
	case *arrow.FixedSizeListType:
		return fmt.Sprintf("fixed_size_list<%s>[%d]", memberName(t.ElemField()), t.Len())
	case arrow.ListLikeType:
		return fmt.Sprintf("%s<%s>", t.Name(), memberName(t.ElemField()))
	case *arrow.DictionaryType:
		ordered := 0
		if t.Ordered {
			ordered = 1
		}
		return fmt.Sprintf("dictionary<values=%s, indices=%s, ordered=%d>", typeName(t.ValueType), typeName(t.IndexType), ordered)
	}
	if name, ok := pyarrowNames[t.ID()]; ok {
		return name
	}
	return t.String()
}

func memberName(field arrow.Field) string {
	if field.Nullable {
		return field.Name + ": " + typeName(field.Type)
	}
	return field.Name + ": " + typeName(field.Type) + " not null"
}
