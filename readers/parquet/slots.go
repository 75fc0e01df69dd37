package parquet

import (
	"cmp"
	"encoding/binary"

	"github.com/schemascope/schemascope/batch"
)

// slots are values of one width as Parquet stores them, except that a boolean
// takes a byte and a byte array is a batch.View of text.
type slots struct {
	width int
	data  []byte
	text  []byte
}

const viewWidth = 16

func (s slots) len() int { return len(s.data) / s.width }

func (s slots) slice(from, to int) slots {
	s.data = s.data[from*s.width : to*s.width]
	return s
}

// gather returns the values at these indices, which are in range, in a buffer.
func (s slots) gather(indices []uint32, buffer *[]byte) slots {
	*buffer = sized(*buffer, len(indices)*s.width)
	switch s.width {
	case 1:
		gatherAs[uint8](*buffer, s.data, indices)
	case 4:
		gatherAs[uint32](*buffer, s.data, indices)
	case 8:
		gatherAs[uint64](*buffer, s.data, indices)
	case viewWidth:
		gatherAs[batch.View](*buffer, s.data, indices)
	default:
		for i, index := range indices {
			copy((*buffer)[i*s.width:], s.slice(int(index), int(index)+1).data)
		}
	}
	s.data = *buffer
	return s
}

func gatherAs[Value any](to, from []byte, indices []uint32) {
	target, source := batch.Cast[Value](to)[:len(indices)], batch.Cast[Value](from)
	for i, index := range indices {
		target[i] = source[index]
	}
}

// plain decodes the PLAIN encoding of every type but boolean.
type plain struct {
	data []byte
	at   int
	// width is zero for byte arrays.
	width int
}

// read returns the next values. Only views need the buffer.
func (p *plain) read(count int, buffer *[]byte) (slots, error) {
	data, at := p.data, p.at
	const lengthSize = 4
	if count > (len(data)-at)/cmp.Or(p.width, lengthSize) {
		return slots{}, errShortPage
	}
	if p.width > 0 {
		p.at += count * p.width
		return slots{width: p.width, data: data[at:p.at]}, nil
	}
	*buffer = sized(*buffer, count*viewWidth)
	views := batch.Cast[batch.View](*buffer)
	for i := range views {
		start := at + lengthSize
		if at = start + int(binary.LittleEndian.Uint32(data[at:start])); at > len(data) {
			return slots{}, errShortPage
		}
		views[i] = batch.MakeView(data, start, at)
	}
	p.at = at
	return slots{width: viewWidth, data: *buffer, text: data}, nil
}
