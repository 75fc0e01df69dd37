package parquet

import (
	"cmp"
	"fmt"

	"github.com/apache/arrow-go/v18/parquet"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/readers/internal/padded"
)

// decoder reads the values of a page that has no dictionary.
type decoder interface {
	// read returns the next values, at most batchRows, and may put them in the buffer.
	read(count int, buffer *[]byte) (slots, error)
}

func newDecoder(encoding parquet.Encoding, of *form, content []byte) (decoder, error) {
	known, types := &parquet.Encodings, &parquet.Types
	switch {
	case of.physical == types.Boolean:
	case encoding == known.Plain:
		return &plain{data: content, width: of.width}, nil
	case encoding == known.ByteStreamSplit && of.width > 0:
		return &byteStreams{data: content, width: of.width}, nil
	case encoding == known.DeltaBinaryPacked && (of.physical == types.Int32 || of.physical == types.Int64):
		return newDeltas(content, of.width)
	case encoding == known.DeltaLengthByteArray && of.physical == types.ByteArray:
		return newDeltaLengths(content)
	case encoding == known.DeltaByteArray && (of.physical == types.ByteArray || of.physical == types.FixedLenByteArray):
		return newDeltaPrefixes(content, of.width)
	}
	return nil, fmt.Errorf("encoding number %d is not supported for %s values", int(encoding), of.physical)
}

// plain decodes the PLAIN encoding of every type but boolean.
type plain struct {
	data []byte
	at   int
	// width is zero for byte arrays.
	width int
}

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
	*buffer = padded.Sized(*buffer, count*viewWidth)
	views := batch.Cast[batch.View](*buffer)
	for i := range views {
		start := at + lengthSize
		if at = start + int(uint32(padded.Word(data, at))); at > len(data) {
			return slots{}, errShortPage
		}
		views[i] = padded.View(data, start, at-start)
	}
	p.at = at
	return slots{width: viewWidth, data: *buffer, text: data}, nil
}

// byteStreams decodes BYTE_STREAM_SPLIT: all first bytes, then all second bytes, and so on.
type byteStreams struct {
	data      []byte
	width, at int
}

func (s *byteStreams) read(count int, buffer *[]byte) (slots, error) {
	total := len(s.data) / s.width
	if count > total-s.at {
		return slots{}, errShortPage
	}
	*buffer = padded.Sized(*buffer, count*s.width)
	values, width := *buffer, s.width
	for place := range width {
		for i, b := range s.data[place*total+s.at:][:count] {
			values[i*width+place] = b
		}
	}
	s.at += count
	return slots{width: width, data: values}, nil
}
