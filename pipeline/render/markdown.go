package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/schemascope/schemascope/pipeline"
)

// Markdown writes GitHub Flavored Markdown, for a pull request or a job summary.
func Markdown(w io.Writer, report *pipeline.Report) error {
	page := newView(report)
	var text strings.Builder
	row := func(cells ...string) { fmt.Fprintf(&text, "| %s |\n", strings.Join(cells, " | ")) }

	fmt.Fprintf(&text, "## schemascope: %s\n", strings.ToLower(page.Headline))
	if remarks := slices.Concat(page.Findings, page.Notes); len(remarks) > 0 {
		text.WriteString("\n")
		row("kind", "where", "what")
		row("---", "---", "---")
		for _, r := range remarks {
			what := []string{MarkdownText(r.Message)}
			for _, misfit := range r.Misfits {
				what = append(what, strings.TrimPrefix(MarkdownText(misfit.Place)+": ", ": ")+MarkdownCode(misfit.Value))
			}
			row(r.Kind, MarkdownCode(r.Subject), strings.Join(what, "<br>"))
		}
	}
	for _, table := range page.Tables {
		fmt.Fprintf(&text, "\n### %s: %s\n", MarkdownCode(table.Name), table.Size)
		columns := newGrid(table)
		if len(columns) == 0 {
			continue
		}
		text.WriteString("\n")
		row(convert(columns, func(column gridColumn) string { return column.title })...)
		row(convert(columns, func(column gridColumn) string {
			if column.role == figures {
				return "--:"
			}
			return "---"
		})...)
		for i := range table.Columns {
			row(convert(columns, func(column gridColumn) string {
				if column.role == usersText {
					return MarkdownCode(column.cells[i])
				}
				return MarkdownText(column.cells[i])
			})...)
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// A word joiner keeps a forge from reading a mention, an address or a reference.
var markdownEscapes = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", "|", "&#124;", `\`, "&#92;", "`", "&#96;",
	"*", `\*`, "_", `\_`, "~", `\~`, "[", `\[`, "]", `\]`, "$", `\$`,
	"://", `\://`, "www.", `www\.`, "@", "@&#8288;", "#", "#&#8288;",
)

// MarkdownText escapes text for use within a line of Markdown, or in a table's cell.
func MarkdownText(text string) string { return markdownEscapes.Replace(Line(text)) }

// MarkdownCode is MarkdownText for a name or a value, which it sets as code.
func MarkdownCode(text string) string {
	switch text = Line(text); {
	case text == "":
		return ""
	case strings.ContainsAny(text, "`|<[") || text != strings.TrimSpace(text):
		// Renderers differ on these inside a code span in a table.
		return "<code>" + MarkdownText(text) + "</code>"
	}
	return "`" + text + "`"
}
