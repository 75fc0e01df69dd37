package json

import (
	"bytes"
	"errors"
)

// syntaxError says what is wrong with a text, and never quotes it.
type syntaxError string

func (e syntaxError) Error() string { return "invalid JSON: " + string(e) }

const (
	errValue         syntaxError = "expected a value"
	errNumber        syntaxError = "a malformed number"
	errString        syntaxError = "a string is not closed, or holds a control character or a bad escape"
	errKey           syntaxError = "expected a key in double quotes"
	errColon         syntaxError = "expected ':' after a key"
	errInObject      syntaxError = "expected ',' or '}'"
	errInList        syntaxError = "expected ',' or ']'"
	errNotObject     syntaxError = "expected an object, since the file must hold one on each line or one array of them"
	errStrayComma    syntaxError = "a comma between records that are not in an array"
	errTrailingComma syntaxError = "a trailing comma before a closing bracket"
	errAfterArray    syntaxError = "the file goes on after its array has ended"
	errCutRecord     syntaxError = "the file ends inside the record that starts here"
	errCutArray      syntaxError = "the file ends before its array is closed"
)

var errExpansion = errors.New("a record's nested values take more than the limit of 2 GiB to spell out")

// diagnose names the habit behind a syntax error, given the byte that is wrong
// and what comes before it in its record.
func diagnose(problem error, before []byte, wrong byte) error {
	syntax, isSyntax := errors.AsType[syntaxError](problem)
	switch {
	case !isSyntax || syntax == errString:
		return problem
	case (wrong == '}' || wrong == ']') && bytes.HasSuffix(bytes.TrimSpace(before), []byte(",")):
		return errTrailingComma
	case wrong == '/' || wrong == '#':
		return syntaxError("comments are not allowed")
	case wrong == '`':
		return syntaxError("a Markdown code fence")
	case wrong == '\'':
		return syntaxError("strings take double quotes, not single ones")
	case wrong == 0xef && len(before) == 0:
		return syntaxError("a byte-order mark in the middle, as when files are joined")
	case (syntax == errValue || syntax == errNumber) && wrong >= 'A' && wrong <= 'Z':
		return syntaxError("a bare word such as NaN, Infinity, None or True; JSON has only null, true and false")
	default:
		return problem
	}
}
