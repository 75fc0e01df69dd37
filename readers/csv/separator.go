package csv

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/readers/internal/header"
)

// separators are in order of how seldom they occur in text, which settles a tie.
const separators = "\t;|,"

// noSeparator reads a line as one cell. It is ASCII's unit separator, which text does not hold.
const noSeparator = '\x1f'

// usualSeparator is the one that the file's name promises.
func (s *sniffer) usualSeparator() byte {
	if s.file.Extension == ".tsv" || s.file.Extension == ".tab" {
		return '\t'
	}
	return ','
}

// bestReading tries each separator that the sample holds, unless one was given.
func (s *sniffer) bestReading(sample []byte, last bool) *reading {
	usual := s.usualSeparator()
	if s.separator != 0 || s.options.Strict {
		return s.read(sample, last, cmp.Or(s.separator, usual))
	}
	best := s.read(sample, last, usual)
	if usual == '\t' && len(best.rows) > 0 && len(best.rows[best.header].Cells) > 1 {
		return best
	}
	bestMerit := s.merit(best)
	for _, separator := range []byte(separators) {
		if separator == usual || bytes.IndexByte(sample, separator) < 0 {
			continue
		}
		other := s.read(sample, last, separator)
		if merit := s.merit(other); merit.credible() && merit.compare(bestMerit) > 0 {
			best, bestMerit = other, merit
		}
	}
	if best.separator == ',' && best.commasInValues() {
		best = s.read(sample, last, noSeparator)
	}
	return best
}

// merit is how well a reading makes a table.
type merit struct {
	// known counts the declared names in the header.
	known int
	// regular is from 0 to 1: how far the rows have the header's width.
	regular float64
	// skipped counts the rows above the header, and width its cells.
	skipped, width int
	// regularUntil is the index of the first row below the header that is unlike it.
	regularUntil int
	// rank is the place in separators.
	rank int
}

func (s *sniffer) merit(r *reading) merit {
	m := merit{rank: strings.IndexByte(separators, r.separator)}
	if len(r.rows) == 0 {
		// A first row that runs past the sample has only its width to show.
		m.width = len(r.cut.cells)
		return m
	}
	names := r.places[r.header]
	m.skipped, m.regularUntil, m.width = r.header, r.header, len(names.cells)
	if !s.positional {
		m.known = s.finder.Known(r.rows[r.header])
	}
	if m.width == 1 {
		return m
	}
	// The header and the row below it weigh as much as five other rows.
	var score, weights float64
	for i, row := range r.places[r.header:] {
		weight := 1.0
		if i <= 1 {
			weight = 5
		}
		like := likeness(names.cells, row.record)
		if score, weights = score+weight*like, weights+weight; like == 1 && m.regularUntil == r.header+i {
			m.regularUntil++
		}
	}
	m.regular = score / weights
	if split := slices.IndexFunc(r.body(), func(row place) bool { return len(row.cells) > 1 }); split < 0 && len(r.body()) > 0 {
		m.regular = 0
	}
	return m
}

// likeness is 1 for a row as wide as the header, and 0 for one that was not split well.
func likeness(names []string, row record) float64 {
	shared := min(len(names), len(row.cells))
	switch {
	case len(row.cells) == 1:
		return 0
	case row.textAfterQuote:
		return 0.25
	case header.Blank(names[shared:]) && header.Blank(row.cells[shared:]):
		return 1
	default:
		return 0.5
	}
}

// credible reports whether there is reason to leave the usual separator.
func (m merit) credible() bool {
	return m.width > 1 && (m.known > 0 || m.regular >= 0.3 || m.width > readers.MaxColumns)
}

func (m merit) compare(other merit) int {
	// Where both account for the top rows, a few ragged ones lower down say less
	// than where the header is and how wide.
	agree := min(m.regularUntil, other.regularUntil) > max(m.skipped, other.skipped)
	regular := cmp.Compare(m.regular, other.regular)
	if agree && (m.skipped != other.skipped || m.width != other.width) && min(m.regular, other.regular) >= 0.9 {
		regular = 0
	}
	return cmp.Or(cmp.Compare(m.known, other.known), regular, cmp.Compare(other.skipped, m.skipped),
		cmp.Compare(m.width, other.width), cmp.Compare(other.rank, m.rank))
}

var commaNumber = regexp.MustCompile(`^[-+]?\d[\d.]*(,\d{3})*,\d+(\.\d+)?$`)

// commasInValues reports whether the file has one column and its commas lie in
// numbers or sentences. A spreadsheet that separates by semicolons saves one
// column so, with no quotes. Rows that grow mid-file are not that.
func (r *reading) commasInValues() bool {
	if len(r.rows) == 0 || len(r.rows[r.header].Cells) != 1 {
		return false
	}
	split, unsplitBefore := 0, 0
	for i, row := range r.rows[r.header+1:] {
		if len(row.Cells) == 1 {
			continue
		}
		if !row.Prose && !commaNumber.MatchString(strings.Join(row.Cells, ",")) {
			return false
		}
		if split++; split == 1 {
			unsplitBefore = i
		}
	}
	grown := unsplitBefore > 0 && unsplitBefore+split == len(r.body())
	return split > 1 && !grown
}

func (r *reading) separatorNote() string {
	if r.separator == noSeparator {
		return "read one column, whose values hold commas (--delimiter overrides)"
	}
	return fmt.Sprintf("read cells as separated by %s (--delimiter overrides)", separatorName(r.separator))
}

func separatorName(separator byte) string {
	switch separator {
	case ',':
		return "commas"
	case ';':
		return "semicolons"
	case '\t':
		return "tabs"
	case '|':
		return "bars"
	default:
		return fmt.Sprintf("%q", separator)
	}
}
