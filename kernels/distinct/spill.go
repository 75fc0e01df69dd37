package distinct

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/internal/tempfile"
)

// spillParts is how many hash ranges a run is indexed by.
const spillParts = 256

// run is a drained table on disk: the offsets at which its ranges start and at
// which the last ends, and then its keys.
type run struct {
	offset int64
	keys   int
	size   int64
}

const indexSize = 8 * (spillParts + 1)

// spillFile is one nameless file that all workers write to, at offsets of their own.
type spillFile struct {
	dir  string
	once sync.Once
	file *os.File
	err  error
	end  atomic.Int64
}

// write adds a table's hashed keys to its runs. Buffer is scratch space.
func (f *spillFile) write(t table, buffer *[]byte) error {
	const flushAt = 256 << 10
	if f.once.Do(func() { f.file, f.err = tempfile.Create(f.dir) }); f.err != nil {
		return f.failure(f.err)
	}
	written := run{keys: t.keys(), size: t.encodedSize()}
	written.offset = f.end.Add(indexSize+written.size) - indexSize - written.size
	var index [spillParts + 1]int64
	at, encoded := written.offset+indexSize, (*buffer)[:0]
	index[0] = at
	for i := range spillParts {
		encoded = t.encode(encoded, part(i, spillParts))
		index[i+1] = at + int64(len(encoded))
		if len(encoded) >= flushAt || i == spillParts-1 {
			if _, err := f.file.WriteAt(encoded, at); err != nil {
				return f.failure(err)
			}
			at, encoded = index[i+1], encoded[:0]
		}
	}
	*buffer = encoded
	if _, err := f.file.WriteAt(batch.Cast[byte](index[:]), written.offset); err != nil {
		return f.failure(err)
	}
	t.state().runs = append(t.state().runs, written)
	return nil
}

// read returns a run's keys in a range made of whole parts, reusing buffer.
func (f *spillFile) read(buffer []byte, from run, hashes hashRange) ([]byte, error) {
	first, last := int64(hashes.from*spillParts>>32), int64(hashes.to*spillParts>>32)
	var index [spillParts + 1]int64
	if _, err := f.file.ReadAt(batch.Cast[byte](index[first:last+1]), from.offset+8*first); err != nil {
		return nil, f.failure(err)
	}
	size := int(index[last] - index[first])
	if cap(buffer) < size {
		buffer = make([]byte, size, size+size/4)
	}
	if _, err := f.file.ReadAt(buffer[:size], index[first]); err != nil {
		return nil, f.failure(err)
	}
	return buffer[:size], nil
}

func (f *spillFile) failure(err error) error {
	return fmt.Errorf("cannot spill distinct values to disk (see --temp-dir and --memory-limit): %w", err)
}

func (f *spillFile) close() error {
	if f.file == nil {
		return nil
	}
	return f.file.Close()
}
