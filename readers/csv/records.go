package csv

import (
	"io"
	"strings"
)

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

	// whole is one copy of the text, which cells are cut from, and width the last record's.
	whole string
	width int
}

// next returns the next record, or io.EOF. With an openQuoteError it returns
// the cells before the open one.
func (p *recordParser) next() (record, error) {
	if len(p.text) == 0 {
		return record{}, io.EOF
	}
	row := record{line: p.line}
	if !p.atLineEnd() {
		row.cells = make([]string, 0, p.width)
	}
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
	row.ended, p.width = p.takeLineEnd(), len(row.cells)
	return row, nil
}

func (p *recordParser) readCell(row *record) error {
	inQuotes, quoted := "", p.take('"')
	if quoted {
		var err error
		if inQuotes, err = p.readQuoted(); err != nil {
			return err
		}
	}
	end, text := 0, p.rest()
	for end < len(text) && text[end] != p.separator && text[end] != '\n' && text[end] != '\r' {
		end++
	}
	row.textAfterQuote = row.textAfterQuote || quoted && end > 0
	row.cells, p.text = append(row.cells, inQuotes+text[:end]), p.text[end:]
	return nil
}

// readQuoted reads up to and including the closing quote.
func (p *recordParser) readQuoted() (string, error) {
	unread, text := p.text, p.rest()
	for end := 0; end < len(text); end++ {
		if text[end] != '"' {
			continue
		}
		if p.text = unread[end+1:]; p.take('"') {
			end++
			continue
		}
		cell := text[:end]
		p.line += int64(strings.Count(cell, "\n") + strings.Count(cell, "\r") - strings.Count(cell, "\r\n"))
		return strings.ReplaceAll(cell, `""`, `"`), nil
	}
	p.text = nil
	return "", openQuoteError{p.line}
}

// rest returns the unread text as a string.
func (p *recordParser) rest() string {
	if p.whole == "" {
		p.whole = string(p.text)
	}
	return p.whole[len(p.whole)-len(p.text):]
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
