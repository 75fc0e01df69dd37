package records

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/readers/internal/guard"
)

func init() {
	readers.RegisterFormat(readers.Format{
		Name:       "Arrow IPC",
		Extensions: []string{".arrow", ".arrows", ".feather", ".ipc"},
		Open: func(_ context.Context, file readers.File, _ readers.Options) (readers.Source, error) {
			return readers.One(ipcTable{file}), nil
		},
	})
}

type ipcTable struct{ file readers.File }

func (t ipcTable) Name() readers.TableName { return readers.TableName{Name: t.file.Stem} }

func (t ipcTable) Scan(_ context.Context, request readers.Request) (scan readers.Scan, err error) {
	opened, err := os.Open(t.file.Path)
	if err != nil {
		return nil, err
	}
	var (
		schema *arrow.Schema
		from   supply
	)
	inSchema := func(err error) error { return fmt.Errorf("in the schema: %w", err) }
	err = guard.Run(inSchema, func() (err error) {
		schema, from, err = openIPC(opened, request)
		return err
	})
	if err != nil {
		err = fmt.Errorf("%s: %w", t.file.Path, err)
	} else {
		scan, err = newScan(t.file.Path, schema, request, from)
	}
	if err != nil {
		return nil, errors.Join(err, opened.Close())
	}
	return scan, nil
}

// ipcFile is an open IPC file or stream.
type ipcFile struct {
	*os.File
	size      int64
	allocator memory.Allocator
}

// openIPC tells a file from a stream by its first bytes, since both go by every extension.
func openIPC(opened *os.File, request readers.Request) (schema *arrow.Schema, from supply, err error) {
	info, err := opened.Stat()
	if err != nil {
		return nil, from, err
	}
	f := ipcFile{opened, info.Size(), guard.NewAllocator(max(info.Size(), math.MaxInt32))}
	switch head, _ := f.bytesAt(0, int64(len(ipc.Magic))); {
	case bytes.Equal(head, ipc.Magic):
		schema, from, err = f.openFile(request)
	case bytes.HasPrefix(head, []byte("FEA1")):
		err = errors.New("version 1 of Feather is not supported; save it as version 2")
	default:
		schema, from, err = f.openStream()
	}
	from.file, from.extent.Bytes = opened, f.size
	return schema, from, err
}

func (f ipcFile) options() []ipc.Option {
	return []ipc.Option{
		ipc.WithAllocator(f.allocator),
		ipc.WithBodySizeLimit(f.size),
		ipc.WithEnsureNativeEndian(true),
	}
}

func (f ipcFile) cutShort() error {
	return fmt.Errorf("the file is cut short: it ends at byte %d", f.size)
}

func (f ipcFile) bytesAt(offset, length int64) ([]byte, error) {
	if offset < 0 || length < 0 || length > f.size-offset {
		return nil, f.cutShort()
	}
	data := make([]byte, length)
	_, err := f.ReadAt(data, offset)
	return data, err
}

func damagedAt(offset int64) error { return fmt.Errorf("at byte %d: %w", offset, guard.ErrDamaged) }
