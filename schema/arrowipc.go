package schema

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	flatbuffers "github.com/google/flatbuffers/go"
)

// An encapsulated IPC message is this marker, a 32-bit length and a flatbuffer.
const (
	arrowMarker      = "\xff\xff\xff\xff"
	arrowPrefixBytes = 8
)

var errDamagedArrow = errors.New("the message is cut short or damaged")

// MarshalArrow returns one encapsulated IPC message, as pyarrow's Schema.serialize does.
func MarshalArrow(s *arrow.Schema) ([]byte, error) {
	payload := ipc.GetSchemaPayload(s, memory.DefaultAllocator)
	defer payload.Release()
	var out bytes.Buffer
	_, err := payload.WritePayload(&out)
	return out.Bytes(), err
}

// LoadArrow reads an Arrow schema file as it is, with its exact types and metadata.
func LoadArrow(path string) (*arrow.Schema, error) {
	content, err := readFile(path)
	if err != nil {
		return nil, err
	}
	s, err := unmarshalArrow(content)
	if err != nil {
		return nil, errorf("invalid Arrow schema: %w (in %s)", err, path)
	}
	return s, nil
}

// unmarshalArrow reads the schema message that starts content.
func unmarshalArrow(content []byte) (s *arrow.Schema, err error) {
	// A flatbuffer is read by its own offsets, so damage shows as an index out of range.
	defer func() {
		if recover() != nil {
			s, err = nil, errDamagedArrow
		}
	}()
	size := arrowMessageBytes(content)
	if size == 0 || size > int64(len(content)) {
		return nil, errDamagedArrow
	}
	if err := checkArrowMessage(content[arrowPrefixBytes:size:size]); err != nil {
		return nil, err
	}
	reader, err := ipc.NewReader(bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	defer reader.Release()
	return reader.Schema(), nil
}

// arrowMessageBytes returns the size of the message that head starts, or zero if it starts none.
func arrowMessageBytes(head []byte) int64 {
	if len(head) < arrowPrefixBytes || !bytes.HasPrefix(head, []byte(arrowMarker)) {
		return 0
	}
	return arrowPrefixBytes + int64(binary.LittleEndian.Uint32(head[len(arrowMarker):]))
}

// The vtable offsets of the members of Message, Schema and Field in Arrow's Message.fbs and Schema.fbs.
const (
	messageHeader, messageBodyLength = 8, 10
	schemaFields, schemaMetadata     = 6, 8
	fieldChildren, fieldMetadata     = 14, 16
)

// checkArrowMessage bounds the lengths and the depth that arrow-go would allocate
// for and recurse into without looking: one wrong byte there exhausts memory.
func checkArrowMessage(buffer []byte) error {
	budget := len(buffer) / flatbuffers.SizeUOffsetT
	var check func(at flatbuffers.UOffsetT, children, metadata flatbuffers.VOffsetT, depth int) error
	check = func(at flatbuffers.UOffsetT, children, metadata flatbuffers.VOffsetT, depth int) error {
		if depth > MaxDepth {
			return errTooDeep
		}
		table := flatbuffers.Table{Bytes: buffer, Pos: at}
		_, pairs := vector(table, metadata)
		first, count := vector(table, children)
		if budget -= pairs + count; budget < 0 {
			return errDamagedArrow
		}
		for i := range count {
			child := table.Indirect(first + flatbuffers.UOffsetT(i*flatbuffers.SizeUOffsetT))
			if err := check(child, fieldChildren, fieldMetadata, depth+1); err != nil {
				return err
			}
		}
		return nil
	}
	message := flatbuffers.Table{Bytes: buffer, Pos: flatbuffers.GetUOffsetT(buffer)}
	header := message.Offset(messageHeader)
	if header == 0 || message.GetInt64Slot(messageBodyLength, 0) != 0 {
		return fmt.Errorf("%w, or holds no schema", errDamagedArrow)
	}
	return check(message.Indirect(message.Pos+flatbuffers.UOffsetT(header)), schemaFields, schemaMetadata, 0)
}

func vector(table flatbuffers.Table, member flatbuffers.VOffsetT) (first flatbuffers.UOffsetT, length int) {
	offset := flatbuffers.UOffsetT(table.Offset(member))
	if offset == 0 {
		return 0, 0
	}
	return table.Vector(offset), table.VectorLen(offset)
}
