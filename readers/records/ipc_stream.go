package records

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// message is the metadata of an IPC message, and where its body lies.
type message struct {
	metadata  []byte
	body, end int64
}

// messageAt returns io.EOF at the marker that ends a stream.
func (f ipcFile) messageAt(start int64) (message, error) {
	// Writers older than Arrow 0.15 put no marker before the length.
	const marker, wordSize = 0xffffffff, 4
	offset, length := start, uint32(marker)
	for ; length == marker && offset < start+2*wordSize; offset += wordSize {
		word, err := f.bytesAt(offset, wordSize)
		if err != nil {
			return message{}, err
		}
		length = binary.LittleEndian.Uint32(word)
	}
	if length == 0 {
		return message{end: offset}, io.EOF
	}
	metadata, err := f.bytesAt(offset, int64(length))
	if err != nil {
		return message{}, err
	}
	body := offset + int64(length)
	bodyLength, err := screenMessage(metadata)
	switch {
	case err != nil:
		return message{}, fmt.Errorf("at byte %d: %w", start, err)
	case bodyLength < 0 || bodyLength > f.size-body:
		return message{}, f.cutShort()
	}
	return message{metadata, body, body + bodyLength}, nil
}

// messages is an ipc.MessageReader that screens what it passes on. Unlike the
// library's, it does not take a file that was cut between messages for a whole one.
type messages struct {
	file ipcFile
	// start is where the last message lies, and end where the next does.
	start, end int64
	last       *ipc.Message
	err        error
}

func (m *messages) Message() (*ipc.Message, error) {
	next, err := m.file.messageAt(m.end)
	if errors.Is(err, io.EOF) {
		if next.end == m.file.size {
			return nil, io.EOF
		}
		err = fmt.Errorf("at byte %d: the file goes on after the end of its stream", next.end)
	}
	body := memory.NewResizableBuffer(m.file.allocator)
	defer body.Release()
	if err == nil {
		body.Resize(int(next.end - next.body))
		_, err = m.file.ReadAt(body.Bytes(), next.body)
	}
	if m.err = err; err != nil {
		return nil, err
	}
	if m.last != nil {
		m.last.Release()
	}
	m.start, m.end, m.last = m.end, next.end, ipc.NewMessage(memory.NewBufferBytes(next.metadata), body)
	return m.last, nil
}

func (*messages) Retain()  {}
func (*messages) Release() {}

// failure explains an error of the library's reader.
func (m *messages) failure() error {
	if m.err != nil {
		return m.err
	}
	return damagedAt(m.start)
}

func (f ipcFile) openStream() (*arrow.Schema, supply, error) {
	stream := &messages{file: f}
	reader, err := ipc.NewReaderFromMessageReader(stream, f.options()...)
	if err != nil {
		return nil, supply{}, fmt.Errorf("no Arrow IPC schema at byte 0: %w", stream.failure())
	}
	claim := inSequence(reader, func() int64 { return stream.end - stream.start })
	return reader.Schema(), supply{claim: func(index int) loader {
		load := claim(index)
		if load == nil {
			return nil
		}
		if reader.Err() != nil {
			err := stream.failure()
			return func() (arrow.RecordBatch, int64, error) { return nil, 0, err }
		}
		return checked(stream.start, load)
	}}, nil
}
