package records

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/readers/internal/guard"
)

// checked wraps a loader with a test of every offset and index in its record.
func checked(offset int64, load loader) loader {
	return func() (record arrow.RecordBatch, bytes int64, err error) {
		err = guard.Run(func(error) error { return damagedAt(offset) }, func() (err error) {
			if record, bytes, err = load(); err != nil {
				return err
			}
			for _, column := range record.Columns() {
				if record.NumRows() < 0 || !isSound(column) {
					return damagedAt(offset)
				}
			}
			return nil
		})
		return record, bytes, err
	}
}

// Text is checked as bytes, since counting needs no slow test for UTF-8.
var asBytes = map[arrow.Type]arrow.DataType{
	arrow.STRING:       arrow.BinaryTypes.Binary,
	arrow.LARGE_STRING: arrow.BinaryTypes.LargeBinary,
}

func isSound(column arrow.Array) bool {
	if column.DataType().ID() == arrow.STRING_VIEW {
		return viewsAreSound(column)
	}
	if binary, isText := asBytes[column.DataType().ID()]; isText {
		data := array.NewData(binary, column.Len(), column.Data().Buffers(), nil, column.NullN(), column.Data().Offset())
		defer data.Release()
		column = array.MakeFromData(data)
		defer column.Release()
	}
	return array.ValidateFull(column) == nil
}

// viewsAreSound checks only where views point, which is much quicker than the library.
// It panics if the views or their bitmap are cut short.
func viewsAreSound(column arrow.Array) bool {
	data := column.Data()
	buffers := data.Buffers()[2:]
	for row, view := range batch.Views(data) {
		if view.Len() > batch.MaxInline && column.IsValid(row) {
			index, offset := int(uint32(view.Tail)), int(view.Tail>>32)
			if index >= len(buffers) || offset+view.Len() > buffers[index].Len() {
				return false
			}
		}
	}
	return data.NullN() == 0 || data.NullN() == data.Len()-bitutil.CountSetBits(column.NullBitmapBytes(), 0, data.Len())
}
