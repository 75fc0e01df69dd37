package render

import (
	"slices"
	"strings"
)

// gridColumn is one column of the grid that table and markdown show for a table.
type gridColumn struct {
	title string
	cells []string
	role  role
	// extra columns hold details, which may be cut short even where there is room.
	extra bool
}

type role uint8

const (
	// words are our own.
	words role = iota
	figures
	// usersText comes from the schema or the data.
	usersText
)

// newGrid leaves out the columns that would be empty.
func newGrid(table tableView) []gridColumn {
	of := func(cell func(columnView) string) []string { return convert(table.Columns, cell) }
	return slices.DeleteFunc([]gridColumn{
		{title: "column", role: usersText, cells: of(func(c columnView) string { return c.Name })},
		{title: "declared", cells: of(func(c columnView) string { return c.Declared })},
		{title: "inferred", cells: of(func(c columnView) string { return c.Inferred })},
		{title: "nulls", role: figures, cells: of(func(c columnView) string { return c.Nulls })},
		{title: "distinct", role: figures, cells: of(func(c columnView) string { return c.Distinct })},
		{title: "findings", cells: of(func(c columnView) string { return c.Findings })},
		{title: "min", role: usersText, extra: true, cells: of(func(c columnView) string { return c.Min })},
		{title: "max", role: usersText, extra: true, cells: of(func(c columnView) string { return c.Max })},
		{title: "mean", role: figures, extra: true, cells: of(func(c columnView) string { return c.Mean })},
		{title: "top values", role: usersText, extra: true, cells: of(topValues)},
	}, func(column gridColumn) bool { return strings.Join(column.cells, "") == "" })
}

func topValues(column columnView) string {
	const shown = 3
	return strings.Join(convert(column.Top[:min(len(column.Top), shown)], func(top bar) string {
		return top.Label + " (" + top.Rows + ")"
	}), ", ")
}
