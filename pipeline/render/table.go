package render

import (
	"io"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/schemascope/schemascope/pipeline"
)

// Terminal is where a table is shown. The zero value is a file: any width, and no colour.
type Terminal struct {
	// Width, if above zero, is the most cells that a line may take.
	Width int
	Color bool
}

// Select Graphic Rendition parameters.
const (
	bold   = "1"
	faint  = "2"
	red    = "31"
	green  = "32"
	yellow = "33"
)

const gap = "  "

// Table writes the findings, and then each table's columns, for a person to read.
func (t Terminal) Table(w io.Writer, report *pipeline.Report) error {
	page := newView(report)
	verdict := red
	if len(page.Findings) == 0 {
		verdict = green
	}
	lines := []string{t.paint(bold+";"+verdict, page.Headline)}
	for _, finding := range page.Findings {
		lines = append(lines, t.remark(finding, red)...)
	}
	for _, note := range page.Notes {
		lines = append(lines, t.remark(note, yellow)...)
	}
	for _, table := range page.Tables {
		lines = append(lines, "")
		for _, line := range wrap(table.Name+": "+table.Size, t.Width) {
			lines = append(lines, t.paint(bold, line))
		}
		lines = append(lines, t.grid(table)...)
	}
	_, err := io.WriteString(w, strings.Join(lines, "\n")+"\n")
	return err
}

func (t Terminal) paint(style, text string) string {
	if !t.Color || style == "" || text == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (t Terminal) remark(r remark, color string) []string {
	const kindWidth = len("nullability")
	indent := strings.Repeat(" ", len(gap)+kindWidth+len(gap))
	width := t.Width - len(indent)
	lines := wrap(r.Subject+": "+r.Message, width)
	for _, misfit := range r.Misfits {
		lines = append(lines, wrap(strings.TrimPrefix(misfit.Place+": ", ": ")+misfit.Value, width)...)
	}
	for i := range lines {
		lines[i] = indent + lines[i]
	}
	lines[0] = gap + t.paint(color, r.Kind) + lines[0][len(gap)+len(r.Kind):]
	return lines
}

// wrap breaks text between words where it can. A width below one is no limit.
// Each piece goes through Line again, as it now starts a line.
func wrap(text string, width int) []string {
	if width < 1 {
		return []string{text}
	}
	var lines []string
	for runewidth.StringWidth(text) > width {
		head := runewidth.Truncate(text, max(width, 2), "")
		if space := strings.LastIndex(head, " "); space > 0 && !strings.HasPrefix(text[len(head):], " ") {
			head = head[:space]
		}
		if head == "" {
			break
		}
		lines, text = append(lines, Line(head)), strings.TrimPrefix(text[len(head):], " ")
	}
	return append(lines, Line(text))
}

func (t Terminal) grid(table tableView) []string {
	columns := newGrid(table)
	if len(columns) == 0 {
		return nil
	}
	widths := t.fit(columns)
	line := func(cell func(gridColumn) (text, style string)) string {
		var text strings.Builder
		for i, width := range widths {
			content, style := cell(columns[i])
			content = runewidth.Truncate(content, width, "…")
			padding := strings.Repeat(" ", width-runewidth.StringWidth(content))
			if content = t.paint(style, content); columns[i].role == figures {
				text.WriteString(gap + padding + content)
			} else {
				text.WriteString(gap + content + padding)
			}
		}
		return strings.TrimRight(text.String(), " ")
	}
	lines := []string{line(func(column gridColumn) (string, string) { return column.title, faint })}
	for row, column := range table.Columns {
		style := ""
		if column.Findings != "" {
			style = red
		}
		lines = append(lines, line(func(column gridColumn) (string, string) { return column.cells[row], style }))
	}
	return lines
}

// fit returns the widths of the leading columns that fit the terminal. It cuts
// users' text short before it drops a column, and never cuts a figure.
func (t Terminal) fit(columns []gridColumn) []int {
	const widestValue, narrowestText = 48, 12
	for {
		widths, total := make([]int, len(columns)), 0
		for i, column := range columns {
			widths[i] = max(len(column.title), slices.Max(convert(column.cells, runewidth.StringWidth)))
			if column.extra {
				widths[i] = min(widths[i], widestValue)
			}
			total += len(gap) + widths[i]
		}
		for ; t.Width > 0 && total > t.Width; total-- {
			widest := 0
			for i, column := range columns {
				if column.role == usersText && widths[i] >= widths[widest] {
					widest = i
				}
			}
			if widths[widest] <= narrowestText {
				break
			}
			widths[widest]--
		}
		if t.Width <= 0 || total <= t.Width || len(columns) == 1 {
			return widths
		}
		columns = columns[:len(columns)-1]
	}
}
