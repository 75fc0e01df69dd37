package xlsx

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/schemascope/schemascope/readers"
)

// maxRowGap is the height of a whole sheet, so a longer jump is damage.
const maxRowGap = 1 << 20

// row is a row that holds something.
type row struct {
	// number is the one that Excel shows.
	number int64
	cells  []cell
}

func (r row) clone() row {
	r.cells = slices.Clone(r.cells)
	for i := range r.cells {
		r.cells[i].text = bytes.Clone(r.cells[i].text)
	}
	return r
}

// width is the number of columns up to the last cell.
func (r row) width() int { return r.cells[len(r.cells)-1].column + 1 }

// rowReader reads the rows of a sheet.
type rowReader struct {
	tags    *tagReader
	book    *workbook
	strings stringReader

	// row is the current one. Its cells' memory is reused.
	row
	// column is that of the row's next cell, unless the cell says otherwise.
	column int
	ended  bool
	// uncomputed counts the formulas that were saved without a result.
	uncomputed int64
	value      []byte
}

// next moves to the next row that holds something, or returns io.EOF.
func (r *rowReader) next() error {
	for r.cells = r.cells[:0]; !r.ended; {
		tags := r.tags
		err := tags.nextInside()
		switch {
		case err != nil:
		case string(tags.name) == "c" && tags.opens:
			err = r.readCell()
		case string(tags.name) == "row" && tags.opens:
			err = r.startRow()
		case string(tags.name) == "row" && len(r.cells) > 0:
			return nil
		case string(tags.name) == "sheetData" && tags.closes:
			if r.ended, err = true, tags.finish(); len(r.cells) > 0 {
				err = errUnclosedRow
			}
		}
		if err != nil {
			return err
		}
	}
	return io.EOF
}

var errUnclosedRow = errors.New("a row is never closed")

func (r *rowReader) startRow() error {
	if len(r.cells) > 0 {
		return errUnclosedRow
	}
	number := r.number + 1
	if r.tags.reference != nil {
		stated, isNumber := parseInteger(r.tags.reference)
		if !isNumber || stated <= r.number || stated > r.number+maxRowGap {
			return errors.New("the next row's number is out of order")
		}
		number = stated
	}
	r.number, r.column = number, 0
	return nil
}

// readCell reads the <c> element that has just opened.
func (r *rowReader) readCell() error {
	tags := r.tags
	column, stated := parseColumn(tags.reference)
	if !stated {
		column = r.column
	}
	if column >= readers.MaxColumns {
		return readers.ErrTooManyColumns
	}
	if r.column = column + 1; tags.closes {
		return nil
	}
	stored, shown := storageOf(tags.cellType), asNumber
	if style, isNumber := parseInteger(tags.style); isNumber && uint64(style) < uint64(len(r.book.styles)) {
		shown = r.book.styles[style]
	}
	formula, err := r.readValue(&stored)
	if err != nil || len(r.value) == 0 {
		if formula && stored != storedText {
			r.uncomputed++
		}
		return err
	}
	r.cells = slices.Grow(r.cells, 1)
	added := &r.cells[:len(r.cells)+1][len(r.cells)]
	added.column = column
	if err := r.convert(added, stored, shown); err != nil {
		return fmt.Errorf("column %d: %w", column+1, err)
	}
	if added.kind == emptyCell {
		return nil
	}
	if len(r.cells) > 0 && column < r.width() {
		return fmt.Errorf("column %d: the row's cells are out of order", column+1)
	}
	r.cells = r.cells[:len(r.cells)+1]
	return nil
}

// readValue reads the inside of a cell into r.value.
func (r *rowReader) readValue(stored *storage) (formula bool, err error) {
	tags := r.tags
	for r.value = r.value[:0]; err == nil; {
		if err := tags.nextInside(); err != nil {
			return false, err
		}
		switch string(tags.name) {
		case "c":
			return formula, nil
		case "v":
			r.value, err = tags.appendText(r.value)
		case "is":
			*stored = storedText
			r.value, err = tags.appendRuns(r.value[:0])
		case "f":
			formula = true
		}
	}
	return formula, err
}

// storage is how a cell's value is written down.
type storage uint8

const (
	storedNumber storage = iota
	storedShared
	storedText
	storedBoolean
	storedISODate
)

func storageOf(cellType []byte) storage {
	switch string(cellType) {
	case "", "n":
		return storedNumber
	case "s":
		return storedShared
	case "b":
		return storedBoolean
	case "d":
		return storedISODate
	default:
		// A formula's text, inline text, or an error such as #N/A.
		return storedText
	}
}

func (r *rowReader) convert(to *cell, stored storage, shown display) error {
	value := r.value
	if stored != storedText {
		value = bytes.TrimSpace(value)
	}
	switch stored {
	case storedShared:
		index, isNumber := parseInteger(value)
		if !isNumber {
			index = -1
		}
		text, err := r.strings.appendString(to.text[:0], index)
		to.setText(text)
		return err
	case storedBoolean:
		if to.kind, to.whole = booleanCell, 0; string(value) == "1" || bytes.EqualFold(value, []byte("true")) {
			to.whole = 1
		}
		return nil
	case storedISODate:
		if day, clock, _ := bytes.Cut(value, []byte("T")); shown == asDate && len(bytes.Trim(clock, "0:.Z")) == 0 {
			value = day
		}
	case storedNumber:
		if r.convertNumber(to, value, shown) {
			return nil
		}
	}
	to.setText(append(to.text[:0], value...))
	return nil
}

// convertNumber fails on what some writers put in a number's place, such as NaN.
func (r *rowReader) convertNumber(to *cell, value []byte, shown display) bool {
	whole, isWhole := parseInteger(value)
	if isWhole && shown == asNumber {
		to.kind, to.whole = integerCell, whole
		return true
	}
	number := float64(whole)
	if !isWhole {
		var err error
		if number, err = strconv.ParseFloat(string(value), 64); err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return false
		}
	}
	if shown == asNumber {
		to.setNumber(number)
	} else {
		r.book.calendar.setSerial(to, number, shown)
	}
	return true
}

// parseInteger keeps every digit of an integer that a float64 would round.
func parseInteger(text []byte) (value int64, ok bool) {
	digits, negative := bytes.CutPrefix(text, []byte("-"))
	if len(digits) > 18 {
		value, err := strconv.ParseInt(string(text), 10, 64)
		return value, err == nil
	}
	for _, digit := range digits {
		if digit-'0' > 9 {
			return 0, false
		}
		value = value*10 + int64(digit-'0')
	}
	if negative {
		value = -value
	}
	return value, len(digits) > 0
}

// parseColumn returns the column of a reference such as "AB12", counted from 0.
func parseColumn(reference []byte) (column int, stated bool) {
	for _, letter := range reference {
		if letter |= 'a' - 'A'; letter < 'a' || letter > 'z' || column > readers.MaxColumns {
			break
		}
		column = column*26 + int(letter-'a') + 1
	}
	return column - 1, column > 0
}
