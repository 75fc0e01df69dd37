package parquet

import (
	"bytes"
	"context"

	"github.com/apache/thrift/lib/go/thrift"
)

// thriftReader picks fields out of Thrift structs. The Arrow library keeps its
// generated ones to itself. After an error it reads nothing more.
type thriftReader struct {
	rest     bytes.Buffer
	size     int
	protocol *thrift.TCompactProtocol
	err      error
}

// thriftField is the header of a field.
type thriftField struct {
	id   int16
	kind thrift.TType
	// offset is where the header starts.
	offset int
}

func (f thriftField) is(id int16, kind thrift.TType) bool { return f.id == id && f.kind == kind }

// unbounded is the context of a protocol that reads from memory and cannot wait.
var unbounded = context.Background()

func (r *thriftReader) reset(data []byte) {
	if r.protocol == nil || r.err != nil {
		r.protocol = thrift.NewTCompactProtocolConf(&thrift.TMemoryBuffer{Buffer: &r.rest}, nil)
	}
	r.rest, r.size, r.err = *bytes.NewBuffer(data), len(data), nil
}

func (r *thriftReader) offset() int { return r.size - r.rest.Len() }

// fields yields the fields of a struct. The caller reads or skips each.
func (r *thriftReader) fields(yield func(thriftField) bool) {
	if r.err == nil {
		_, r.err = r.protocol.ReadStructBegin(unbounded)
	}
	for r.err == nil {
		field := thriftField{offset: r.offset()}
		if _, field.kind, field.id, r.err = r.protocol.ReadFieldBegin(unbounded); r.err != nil {
			return
		}
		if field.kind == thrift.STOP {
			r.err = r.protocol.ReadStructEnd(unbounded)
			return
		}
		if !yield(field) {
			return
		}
	}
}

func (r *thriftReader) skip(field thriftField) {
	r.err = thrift.SkipDefaultDepth(unbounded, r.protocol, field.kind)
}

func (r *thriftReader) integer() int {
	var value int32
	value, r.err = r.protocol.ReadI32(unbounded)
	return int(value)
}

func (r *thriftReader) boolean() (value bool) {
	value, r.err = r.protocol.ReadBool(unbounded)
	return value
}

func (r *thriftReader) listLength() (length int) {
	_, length, r.err = r.protocol.ReadListBegin(unbounded)
	return length
}
