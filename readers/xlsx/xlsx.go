// Package xlsx reads Excel workbooks, whose sheets are tables.
//
// A workbook is a zip of XML parts. The small ones go through encoding/xml. A
// sheet and the shared strings can run to gigabytes, so they are unpacked on
// one goroutine while another takes their tags apart.
package xlsx

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/readers/internal/header"
)

func init() {
	readers.RegisterFormat(readers.Format{Name: "xlsx", Extensions: []string{".xlsx", ".xlsm"}, Open: open})
}

func open(ctx context.Context, file readers.File, options readers.Options) (readers.Source, error) {
	book, err := readWorkbook(ctx, file, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Path, err)
	}
	if len(book.filled) == 1 {
		return loneSheet{book}, nil
	}
	return book, nil
}

// loneSheet is a workbook in which only one sheet holds anything.
type loneSheet struct{ *workbook }

func (l loneSheet) Only() readers.Table { return l.filled[0] }

// Tables leaves out the sheets that hold nothing.
func (b *workbook) Tables(context.Context) ([]readers.TableName, error) {
	names := make([]readers.TableName, len(b.filled))
	for i, filled := range b.filled {
		names[i] = filled.Name()
	}
	return names, nil
}

// Table finds a sheet. The workbook's own name stands for its main sheet.
func (b *workbook) Table(_ context.Context, name readers.TableName) (readers.Table, error) {
	names := make([]string, len(b.sheets))
	for i, sheet := range b.sheets {
		names[i] = sheet.name
	}
	if found := readers.Match(names, name.Name); found >= 0 {
		return b.sheets[found], nil
	}
	if readers.Match([]string{b.file.Stem}, name.Name) < 0 {
		return nil, readers.ErrNoTable
	}
	return mainSheet{b}, nil
}

func (b *workbook) Close() error { return b.strings.close() }

// sheet is a worksheet, and part is where the zip holds it.
type sheet struct {
	book       *workbook
	name, part string
}

func (s sheet) Name() readers.TableName { return readers.TableName{Name: s.name} }

func (s sheet) Scan(ctx context.Context, request readers.Request) (readers.Scan, error) {
	opened, err := openScan(ctx, s, request)
	if err != nil {
		return nil, err
	}
	return opened, nil
}

// mainSheet is the sheet that has the most of the declared names, or else the
// first of several columns, which passes over a cover sheet.
type mainSheet struct{ book *workbook }

func (m mainSheet) Name() readers.TableName { return readers.TableName{Name: m.book.file.Stem} }

func (m mainSheet) Scan(ctx context.Context, request readers.Request) (readers.Scan, error) {
	if len(m.book.filled) == 1 {
		return m.book.filled[0].Scan(ctx, request)
	}
	finder := header.NewFinder(request.Declared)
	merits := make([]int, len(m.book.filled))
	for i, candidate := range m.book.filled {
		top, err := openScan(ctx, candidate, request)
		if errors.As(err, new(header.DuplicateError)) {
			continue
		}
		if err != nil {
			return nil, err
		}
		var names header.Row
		for _, column := range top.columns[:top.width] {
			names.Cells = append(names.Cells, column.Name)
		}
		merits[i] = 3*finder.Known(names) + min(top.width, 2)
		if err := top.Close(); err != nil {
			return nil, err
		}
	}
	chosen := m.book.filled[slices.Index(merits, slices.Max(merits))]
	opened, err := openScan(ctx, chosen, request)
	if err != nil {
		return nil, err
	}
	opened.notes = slices.Insert(opened.notes, 0, fmt.Sprintf("read sheet '%s', one of %d that hold something", chosen.name, len(merits)))
	return opened, nil
}
