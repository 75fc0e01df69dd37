package json

import (
	"errors"
	"fmt"
	"math"

	"github.com/schemascope/schemascope/readers"
)

// parser turns a text's records into cells. Its methods take the index at which
// something starts and return where it ends, or failed.
type parser struct {
	// text ends in padding. Output starts as the same bytes, and grows by the
	// values that had to be unescaped or spelt out.
	text, output []byte
	keys         keyring

	// starts has the index of each whole record.
	starts []uint32
	// stamp counts records over all texts, and firstStamp is this text's first.
	stamp, firstStamp int64
	// touched lists the columns of this text, in order of appearance.
	touched []*column
	// resting lists those of the text before.
	resting []*column

	speller

	problem   error
	problemAt int
}

const failed = -1

var (
	errValue     = errors.New("invalid JSON: expected a value")
	errNonFinite = errors.New("invalid JSON: NaN and Infinity are not JSON numbers; write null instead")
	errNumber    = errors.New("invalid JSON: a malformed number")
	errString    = errors.New("invalid JSON: a string is not closed, or holds a control character or a bad escape")
	errKey       = errors.New("invalid JSON: expected a key in double quotes")
	errColon     = errors.New("invalid JSON: expected ':' after a key")
	errInObject  = errors.New("invalid JSON: expected ',' or '}'")
	errInList    = errors.New("invalid JSON: expected ',' or ']'")
	errExpansion = errors.New("a record's nested values take more than the limit of 2 GiB to spell out")
)

func (p *parser) fail(at int, problem error) int {
	p.problem, p.problemAt = problem, at
	return failed
}

// members parses an object whose members are columns.
func (p *parser) members(at int, parent *key, depth int) int {
	text, row, expected := p.text, uint32(len(p.starts)), &parent.first
	for {
		member := *expected
		if member != nil && member.lead.begins(text, at+1) && member.lead.ends(text, at+1) {
			at += 1 + len(member.lead.text)
		} else if member, at = p.key(at, parent); member != nil {
			*expected = member
		} else {
			return at
		}
		expected = &member.next
		column := member.column
		if column.stamp < p.firstStamp {
			p.touch(column)
		} else if column.stamp == p.stamp {
			return p.fail(at, fmt.Errorf("a record has the key '%s' twice", column.Name))
		}
		column.stamp = p.stamp

		// The commonest values are settled here, and any other by value.
		start, end, of := at, failed, null
		switch c := text[at]; {
		case c == '"':
			if stop := skipPlain(text, at+1); text[stop] == '"' {
				start, end, of, at = at+1, stop, quoted, stop+1
			}
		case c-'1' < 9:
			stop := skipDigits(text, at+1)
			if text[stop] == '.' && text[stop+1]-'0' < 10 {
				stop = skipDigits(text, stop+1)
			}
			if text[stop] == ',' || text[stop] == '}' {
				end, of, at = stop, number, stop
			}
		case uint32(word(text, at)) == nullWord:
			end, at = at+4, at+4
		}
		if end == failed {
			if start, end, of, at = p.value(at, member, depth); at == failed {
				return failed
			}
		}
		if of != null {
			column.cells = append(column.cells, cell{uint32(start), uint32(end), row, of})
			column.kinds |= 1 << (of & 7)
			if parent.spells {
				p.spellMember(member.spelt, p.output[start:end], of)
			}
		}
		if text[at] == ',' {
			continue
		}
		if at = skipSpace(text, at); text[at] == '}' {
			return at + 1
		} else if text[at] != ',' {
			return p.fail(at, errInObject)
		}
	}
}

const nullWord = 'n' | 'u'<<8 | 'l'<<16 | 'l'<<24

func (p *parser) touch(column *column) {
	column.firstRow = uint32(len(p.starts))
	p.touched = append(p.touched, column)
}

// key reads from a brace or a comma up to a value. It returns no key on failure,
// and at the end of an empty object.
func (p *parser) key(delimiter int, parent *key) (*key, int) {
	text := p.text
	at := skipSpace(text, delimiter+1)
	if text[at] == '}' && text[delimiter] == '{' {
		return nil, at + 1
	}
	if text[at] != '"' {
		return nil, p.fail(at, errKey)
	}
	recent := p.keys.slot(parent, text, at+1, skipPlain(text, at+1))
	if found := *recent; found != nil && found.parent == parent && found.lead.begins(text, delimiter+1) && found.lead.ends(text, delimiter+1) {
		return found, delimiter + 1 + len(found.lead.text)
	}
	name, end := p.content(at)
	if end = p.colon(end); end == failed {
		return nil, failed
	}
	found, err := p.keys.child(parent, name)
	if err != nil {
		return nil, p.fail(at, err)
	}
	found.lead.learn(text, delimiter+1, end)
	*recent = found
	return found, end
}

// content returns what a string holds, which lasts until the next call.
func (p *parser) content(at int) (content []byte, end int) {
	if end = skipPlain(p.text, at+1); p.text[end] == '"' {
		return p.text[at+1 : end], end + 1
	}
	var ok bool
	if p.unescaped, end, ok = unescape(p.unescaped[:0], p.text, at+1); !ok {
		return nil, p.fail(end, errString)
	}
	return p.unescaped, end + 1
}

// colon goes from the end of a key, which may have failed, to its value.
func (p *parser) colon(at int) int {
	if at == failed {
		return failed
	}
	if at = skipSpace(p.text, at); p.text[at] != ':' {
		return p.fail(at, errColon)
	}
	return skipSpace(p.text, at+1)
}

// value parses any value of a column, and returns where it lies in the output.
func (p *parser) value(at int, member *key, depth int) (start, end int, of kind, next int) {
	at, start = skipSpace(p.text, at), len(p.output)
	switch spelt := len(p.spelling); p.text[at] {
	case '"':
		var ok bool
		if next = skipPlain(p.text, at+1); p.text[next] == '"' {
			return at + 1, next, quoted, next + 1
		} else if p.output, next, ok = unescape(p.output, p.text, at+1); !ok {
			return 0, 0, null, p.fail(next, errString)
		}
		of, next = quoted, next+1
	case '{':
		if depth == readers.MaxDepth {
			return 0, 0, null, p.fail(at, readers.ErrTooDeep)
		}
		members := len(p.memberEnds)
		of, next = object, p.members(at, member, depth+1)
		start = len(p.output)
		p.output = p.closeObject(p.output, spelt, members)
	case '[':
		of, next = list, p.spellList(at, depth)
		p.output, p.spelling = append(p.output, p.spelling[spelt:]...), p.spelling[:spelt]
	default:
		of, next = p.scalar(at)
		return at, next, of, next
	}
	if len(p.output) > math.MaxInt32 {
		next = p.fail(at, errExpansion)
	}
	return start, len(p.output), of, next
}

// scalar parses a number, true, false or null.
func (p *parser) scalar(at int) (of kind, end int) {
	var ok bool
	problem := errValue
	switch c := p.text[at]; {
	case c == 't':
		of = boolean
		end, ok = skipLiteral(p.text, at, "true")
	case c == 'f':
		of = boolean
		end, ok = skipLiteral(p.text, at, "false")
	case c == 'n':
		of = null
		end, ok = skipLiteral(p.text, at, "null")
	case c == '-' || c-'0' < 10:
		of, problem = number, errNumber
		end, ok = skipNumber(p.text, at)
	default:
		end = at
	}
	if ok {
		return of, end
	}
	if start := string(p.text[end : end+3]); start == "NaN" || start == "Inf" {
		problem = errNonFinite
	}
	return null, p.fail(end, problem)
}
