package records

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/schemascope/schemascope/readers"
)

// openFile reads the footer, which lets records be decoded side by side.
func (f ipcFile) openFile(request readers.Request) (*arrow.Schema, supply, error) {
	const lengthSize = 4
	trailerAt := f.size - lengthSize - int64(len(ipc.Magic))
	trailer, err := f.bytesAt(trailerAt, f.size-trailerAt)
	if err != nil || !bytes.HasSuffix(trailer, ipc.Magic) {
		return nil, supply{}, f.cutShort()
	}
	length := int64(binary.LittleEndian.Uint32(trailer))
	footer, err := f.bytesAt(trailerAt-length, length)
	if err != nil {
		return nil, supply{}, damagedAt(trailerAt)
	}
	dictionaries, blocks, err := screenFooter(footer)
	if err != nil {
		return nil, supply{}, fmt.Errorf("at byte %d: %w", trailerAt-length, err)
	}
	for _, offset := range dictionaries {
		if _, err := f.messageAt(offset); err != nil {
			return nil, supply{}, damagedAt(offset)
		}
	}
	reader, err := ipc.NewFileReader(f.File, f.options()...)
	if err != nil {
		return nil, supply{}, damagedAt(trailerAt - length)
	}
	var lookup sync.Mutex
	decode := func(index int) (arrow.RecordBatch, error) {
		// The library's lookup of a dictionary is not safe for concurrent use.
		if len(dictionaries) > 0 {
			lookup.Lock()
			defer lookup.Unlock()
		}
		return reader.RecordBatchAt(index)
	}
	from := supply{claim: func(index int) loader {
		if index == len(blocks) {
			return nil
		}
		return checked(blocks[index], func() (arrow.RecordBatch, int64, error) {
			message, err := f.messageAt(blocks[index])
			if err != nil {
				return nil, 0, damagedAt(blocks[index])
			}
			record, err := decode(index)
			if err != nil {
				return nil, 0, damagedAt(blocks[index])
			}
			return record, message.end - blocks[index], nil
		})
	}}
	if len(blocks) > 1 && request.Memory > 0 {
		// Each worker may hold a record as it is stored and as it unpacks.
		const expansion = 4
		from.extent.Workers = int(max(1, min(int64(request.Workers), request.Memory/(expansion*f.size/int64(len(blocks))+1))))
	}
	return reader.Schema(), from, nil
}
