package parquet

import (
	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/readers/internal/padded"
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
	*buffer = padded.Sized(*buffer, len(indices)*s.width)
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
