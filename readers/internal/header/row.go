package header

import (
	"regexp"
	"strings"

	"github.com/schemascope/schemascope/kernels/classify"
)

// Row is a row near the top of a table that holds something.
type Row struct {
	Cells []string
	// AfterGap is set if the row above it is blank.
	AfterGap bool
	// Prose is set if a space follows each of its separators, as in a sentence.
	Prose bool
}

// Blank reports whether cells hold nothing but white space.
func Blank(cells []string) bool { return Row{Cells: cells}.span() == 0 }

// Comment reports whether the row starts with a comment sign.
func (r Row) Comment() bool { return strings.HasPrefix(r.lead(), "#") }

// cell returns a cell without its outer spaces, or nothing past the row's end.
func (r Row) cell(i int) string {
	if i >= len(r.Cells) {
		return ""
	}
	return strings.TrimSpace(r.Cells[i])
}

// lead returns the first cell that holds something.
func (r Row) lead() string {
	for i := range r.Cells {
		if cell := r.cell(i); cell != "" {
			return cell
		}
	}
	return ""
}

// span is the number of cells up to the last that holds something.
func (r Row) span() int {
	span := len(r.Cells)
	for span > 0 && r.cell(span-1) == "" {
		span--
	}
	return span
}

// filled is the number of cells that hold something.
func (r Row) filled() int {
	filled := 0
	for i := range r.Cells {
		if r.cell(i) != "" {
			filled++
		}
	}
	return filled
}

// gappy reports whether an empty cell lies between two filled ones, as it does
// where a name is merged across columns.
func (r Row) gappy() bool {
	start := 0
	for r.cell(start) == "" {
		start++
	}
	return r.span()-start > r.filled()
}

var labelPattern = regexp.MustCompile(`^[^:]{1,60}:(\s|$)`)

// labelled reports whether the row starts like "Exported: today".
func (r Row) labelled() bool { return labelPattern.MatchString(r.lead()) }

// wordy reports whether the row starts with several words.
func (r Row) wordy() bool { return strings.Contains(r.lead(), " ") }

// names reports whether the row could name several columns: it starts with a
// word, and its only values are years or dates.
func (r Row) names() bool {
	if r.filled() < 2 || kindOf(r.lead()) != word {
		return false
	}
	for i := range r.Cells {
		if kindOf(r.cell(i)) == quantity {
			return false
		}
	}
	return true
}

// kind is what a cell says about its row being a header.
type kind uint8

const (
	nothing kind = iota
	word
	// period is a year or a date, which can be a value or a column's name.
	period
	quantity
)

func kindOf(cell string) kind {
	value := []byte(cell)
	fits := classify.Text(value, classify.Numbers|classify.Dates|classify.Datetimes)
	isYear := fits.Has(classify.Integers) && len(cell) == 4 && cell >= "1800" && cell < "2200"
	switch {
	case cell == "" || classify.PlaceholderOf(value) != classify.NoPlaceholder:
		return nothing
	case isYear || fits.Has(classify.Dates|classify.Datetimes):
		return period
	case fits.Has(classify.Numbers):
		return quantity
	default:
		return word
	}
}
