package readers

import (
	"slices"
	"strings"
)

// Match returns the index of name among names: the exact one, else the first in
// any letter case, else -1.
func Match(names []string, name string) int {
	if exact := slices.Index(names, name); exact >= 0 {
		return exact
	}
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}
