// Package scantest gathers all that a scan emits, for the tests of readers.
package scantest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"golang.org/x/sync/errgroup"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/readers"
)

// Result is a table as it was emitted.
type Result struct {
	Summary readers.Summary
	Rows    int64
	// Cells has each column's values that are not null, in order.
	Cells map[string][]Cell
	// FirstNull has the first null that a batch held, for each column that had one.
	FirstNull map[string]batch.Position
	// Slots is the length of all arrays together.
	Slots int64
}

// Cell is a value.
type Cell struct {
	At      batch.Position
	Content batch.Content
	Type    arrow.Type
	Text    string
	Weight  int64
}

// Texts returns a column's values, each after its line or row and a colon.
func (r *Result) Texts(column string) []string {
	var texts []string
	for _, cell := range r.Cells[column] {
		at := r.Summary.Locate(cell.At)
		texts = append(texts, fmt.Sprintf("%d:%s", at.Line+at.Row, cell.Text))
	}
	return texts
}

// Names returns the names of the columns.
func (r *Result) Names() (names []string) {
	for _, column := range r.Summary.Columns {
		names = append(names, column.Name)
	}
	return names
}

// Every returns a request for the same of every column.
func Every(need readers.Need, workers int) readers.Request {
	return readers.Request{Need: func(batch.Column) readers.Need { return need }, Workers: workers}
}

// Run scans a table on as many goroutines as it can use.
func Run(ctx context.Context, table readers.Table, request readers.Request, emit readers.Emit) (readers.Summary, error) {
	scan, err := table.Scan(ctx, request)
	if err != nil {
		return readers.Summary{}, err
	}
	group, ctx := errgroup.WithContext(ctx)
	for range min(request.Workers, scan.Extent().Workers) {
		group.Go(func() error { return scan.Read(ctx, emit) })
	}
	err = group.Wait()
	return scan.Summary(), errors.Join(err, scan.Close())
}

// Gather is Run that keeps the batches' content.
func Gather(ctx context.Context, table readers.Table, request readers.Request) (*Result, error) {
	result := &Result{Cells: map[string][]Cell{}, FirstNull: map[string]batch.Position{}}
	var (
		mutex sync.Mutex
		err   error
	)
	result.Summary, err = Run(ctx, table, request, func(b *batch.Batch) error {
		mutex.Lock()
		defer mutex.Unlock()
		if b.Partial && request.Whole {
			return errors.New("a partial batch in a whole scan")
		}
		return result.add(b)
	})
	for _, cells := range result.Cells {
		slices.SortStableFunc(cells, func(a, b Cell) int { return a.At.Compare(b.At) })
	}
	return result, err
}

func (r *Result) add(b *batch.Batch) error {
	if r.Rows += b.Counted; !b.Partial {
		r.Rows += int64(b.Rows)
	}
	var filled []bool
	for i, column := range b.Layout.Columns {
		if i == 0 || column.Name != b.Layout.Columns[i-1].Name {
			filled = make([]bool, b.Rows)
		}
		values := b.Array(i)
		if values.Len() != b.Rows {
			return fmt.Errorf("column %s has %d values for %d rows", column.Name, values.Len(), b.Rows)
		}
		r.Slots += int64(b.Rows)
		for row := range b.Rows {
			cell, valid := cellOf(values, row)
			if !valid {
				continue
			}
			if cell.At, cell.Content, cell.Weight = b.Position(row), column.Content, 1; b.Weights != nil {
				cell.Weight = b.Weights[row]
			}
			r.Cells[column.Name], filled[row] = append(r.Cells[column.Name], cell), true
		}
		if i+1 < len(b.Layout.Columns) && column.Name == b.Layout.Columns[i+1].Name {
			continue
		}
		if row := slices.Index(filled, false); row >= 0 {
			if first, known := r.FirstNull[column.Name]; !known || b.Position(row).Compare(first) < 0 {
				r.FirstNull[column.Name] = b.Position(row)
			}
		}
	}
	return nil
}

func cellOf(values arrow.Array, row int) (cell Cell, valid bool) {
	if values.IsNull(row) || values.DataType().ID() == arrow.NULL {
		return cell, false
	}
	cell.Type = values.DataType().ID()
	switch typed := values.(type) {
	case *array.Dictionary:
		return cellOf(typed.Dictionary(), typed.GetValueIndex(row))
	case interface{ Value(row int) []byte }:
		cell.Text = string(typed.Value(row))
	case *array.Timestamp:
		cell.Text = typed.Value(row).ToTime(typed.DataType().(*arrow.TimestampType).Unit).Format(time.RFC3339Nano)
	default:
		cell.Text = strings.Clone(values.ValueStr(row))
	}
	return cell, true
}

// Build makes every array of a batch and drops it. It is the Emit of benchmarks.
func Build(b *batch.Batch) error {
	for i := range b.Layout.Columns {
		b.Array(i)
	}
	return nil
}
