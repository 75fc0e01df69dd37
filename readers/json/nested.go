package json

import (
	"bytes"
	"slices"

	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/readers/internal/spell"
)

// speller gives each object and list one spelling: no space, keys in order, and
// no null members, since a missing key is null too.
type speller struct {
	// spelling is a stack of the unfinished values, and memberEnds says where each
	// member of an unfinished object ends in it.
	spelling   []byte
	memberEnds []int

	unescaped, closed []byte
	sorted            [][]byte
}

func (s *speller) spellMember(key, value []byte, of kind) {
	s.spelling = append(s.spelling, key...)
	switch of {
	case quoted:
		s.spelling = spell.String(s.spelling, value)
	case number:
		s.spelling = spell.Number(s.spelling, value)
	default:
		s.spelling = append(s.spelling, value...)
	}
	s.memberEnds = append(s.memberEnds, len(s.spelling))
}

// closeObject pops an object's members and appends its spelling. The stacks had
// these lengths when it opened.
func (s *speller) closeObject(target []byte, spelt, members int) []byte {
	sorted, start := s.sorted[:0], spelt
	for _, end := range s.memberEnds[members:] {
		sorted, start = append(sorted, s.spelling[start:end]), end
	}
	slices.SortFunc(sorted, bytes.Compare)
	target = append(target, '{')
	for i, member := range sorted {
		if i > 0 {
			target = append(target, ',')
		}
		target = append(target, member...)
	}
	s.sorted, s.spelling, s.memberEnds = sorted, s.spelling[:spelt], s.memberEnds[:members]
	return append(target, '}')
}

// spellValue pushes the spelling of a value inside a list, where no key is a column.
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
		p.spelling = spell.Number(p.spelling, p.text[at:end])
	} else if end != failed {
		p.spelling = append(p.spelling, p.text[at:end]...)
	}
	return end
}

func (p *parser) spellString(at int) int {
	if end := skipPlain(p.text, at+1); p.text[end] == '"' {
		p.spelling = append(p.spelling, p.text[at:end+1]...)
		return end + 1
	}
	content, end := p.content(at)
	p.spelling = spell.String(p.spelling, content)
	return end
}

func (p *parser) spellList(at, depth int) int {
	if depth == readers.MaxDepth {
		return p.fail(at, readers.ErrTooDeep)
	}
	p.spelling = append(p.spelling, '[')
	if at = skipSpace(p.text, at+1); p.text[at] == ']' {
		p.spelling = append(p.spelling, ']')
		return at + 1
	}
	for ; ; at = skipSpace(p.text, at+1) {
		if at = p.spellValue(at, depth+1); at == failed {
			return failed
		}
		at = skipSpace(p.text, at)
		if p.spelling = append(p.spelling, p.text[at]); p.text[at] == ']' {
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
	spelt, members := len(p.spelling), len(p.memberEnds)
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
	p.closed = p.closeObject(p.closed[:0], spelt, members)
	p.spelling = append(p.spelling, p.closed...)
	return at + 1
}

// spellPair pushes a key and its value as a member, unless that is null.
func (p *parser) spellPair(at, depth int) int {
	if p.text[at] != '"' {
		return p.fail(at, errKey)
	}
	before := len(p.spelling)
	if at = p.colon(p.spellString(at)); at == failed {
		return failed
	}
	p.spelling = append(p.spelling, ':')
	end := p.spellValue(at, depth)
	if p.text[at] == 'n' {
		p.spelling = p.spelling[:before]
	} else {
		p.memberEnds = append(p.memberEnds, len(p.spelling))
	}
	return end
}
