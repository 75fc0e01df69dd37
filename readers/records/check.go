package records

import (
	"cmp"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/memory"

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
	data := checkable(column.Data(), cmp.Or(asBytes[column.DataType().ID()], column.DataType()))
	defer data.Release()
	column = array.MakeFromData(data)
	defer column.Release()
	return array.ValidateFull(column) == nil
}

// checkable returns data under a type. Wherever it holds a null array, that gains
// the empty buffer that the library's reader leaves out and its check demands.
func checkable(data arrow.ArrayData, of arrow.DataType) *array.Data {
	buffers, children := data.Buffers(), make([]arrow.ArrayData, len(data.Children()))
	if len(buffers) == 0 {
		buffers = []*memory.Buffer{nil}
	}
	for i, child := range data.Children() {
		children[i] = checkable(child, child.DataType())
		defer children[i].Release()
	}
	mended := array.NewData(of, data.Len(), buffers, children, data.NullN(), data.Offset())
	if entries, _ := data.Dictionary().(*array.Data); entries != nil {
		entries = checkable(entries, entries.DataType())
		defer entries.Release()
		mended.SetDictionary(entries)
	}
	return mended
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
