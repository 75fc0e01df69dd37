package csv

import "io"

// record is one row of a text.
type record struct {
	// cells is empty for an empty line.
	cells []string
	// line is the line on which the record starts.
	line int64
	// textAfterQuote is set if a cell went on after its closing quote.
	textAfterQuote bool
	// separators counts the separators that do not end the line, and spaces those
	// of them that a space follows.
	separators, spaces int
	// ended is set if a line end closed the record, and not the end of the text.
	ended bool
}

// openQuoteError says that the text ended inside a quoted cell.
type openQuoteError struct {
	// line is where the quote opened.
	line int64
}

func (openQuoteError) Error() string { return "a quote opens here and never closes" }

// recordParser reads records a byte at a time, by the rules of Python's csv
// module. It reads the top of a file, and is the reference for the scanner.
type recordParser struct {
	// text is what has not been read yet, and line the line on which it starts.
	text []byte
	line int64

	separator byte
	// padded skips one space after a separator.
	padded bool

	cell []byte
}

// next returns the next record, or io.EOF. With an openQuoteError it returns
// the cells before the open one.
func (p *recordParser) next() (record, error) {
	if len(p.text) == 0 {
		return record{}, io.EOF
	}
	row := record{line: p.line}
	for more := !p.atLineEnd(); more; {
		if err := p.readCell(&row); err != nil {
			return row, err
		}
		if more = p.take(p.separator); more && !p.atLineEnd() {
			row.separators++
			if p.text[0] == ' ' {
				row.spaces++
			}
			if p.padded {
				p.take(' ')
			}
		}
	}
	row.ended = p.takeLineEnd()
	return row, nil
}

func (p *recordParser) readCell(row *record) error {
	p.cell = p.cell[:0]
	quoted := p.take('"')
	if quoted {
		if err := p.readQuoted(); err != nil {
			return err
		}
	}
	for !p.atLineEnd() && p.text[0] != p.separator {
		row.textAfterQuote = row.textAfterQuote || quoted
		p.cell, p.text = append(p.cell, p.text[0]), p.text[1:]
	}
	row.cells = append(row.cells, string(p.cell))
	return nil
}

// readQuoted reads up to and including the closing quote.
func (p *recordParser) readQuoted() error {
	opened := p.line
	for len(p.text) > 0 {
		from := p.text
		if p.take('"') {
			if !p.take('"') {
				return nil
			}
			p.cell = append(p.cell, '"')
			continue
		}
		if !p.takeLineEnd() {
			p.text = p.text[1:]
		}
		p.cell = append(p.cell, from[:len(from)-len(p.text)]...)
	}
	return openQuoteError{opened}
}

func (p *recordParser) atLineEnd() bool {
	return len(p.text) == 0 || p.text[0] == '\n' || p.text[0] == '\r'
}

// takeLineEnd steps over LF, CRLF or CR.
func (p *recordParser) takeLineEnd() bool {
	carriageReturn := p.take('\r')
	if lineFeed := p.take('\n'); !lineFeed && !carriageReturn {
		return false
	}
	p.line++
	return true
}

// take steps over the next byte if it is the one wanted.
func (p *recordParser) take(want byte) bool {
	if len(p.text) == 0 || p.text[0] != want {
		return false
	}
	p.text = p.text[1:]
	return true
}
