package parquet

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/parquet"

	"github.com/schemascope/schemascope/readers/internal/padded"
)

// cursor delivers the rows of a top-level field in order.
type cursor interface {
	// ready returns how many rows, at least one, the next read may ask for.
	ready() (int, error)
	// read returns rows that last until the next call of either method.
	read(rows int) (arrow.Array, error)
}

// pageCursor decodes a flat column. It keeps its buffers from span to span.
type pageCursor struct {
	pages pageReader
	form  *form

	// rows and nulls are the current page's, and row is how far it has been read.
	rows, nulls, row int
	// validity is only set while the page has nulls.
	validity []byte
	// decoder is nil while the page's values are indices into dictionary.
	decoder decoder
	indices runs

	dictionary                      slots
	dictionaryText, dictionaryViews []byte

	index                  []uint32
	seen                   []byte
	weights                []int64
	dense, spaced, present []byte
	arrays                 arrayBuffers
}

// booleans lets a boolean column be read as bits that index a dictionary.
var booleans = slots{width: 1, data: []byte{0, 1}}

var errIndex = errors.New("a page points outside its dictionary")

func (c *pageCursor) reset(of *chunk, pages span, form *form) {
	c.pages.reset(of, pages)
	c.form, c.rows, c.row, c.dictionary = form, 0, 0, slots{}
	if form.physical == parquet.Types.Boolean {
		c.dictionary = booleans
	}
}

func (c *pageCursor) ready() (int, error) {
	for c.row == c.rows {
		if err := c.nextPage(); err != nil {
			return 0, err
		}
	}
	return min(c.rows-c.row, batchRows), nil
}

// nextPage moves to the next page, which has no rows if it is not a data page.
func (c *pageCursor) nextPage() error {
	c.row, c.rows, c.nulls = 0, 0, 0
	if err := c.pages.next(); err != nil {
		return err
	}
	header := &c.pages.header
	if header.kind == dictionaryPage && c.dictionary.width == 0 {
		return c.readDictionary()
	}
	if !header.holdsRows() || header.values == 0 {
		return nil
	}
	if isIndexed(header.encoding) && c.dictionary.width == 0 {
		if err := c.fetchDictionary(); err != nil {
			return err
		}
	}
	levels, content, err := c.pages.body()
	if err != nil {
		return err
	}
	c.rows = header.values
	if content, err = c.readLevels(levels, content); err == nil && c.nulls < c.rows {
		err = c.startValues(content)
	}
	if err != nil {
		return c.pages.failure(err)
	}
	return nil
}

func isIndexed(encoding parquet.Encoding) bool {
	return encoding == parquet.Encodings.RLEDict || encoding == parquet.Encodings.PlainDict
}

// fetchDictionary goes back for the dictionary, from a span that starts after it.
func (c *pageCursor) fetchDictionary() error {
	p := &c.pages
	start, offset, left, header := p.start, p.offset, p.left, p.header
	p.reset(p.chunk, p.chunk.span)
	err := p.next()
	if err == nil && p.header.kind != dictionaryPage {
		err = p.failure(errors.New("the dictionary page is missing"))
	}
	if err == nil {
		err = c.readDictionary()
	}
	p.start, p.offset, p.left, p.header = start, offset, left, header
	return err
}

func (c *pageCursor) readDictionary() error {
	_, content, err := c.pages.body()
	if err != nil {
		return err
	}
	c.dictionaryText = padded.Sized(c.dictionaryText, len(content))
	copy(c.dictionaryText, content)
	entries := plain{data: c.dictionaryText, width: c.form.width}
	if c.dictionary, err = entries.read(c.pages.header.values, &c.dictionaryViews); err != nil {
		return c.pages.failure(err)
	}
	return nil
}

// cutPrefixed splits off bytes that have their length in front.
func cutPrefixed(data []byte) (prefixed, rest []byte, err error) {
	if len(data) < 4 || int64(binary.LittleEndian.Uint32(data)) > int64(len(data)-4) {
		return nil, nil, errShortPage
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:], nil
}

// readLevels finds the page's nulls, and returns the content after its levels.
func (c *pageCursor) readLevels(levels, content []byte) (_ []byte, err error) {
	if !c.form.optional {
		return content, nil
	}
	size := (c.rows + 7) / 8
	definitions := runs{data: levels, width: 1}
	switch header := &c.pages.header; {
	case header.kind == dataPageV2:
	case header.levelEncoding == parquet.Encodings.BitPacked && size <= len(content):
		// This deprecated encoding starts at each byte's highest bit.
		c.present = padded.Sized(c.present, size)
		for i := range c.present {
			c.present[i] = bits.Reverse8(content[i])
		}
		definitions, content = plainBits(c.present), content[size:]
	default:
		if definitions.data, content, err = cutPrefixed(content); err != nil {
			return nil, err
		}
	}
	first := definitions
	if n, _ := first.take(c.rows); n == c.rows && first.packed == nil && first.repeated == 1 {
		return content, nil
	}
	c.validity = padded.Sized(c.validity, size)
	clear(c.validity)
	err = definitions.readBits(c.validity, c.rows)
	c.nulls = c.rows - bitutil.CountSetBits(c.validity, 0, c.rows)
	return content, err
}

func (c *pageCursor) startValues(content []byte) (err error) {
	encoding, boolean := c.pages.header.encoding, c.form.physical == parquet.Types.Boolean
	c.decoder = nil
	switch {
	case boolean && encoding == parquet.Encodings.Plain:
		c.indices = plainBits(content)
	case boolean && encoding == parquet.Encodings.RLE:
		c.indices = runs{width: 1}
		c.indices.data, _, err = cutPrefixed(content)
	case boolean || !isIndexed(encoding):
		c.decoder, err = newDecoder(encoding, c.form, content)
	case len(content) == 0 || content[0] > 32:
		err = errIndex
	default:
		c.indices = runs{data: content[1:], width: uint(content[0])}
	}
	return err
}

func (c *pageCursor) indexBuffer(length int) []uint32 {
	c.index = slices.Grow(c.index[:0], length)
	return c.index[:length]
}

// values returns the page's next values that are not null.
func (c *pageCursor) values(count int) (slots, error) {
	if c.decoder != nil {
		return c.decoder.read(count, &c.dense)
	}
	indices := c.indexBuffer(count)
	if err := c.indices.read(indices); err != nil {
		return slots{}, err
	}
	entries := uint32(c.dictionary.len())
	for _, index := range indices {
		if index >= entries {
			return slots{}, errIndex
		}
	}
	return c.dictionary.gather(indices, &c.dense), nil
}

func (c *pageCursor) read(rows int) (arrow.Array, error) {
	count := rows
	if c.nulls > 0 {
		c.present = padded.Sized(c.present, (rows+7)/8)
		bitutil.CopyBitmap(c.validity, c.row, rows, c.present, 0)
		count = bitutil.CountSetBits(c.present, 0, rows)
	}
	c.row += rows
	if count == 0 {
		return c.form.nulls(rows, &c.arrays), nil
	}
	values, err := c.values(count)
	if err != nil {
		return nil, c.pages.failure(err)
	}
	if count < rows {
		// A null's slot repeats a neighbour.
		indices, next := c.indexBuffer(rows), uint32(0)
		for row := range indices {
			indices[row] = min(next, uint32(count-1))
			next += uint32(c.present[row/8] >> (row % 8) & 1)
		}
		values = values.gather(indices, &c.spaced)
	}
	return c.form.array(values, c.present, rows-count, &c.arrays), nil
}
