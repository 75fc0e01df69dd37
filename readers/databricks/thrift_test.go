//go:build databricks && cgo

package databricks

import (
	"context"

	"github.com/apache/thrift/lib/go/thrift"
)

// record is a Thrift struct, by field number. The driver's own types are internal to it.
type record map[int16]any

// list is a Thrift list.
type list struct {
	of    thrift.TType
	items []any
}

func records(items ...any) list { return list{thrift.STRUCT, items} }

// at follows a path of fields. It returns nil if one is absent.
func (r record) at(path ...int16) any {
	var value any = r
	for _, field := range path {
		inner, _ := value.(record)
		value = inner[field]
	}
	return value
}

// codec reads and writes memory, where a fault shows as the driver's error.
type codec struct {
	*thrift.TBinaryProtocol
	ctx context.Context
}

func (c codec) read(kind thrift.TType) any {
	switch kind {
	case thrift.STRUCT:
		fields := record{}
		for {
			_, kind, number, err := c.ReadFieldBegin(c.ctx)
			if err != nil || kind == thrift.STOP {
				return fields
			}
			fields[number] = c.read(kind)
		}
	case thrift.LIST:
		of, size, _ := c.ReadListBegin(c.ctx)
		items := make([]any, size)
		for i := range items {
			items[i] = c.read(of)
		}
		return items
	case thrift.STRING:
		text, _ := c.ReadString(c.ctx)
		return text
	default:
		return c.Skip(c.ctx, kind)
	}
}

func kindOf(value any) thrift.TType {
	switch value.(type) {
	case bool:
		return thrift.BOOL
	case int:
		return thrift.I32
	case int64:
		return thrift.I64
	case string:
		return thrift.STRING
	case list:
		return thrift.LIST
	default:
		return thrift.STRUCT
	}
}

func (c codec) write(value any) {
	switch value := value.(type) {
	case bool:
		_ = c.WriteBool(c.ctx, value)
	case int:
		_ = c.WriteI32(c.ctx, int32(value))
	case int64:
		_ = c.WriteI64(c.ctx, value)
	case string:
		_ = c.WriteString(c.ctx, value)
	case list:
		_ = c.WriteListBegin(c.ctx, value.of, len(value.items))
		for _, item := range value.items {
			c.write(item)
		}
	case record:
		for number, field := range value {
			_ = c.WriteFieldBegin(c.ctx, "", kindOf(field), number)
			c.write(field)
		}
		_ = c.WriteFieldStop(c.ctx)
	}
}
