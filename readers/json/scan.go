package json

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/readers/internal/input"
)

type scan struct {
	table
	request readers.Request
	text    *input.Text
	blocks  *input.Blocks[baton]
	extent  readers.Extent
	// largestBlock is how far a worker may raise the size of its blocks.
	largestBlock int
	// between is the state in which a record is taken to start, until that is proved.
	between state
	// lineEnd is a line feed, unless lines end in carriage returns alone.
	lineEnd []byte

	// The rest belongs to the worker that holds the proof.

	// columns is in order of appearance, and known has their names.
	columns []sighting
	known   map[string]bool
	// places has where the text of each block starts.
	places []place
	// firstLine and lastLine are where the first and the last record start.
	firstLine, lastLine, rows int64
}

// place is a point in the text, as the number of each thing before it.
type place struct{ bytes, lines, rows int64 }

// sighting is where a column first appears.
type sighting struct {
	batch.Column
	row int64
}

func newScan(t table, text *input.Text, request readers.Request) (readers.Scan, error) {
	const headSize = 16 << 10
	s := &scan{table: t, request: request, text: text, between: inSequence, lineEnd: []byte("\n"), known: map[string]bool{}}
	s.extent = readers.Extent{Workers: max(1, request.Workers), Bytes: text.Stored()}
	if size, known := text.Remaining(); known {
		s.extent.Workers = int(min(int64(s.extent.Workers), size/int64(t.blockSize)+1))
	}
	s.largestBlock = maxGrowth * t.blockSize
	if request.Memory > 0 {
		s.extent.Workers = int(max(1, min(int64(s.extent.Workers), request.Memory/int64(bufferBlocks*t.blockSize))))
		s.largestBlock = int(min(int64(s.largestBlock), request.Memory/int64(bufferBlocks*s.extent.Workers)))
	}
	head, _, err := text.Peek(headSize)
	if err != nil {
		return nil, errors.Join(err, text.Close())
	}
	if bytes.HasPrefix(bytes.TrimSpace(head), []byte("[")) {
		s.between = afterComma
	}
	if !bytes.Contains(head, s.lineEnd) && bytes.Contains(head[:max(0, len(head)-1)], []byte("\r")) {
		s.lineEnd = []byte("\r")
	}
	first := baton{proof: make(chan proof, 1)}
	first.proof <- proof{state: atStart}
	s.blocks = input.Share(text, first)
	return s, nil
}

func (s *scan) Extent() readers.Extent { return s.extent }

func (s *scan) Close() error { return s.text.Close() }

// failure says where in a text, which starts at a place, an error lies.
func (s *scan) failure(from place, text []byte, at int, err error) error {
	line := from.lines + int64(bytes.Count(text[:at], s.lineEnd)) + 1
	return fmt.Errorf("%s: line %d (byte %d): %w", s.file.Path, line, from.bytes+int64(at), err)
}

// addColumns takes note of the columns in a block that starts at a row.
func (s *scan) addColumns(columns []*column, row int64) error {
	for _, column := range columns {
		if !column.reported && !s.known[column.Name] {
			s.known[column.Name] = true
			s.columns = append(s.columns, sighting{column.Column, row + int64(column.firstRow)})
		}
		column.reported = true
	}
	if len(s.columns) > readers.MaxColumns {
		return fmt.Errorf("%s: %w", s.file.Path, readers.ErrTooManyColumns)
	}
	return nil
}

func (s *scan) Summary() readers.Summary {
	summary := readers.Summary{Locate: s.locate}
	under := map[string][]batch.Column{}
	for _, seen := range s.columns {
		// A sample's columns must not depend on how far its last block reached.
		if s.request.Limit <= 0 || seen.row < s.request.Limit {
			under[seen.Parent] = append(under[seen.Parent], seen.Column)
		}
	}
	var add func(parent string)
	add = func(parent string) {
		children := under[parent]
		delete(under, parent)
		for _, column := range children {
			summary.Columns = append(summary.Columns, column)
			add(column.Name)
		}
	}
	add("")
	return summary
}

// A position's offset is a line and a row, both counted within its block.
const rowBits = 32

// locate gives a row in place of a line where all records share one line.
func (s *scan) locate(position batch.Position) batch.Location {
	from := s.places[position.Chunk]
	if s.rows > 1 && s.firstLine == s.lastLine {
		return batch.Location{Row: from.rows + position.Offset&(1<<rowBits-1) + 1}
	}
	return batch.Location{Line: from.lines + position.Offset>>rowBits + 1}
}
