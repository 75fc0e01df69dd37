package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"sync"

	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// The library finds codecs in one table for the whole process. These replacements
// write as its own do, and differ only in reading into a buffer that is given.
func init() {
	mend(compress.Codecs.Snappy, decodeSnappy)
	mend(compress.Codecs.Zstd, decodeZstd)
	if _, err := compress.GetCodec(compress.Codecs.Lz4); err != nil {
		raw, _ := compress.GetCodec(compress.Codecs.Lz4Raw)
		compress.RegisterCodec(compress.Codecs.Lz4, legacyLZ4{raw})
	}
}

type streamingCodec interface {
	compress.ErrorCodec
	compress.StreamingCodec
}

type mendedCodec struct {
	streamingCodec
	decode func(page, stored []byte) ([]byte, error)
}

func mend(compression compress.Compression, decode func(page, stored []byte) ([]byte, error)) {
	codec, _ := compress.GetCodec(compression)
	if streaming, ok := codec.(streamingCodec); ok {
		compress.RegisterCodec(compression, mendedCodec{streaming, decode})
	}
}

// DecodeWithError takes no bytes for an empty page, as some writers store it, and
// does not allocate whatever size a damaged block claims.
func (c mendedCodec) DecodeWithError(page, stored []byte) ([]byte, error) {
	switch {
	case len(stored) == 0:
		return page[:0], nil
	case len(page) == 0:
		return c.streamingCodec.DecodeWithError(page, stored)
	default:
		return c.decode(page, stored)
	}
}

// unpack decompresses a page into a buffer of its size.
func unpack(compression compress.Compression, page, stored []byte) ([]byte, error) {
	codec, err := compress.GetCodec(compression)
	if err != nil {
		return nil, fmt.Errorf("%s compression is not supported", compression)
	}
	if page, err = compress.Decode(codec, page, stored); err != nil {
		return nil, fmt.Errorf("a page does not unpack: %w", err)
	}
	return page, nil
}

var errPageSize = errors.New("a page does not unpack to its stated size")

func decodeSnappy(page, stored []byte) ([]byte, error) {
	if size, err := snappy.DecodedLen(stored); err != nil || size > len(page) {
		return nil, errPageSize
	}
	return snappy.Decode(page, stored)
}

var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
})

func decodeZstd(page, stored []byte) ([]byte, error) {
	decoder, err := zstdDecoder()
	if err != nil {
		return nil, err
	}
	return decoder.DecodeAll(stored, page[:0])
}

// legacyLZ4 reads the deprecated LZ4 codec, under which Hadoop wrote blocks with
// their sizes in front, and others one bare block.
type legacyLZ4 struct{ compress.Codec }

func (c legacyLZ4) DecodeWithError(page, stored []byte) ([]byte, error) {
	if decodeHadoopLZ4(page, stored) {
		return page, nil
	}
	return compress.Decode(c.Codec, page, stored)
}

func decodeHadoopLZ4(page, stored []byte) bool {
	const sizes = 8
	for len(stored) >= sizes {
		plain, packed := int64(binary.BigEndian.Uint32(stored)), int64(binary.BigEndian.Uint32(stored[4:]))
		if stored = stored[sizes:]; plain > int64(len(page)) || packed > int64(len(stored)) {
			return false
		}
		if n, err := lz4.UncompressBlock(stored[:packed], page[:plain]); err != nil || int64(n) != plain {
			return false
		}
		page, stored = page[plain:], stored[packed:]
	}
	return len(page) == 0 && len(stored) == 0
}
