package header

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/readers"
)

// DuplicateError is a header that has a name twice.
type DuplicateError struct{ Name string }

func (e DuplicateError) Error() string {
	message := fmt.Sprintf("a duplicate column: '%s'", e.Name)
	if kindOf(e.Name) != word {
		message += "; if that row is data, pass --no-header"
	}
	return message
}

// Columns turns a header's cells into columns. Names lose their outer spaces
// unless verbatim is set.
func Columns(cells []string, verbatim bool) ([]batch.Column, error) {
	if len(cells) > readers.MaxColumns {
		return nil, readers.ErrTooManyColumns
	}
	columns := make([]batch.Column, len(cells))
	taken := make(map[string]bool, len(cells))
	for i, cell := range cells {
		name := batch.Decode(cell)
		if trimmed := strings.TrimSpace(name); trimmed == "" {
			continue
		} else if !verbatim {
			name = trimmed
		}
		if taken[name] {
			return nil, DuplicateError{name}
		}
		columns[i], taken[name] = batch.Column{Name: strings.Clone(name), Content: batch.Cell}, true
	}
	for i := range columns {
		if columns[i].Name == "" {
			columns[i] = Unnamed(i)
			for taken[columns[i].Name] {
				columns[i].Name += "_"
			}
		}
	}
	return columns, nil
}

// Unnamed returns the column at an index for which the header has no name.
func Unnamed(index int) batch.Column {
	return batch.Column{Name: "column_" + strconv.Itoa(index+1), Content: batch.Cell, Unnamed: true}
}
