// Package records reads Arrow record batches: from any array.RecordReader, and
// from Arrow IPC files and streams. Importing it registers the IPC format.
package records

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/schemascope/schemascope/readers"
)

// FromReader returns a source of one table, which can be scanned once. The reader
// stays the caller's to release, after the scan. Its records must outlast the
// next call of Next once they are retained.
func FromReader(name string, reader array.RecordReader) readers.Lone {
	return readers.One(&readerTable{name: name, reader: reader})
}

type readerTable struct {
	name    string
	reader  array.RecordReader
	scanned atomic.Bool
}

func (t *readerTable) Name() readers.TableName { return readers.TableName{Name: t.name} }

func (t *readerTable) Scan(_ context.Context, request readers.Request) (readers.Scan, error) {
	if t.scanned.Swap(true) {
		return nil, fmt.Errorf("%s: its records have been read already", t.name)
	}
	return newScan(t.name, t.reader.Schema(), request, supply{claim: inSequence(t.reader, func() int64 { return 0 })})
}

// inSequence claims a reader's records. Used returns how many bytes the last took.
func inSequence(reader array.RecordReader, used func() int64) func(int) loader {
	return func(int) loader {
		var (
			record arrow.RecordBatch
			err    error
		)
		if reader.Next() {
			record = reader.RecordBatch()
			record.Retain()
		} else if err = reader.Err(); err == nil {
			return nil
		}
		bytes := used()
		return func() (arrow.RecordBatch, int64, error) { return record, bytes, err }
	}
}
