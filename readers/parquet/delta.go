package parquet

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/readers/internal/padded"
)

var errDelta = errors.New("a delta-encoded page is damaged")

// deltas decodes DELTA_BINARY_PACKED. Its data must have slack behind it.
type deltas struct {
	data []byte
	// width is the size of a value in bytes, and left how many are to come.
	width, left int
	last        uint64
	started     bool

	// A block is so many miniblocks of so many values.
	miniblocks, values int
	// least is the block's smallest step, and widths has its other miniblocks' bit widths.
	least  uint64
	widths []byte
	// The current miniblock has unread steps of bits bits, in packed from bit on.
	packed    []byte
	unread    int
	bits, bit uint
}

func newDeltas(data []byte, width int) (*deltas, error) {
	const (
		groupSize    = 8
		largestBlock = 1 << 24
	)
	d := &deltas{data: data, width: width}
	var header [4]uint64
	for i := range header {
		var err error
		if header[i], err = d.varint(); err != nil {
			return nil, err
		}
	}
	block, miniblocks, total := header[0], header[1], header[2]
	if miniblocks == 0 || block < miniblocks || block > largestBlock || block/miniblocks%groupSize != 0 || total > math.MaxInt32 {
		return nil, errDelta
	}
	d.miniblocks, d.values, d.left, d.last = int(miniblocks), int(block/miniblocks), int(total), unzigzag(header[3])
	return d, nil
}

func unzigzag(value uint64) uint64 { return value>>1 ^ -(value & 1) }

func (d *deltas) varint() (uint64, error) {
	value, size := binary.Uvarint(d.data)
	if size <= 0 {
		return 0, errDelta
	}
	d.data = d.data[size:]
	return value, nil
}

// nextMiniblock moves on, when so many steps are still to come.
func (d *deltas) nextMiniblock(steps int) error {
	if len(d.widths) == 0 {
		least, err := d.varint()
		if err != nil || len(d.data) < d.miniblocks {
			return errDelta
		}
		d.least, d.widths, d.data = unzigzag(least), d.data[:d.miniblocks], d.data[d.miniblocks:]
	}
	d.bits, d.widths = uint(d.widths[0]), d.widths[1:]
	// The last miniblock's padding may be missing.
	if d.bits > 64 || min(steps, d.values)*int(d.bits) > 8*len(d.data) {
		return errDelta
	}
	d.packed, d.unread, d.bit = d.data[:cap(d.data)], d.values, 0
	d.data = d.data[min(d.values/8*int(d.bits), len(d.data)):]
	return nil
}

// rest returns what follows the values, none of which may have been read.
func (d deltas) rest() ([]byte, error) {
	for steps := d.left - 1; steps > 0; steps -= d.values {
		if err := d.nextMiniblock(steps); err != nil {
			return nil, err
		}
	}
	return d.data, nil
}

func (d *deltas) read(count int, buffer *[]byte) (slots, error) {
	*buffer = padded.Sized(*buffer, count*d.width)
	if d.width == 4 {
		return slots{width: d.width, data: *buffer}, readDeltas(d, batch.Cast[uint32](*buffer))
	}
	return slots{width: d.width, data: *buffer}, readDeltas(d, batch.Cast[uint64](*buffer))
}

func readDeltas[Value uint32 | uint64](d *deltas, values []Value) error {
	if len(values) > d.left {
		return errShortPage
	}
	if !d.started && len(values) > 0 {
		values[0], values, d.started = Value(d.last), values[1:], true
		d.left--
	}
	for len(values) > 0 {
		if d.unread == 0 {
			if err := d.nextMiniblock(d.left); err != nil {
				return err
			}
		}
		n := min(len(values), d.unread)
		packed, bit, bits, last, least, mask := d.packed, d.bit, d.bits, d.last, d.least, uint64(1)<<d.bits-1
		for i := range values[:n] {
			step := wordAt(packed, bit)
			if bits > wordBits {
				step |= wordAt(packed, bit+wordBits) << wordBits
			}
			last, bit = last+least+step&mask, bit+bits
			values[i] = Value(last)
		}
		values, d.bit, d.last, d.unread, d.left = values[n:], bit, last, d.unread-n, d.left-n
	}
	return nil
}

// deltaLengths decodes DELTA_LENGTH_BYTE_ARRAY: all lengths, and then all bytes.
type deltaLengths struct {
	lengths *deltas
	text    []byte
	at      int
	scratch [batchRows]uint32
}

func newDeltaLengths(data []byte) (_ *deltaLengths, err error) {
	d := new(deltaLengths)
	if d.lengths, err = newDeltas(data, 4); err == nil {
		d.text, err = d.lengths.rest()
	}
	return d, err
}

func (d *deltaLengths) read(count int, buffer *[]byte) (slots, error) {
	if err := readDeltas(d.lengths, d.scratch[:count]); err != nil {
		return slots{}, err
	}
	*buffer = padded.Sized(*buffer, count*viewWidth)
	views, end := batch.Cast[batch.View](*buffer), d.at
	for i, length := range d.scratch[:count] {
		start := end
		if end += int(length); end > len(d.text) {
			return slots{}, errShortPage
		}
		views[i] = padded.View(d.text, start, int(length))
	}
	d.at = end
	return slots{width: viewWidth, data: *buffer, text: d.text}, nil
}

// deltaPrefixes decodes DELTA_BYTE_ARRAY, where a value starts as the one before did.
type deltaPrefixes struct {
	prefixes *deltas
	suffixes *deltaLengths
	// width is zero unless all values have one length.
	width int
	// text ends with the last value, which starts at last.
	text    []byte
	last    int
	scratch [batchRows]uint32
}

func newDeltaPrefixes(data []byte, width int) (_ *deltaPrefixes, err error) {
	d := &deltaPrefixes{width: width}
	if d.prefixes, err = newDeltas(data, 4); err == nil {
		data, err = d.prefixes.rest()
	}
	if err == nil {
		d.suffixes, err = newDeltaLengths(data)
	}
	return d, err
}

func (d *deltaPrefixes) read(count int, buffer *[]byte) (slots, error) {
	values, err := d.suffixes.read(count, buffer)
	if err == nil {
		err = readDeltas(d.prefixes, d.scratch[:count])
	}
	if err != nil {
		return slots{}, err
	}
	views, text, last := batch.Cast[batch.View](values.data), d.text[:copy(d.text, d.text[d.last:])], 0
	first := len(text)
	for i, shared := range d.scratch[:count] {
		start := len(text)
		if int(shared) > start-last || start > math.MaxInt32 {
			return slots{}, errDelta
		}
		text, last = append(append(text, text[last:last+int(shared)]...), views[i].Bytes(values.text)...), start
		if d.width > 0 && len(text)-start != d.width {
			return slots{}, errDelta
		}
		views[i] = batch.MakeView(text[:cap(text)], start, len(text))
	}
	d.text, d.last, values.text = slices.Grow(text, padded.Slack), last, text
	if d.width > 0 {
		return slots{width: d.width, data: d.text[first:]}, nil
	}
	return values, nil
}
