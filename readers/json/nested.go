package json

import (
	"bytes"
	"slices"

	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/readers/internal/spell"
)

// Each object and list has one spelling: no space, keys in order, and no null
// members, since a missing key is null too.

// spellMembers spells an object from the cells that its members have just added.
func (p *parser) spellMembers(parent, last *key) {
	if len(parent.sorted) == 0 || parent.last != last {
		parent.sorted, parent.last = parent.sorted[:0], last
		for member := parent.first; last != nil; member = member.next {
			if parent.sorted = append(parent.sorted, member); member == last {
				break
			}
		}
		slices.SortFunc(parent.sorted, func(a, b *key) int { return bytes.Compare(a.spelt, b.spelt) })
	}
	output, delimiter := p.output, byte('{')
	for _, member := range parent.sorted {
		cells := member.column.cells
		if len(cells) == 0 || int(cells[len(cells)-1].row) != len(p.starts) {
			continue
		}
		output, delimiter = append(append(output, delimiter), member.spelt...), ','
		switch cell := cells[len(cells)-1]; {
		case cell.kind == number:
			output = spell.Number(output, output[cell.start:cell.end])
		case cell.kind != quoted:
			output = append(output, output[cell.start:cell.end]...)
		case int(cell.start) < len(p.text):
			// It lies where it was read, so it has no escapes.
			output = append(output, output[cell.start-1:cell.end+1]...)
		default:
			output = spell.String(output, output[cell.start:cell.end])
		}
	}
	if delimiter == '{' {
		output = append(output, '{')
	}
	output = append(output, '}')
	p.output = output
}

// sortMembers puts in order the members that the output has from an index on,
// each of which ends in a comma.
func (p *parser) sortMembers(start int, ends []int) {
	p.unsorted, p.sorted = append(p.unsorted[:0], p.output[start:]...), p.sorted[:0]
	from := 0
	for _, end := range ends {
		p.sorted, from = append(p.sorted, p.unsorted[from:end-start]), end-start
	}
	slices.SortFunc(p.sorted, bytes.Compare)
	p.output = p.output[:start]
	for _, member := range p.sorted {
		p.output = append(p.output, member...)
	}
}

// spellValue appends the spelling of a value inside a list, where no key is a column.
func (p *parser) spellValue(at, depth int) int {
	switch p.text[at] {
	case '"':
		return p.spellString(at)
	case '[':
		return p.spellList(at, depth)
	case '{':
		return p.spellObject(at, depth)
	}
	of, end := p.scalar(at)
	if of == number {
		p.output = spell.Number(p.output, p.text[at:end])
	} else if end != failed {
		p.output = append(p.output, p.text[at:end]...)
	}
	return end
}

func (p *parser) spellString(at int) int {
	if end := skipPlain(p.text, at+1); p.text[end] == '"' {
		p.output = append(p.output, p.text[at:end+1]...)
		return end + 1
	}
	content, end := p.content(at)
	p.output = spell.String(p.output, content)
	return end
}

func (p *parser) spellList(at, depth int) int {
	if depth == readers.MaxDepth {
		return p.fail(at, readers.ErrTooDeep)
	}
	p.output = append(p.output, '[')
	if at = skipSpace(p.text, at+1); p.text[at] == ']' {
		p.output = append(p.output, ']')
		return at + 1
	}
	for ; ; at = skipSpace(p.text, at+1) {
		if at = p.spellValue(at, depth+1); at == failed {
			return failed
		}
		at = skipSpace(p.text, at)
		if p.output = append(p.output, p.text[at]); p.text[at] == ']' {
			return at + 1
		} else if p.text[at] != ',' {
			return p.fail(at, errInList)
		}
	}
}

func (p *parser) spellObject(at, depth int) int {
	if depth == readers.MaxDepth {
		return p.fail(at, readers.ErrTooDeep)
	}
	p.output = append(p.output, '{')
	start, outer := len(p.output), len(p.memberEnds)
	at = skipSpace(p.text, at+1)
	for more := p.text[at] != '}'; more; {
		if at = p.spellPair(at, depth+1); at == failed {
			return failed
		}
		at = skipSpace(p.text, at)
		if more = p.text[at] == ','; more {
			at = skipSpace(p.text, at+1)
		} else if p.text[at] != '}' {
			return p.fail(at, errInObject)
		}
	}
	ends := p.memberEnds[outer:]
	if len(ends) > 1 {
		p.sortMembers(start, ends)
	}
	p.output, p.memberEnds = append(p.output[:len(p.output)-min(len(ends), 1)], '}'), p.memberEnds[:outer]
	return at + 1
}

// spellPair appends a key and its value as a member, unless that is null.
func (p *parser) spellPair(at, depth int) int {
	if p.text[at] != '"' {
		return p.fail(at, errKey)
	}
	before := len(p.output)
	if at = p.colon(p.spellString(at)); at == failed {
		return failed
	}
	p.output = append(p.output, ':')
	end := p.spellValue(at, depth)
	if p.text[at] == 'n' {
		p.output = p.output[:before]
	} else {
		p.output = append(p.output, ',')
		p.memberEnds = append(p.memberEnds, len(p.output))
	}
	return end
}
