package records

import (
	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/readers/internal/guard"
)

// The library allocates for any length and follows any offset that it finds in
// IPC metadata. Running out of memory or stack cannot be recovered from, so the
// lengths and the depth are looked at here first.

// Field numbers from Arrow's File.fbs, Message.fbs and Schema.fbs.
const (
	footerSchema, footerDictionaries, footerRecords = 1, 2, 3

	messageKind, messageHeader, messageBodyLength, messageMetadata = 1, 2, 3, 4
	kindSchema, kindDictionary, kindRecord                         = 1, 2, 3

	dictionaryRecord, recordBuffers, recordViewBuffers = 1, 2, 4

	schemaFields, schemaMetadata, fieldChildren, fieldMetadata = 1, 2, 5, 6
)

// screen walks flatbuffer tables. Like them, it panics at an offset out of range.
type screen struct {
	data []byte
	// allowance is how many more vector elements the data can truly hold.
	allowance int
}

func newScreen(data []byte) (s *screen, root flatbuffers.Table) {
	s = &screen{data, len(data) / flatbuffers.SizeUOffsetT}
	return s, s.tableAt(0)
}

func (s *screen) tableAt(pointer flatbuffers.UOffsetT) flatbuffers.Table {
	return flatbuffers.Table{Bytes: s.data, Pos: pointer + flatbuffers.GetUOffsetT(s.data[pointer:])}
}

func slot(field int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*field) }

func (s *screen) child(of flatbuffers.Table, field int) flatbuffers.Table {
	return s.tableAt(of.Pos + flatbuffers.UOffsetT(of.Offset(slot(field))))
}

// vector returns where each element lies.
func (s *screen) vector(of flatbuffers.Table, field, elementSize int) []flatbuffers.UOffsetT {
	offset := flatbuffers.UOffsetT(of.Offset(slot(field)))
	if offset == 0 {
		return nil
	}
	if s.allowance -= of.VectorLen(offset); s.allowance < 0 {
		panic("a vector is longer than its buffer")
	}
	elements := make([]flatbuffers.UOffsetT, of.VectorLen(offset))
	for i := range elements {
		elements[i] = of.Vector(offset) + flatbuffers.UOffsetT(i*elementSize)
	}
	return elements
}

// fields walks a schema or a field.
func (s *screen) fields(of flatbuffers.Table, children, metadata, depth int) error {
	if depth > readers.MaxDepth+1 {
		return readers.ErrTooDeep
	}
	s.vector(of, metadata, flatbuffers.SizeUOffsetT)
	for _, pointer := range s.vector(of, children, flatbuffers.SizeUOffsetT) {
		if err := s.fields(s.tableAt(pointer), fieldChildren, fieldMetadata, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (s *screen) record(record flatbuffers.Table) error {
	const bufferSize = 16
	buffers := int64(len(s.vector(record, recordBuffers, bufferSize)))
	for _, count := range s.vector(record, recordViewBuffers, flatbuffers.SizeInt64) {
		if record.GetInt64(count) > buffers {
			return guard.ErrDamaged
		}
	}
	return nil
}

func asIs(err error) error { return err }

func screenMessage(metadata []byte) (bodyLength int64, err error) {
	err = guard.Run(asIs, func() error {
		s, message := newScreen(metadata)
		s.vector(message, messageMetadata, flatbuffers.SizeUOffsetT)
		bodyLength = message.GetInt64Slot(slot(messageBodyLength), 0)
		switch header := s.child(message, messageHeader); message.GetByteSlot(slot(messageKind), 0) {
		case kindSchema:
			return s.fields(header, schemaFields, schemaMetadata, 0)
		case kindDictionary:
			return s.record(s.child(header, dictionaryRecord))
		case kindRecord:
			return s.record(header)
		default:
			return guard.ErrDamaged
		}
	})
	return bodyLength, err
}

// screenFooter returns where the file's dictionaries and records start.
func screenFooter(metadata []byte) (dictionaries, records []int64, err error) {
	err = guard.Run(asIs, func() error {
		s, footer := newScreen(metadata)
		starts := func(field int) (offsets []int64) {
			const blockSize = 24
			for _, block := range s.vector(footer, field, blockSize) {
				offsets = append(offsets, footer.GetInt64(block))
			}
			return offsets
		}
		dictionaries, records = starts(footerDictionaries), starts(footerRecords)
		return s.fields(s.child(footer, footerSchema), schemaFields, schemaMetadata, 0)
	})
	return dictionaries, records, err
}
