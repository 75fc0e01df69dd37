package records

import (
	"fmt"
	"io"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/readers"
)

// A loader returns a record, which its caller releases, and the bytes of input
// that it used up. Several may run at once.
type loader func() (record arrow.RecordBatch, bytes int64, err error)

// supply is where a scan's records come from.
type supply struct {
	// claim is called for one record after another, and returns nil after the last.
	claim  func(index int) loader
	extent readers.Extent
	// file is set if the records come from one, and so may be damaged.
	file io.Closer
}

// pieceRows is how much of a record one worker takes.
const pieceRows = 1 << 16

// piece is some rows of a record, which it retains.
type piece struct {
	record   arrow.RecordBatch
	index    int
	from, to int64
	bytes    int64
}

// queue shares records among workers, and a long record in pieces.
type queue struct {
	claim func(index int) loader

	mutex   sync.Mutex
	loaded  sync.Cond
	loading int
	ended   bool
	pieces  []piece
	// lengths has the rows of each record claimed.
	lengths []int64
}

// next returns a piece with no record when none is left.
func (q *queue) next() (piece, error) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for len(q.pieces) == 0 {
		switch {
		case !q.ended:
			if err := q.load(); err != nil {
				q.ended = true
				return piece{}, err
			}
		case q.loading == 0:
			return piece{}, nil
		default:
			q.loaded.Wait()
		}
	}
	first := &q.pieces[0]
	taken := *first
	if taken.to-taken.from > pieceRows {
		taken.to = taken.from + pieceRows
		first.from, first.bytes = taken.to, 0
		taken.record.Retain()
	} else {
		q.pieces = q.pieces[1:]
	}
	return taken, nil
}

// load adds the next record. It lets go of the mutex while it decodes.
func (q *queue) load() error {
	index := len(q.lengths)
	load := q.claim(index)
	if load == nil {
		q.ended = true
		return nil
	}
	q.lengths = append(q.lengths, 0)
	q.loading++
	q.mutex.Unlock()
	record, bytes, err := load()
	q.mutex.Lock()
	q.loading--
	q.loaded.Broadcast()
	if err != nil {
		return inRecord(index, err)
	}
	q.lengths[index] = record.NumRows()
	q.pieces = append(q.pieces, piece{record: record, index: index, to: record.NumRows(), bytes: bytes})
	return nil
}

func inRecord(index int, err error) error { return fmt.Errorf("record batch %d: %w", index+1, err) }

// locator turns a record's index and a row of it into a row of the table.
func (q *queue) locator() func(batch.Position) batch.Location {
	starts := make([]int64, len(q.lengths)+1)
	for i, length := range q.lengths {
		starts[i+1] = starts[i] + length
	}
	return func(position batch.Position) batch.Location {
		return batch.Location{Row: starts[position.Chunk] + position.Offset + 1}
	}
}

func (q *queue) release() {
	for _, left := range q.pieces {
		left.record.Release()
	}
	q.pieces = nil
}
