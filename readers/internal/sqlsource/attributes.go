package sqlsource

import (
	"errors"
	"regexp"
	"strings"
)

// attribute is name=value or name={value}, in which }} stands for }.
var attribute = regexp.MustCompile(`^\s*([^=;{}]*[^=;{}\s])\s*=\s*(?:\{((?:[^}]|\}\})*)\}\s*|([^;{][^;]*)?)(?:;[;\s]*|$)`)

// ExpandODBC replaces the option odbc_connect, which is a whole ODBC connection
// string, with an option for each of its attributes.
func (u *URL) ExpandODBC() error {
	for rest := u.Take("odbc_connect"); rest != ""; {
		match := attribute.FindStringSubmatch(rest)
		if match == nil {
			return errors.New("the URL option 'odbc_connect' is not a list of name=value pairs with semicolons between them")
		}
		name, value := match[1], strings.ReplaceAll(match[2], "}}", "}")+strings.TrimSpace(match[3])
		if secretOption.MatchString(name) {
			u.Hide(value, match[2])
		}
		u.Options.Add(name, value)
		rest = rest[len(match[0]):]
	}
	return nil
}
