package drift

import (
	"fmt"
	"io"
	"strings"

	"github.com/schemascope/schemascope/pipeline/render"
)

// WriteMarkdown writes a section for each file, for a pull request or a job summary.
func (r *Report) WriteMarkdown(w io.Writer) error {
	var text strings.Builder
	fmt.Fprintf(&text, "## Schema drift: %s\n\nBaseline: %s\n", r.headline(), render.MarkdownCode(r.Baseline))
	for _, file := range r.Files {
		if file.Err != nil {
			fmt.Fprintf(&text, "\n### %s: could not be read\n\nError: %s\n", render.MarkdownCode(file.Name), render.MarkdownText(file.Err.Error()))
			continue
		}
		fmt.Fprintf(&text, "\n### %s: %s\n", render.MarkdownCode(file.Name), file.headline())
		file.writeTable(&text)
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// WriteMarkdown writes the changes as a table.
func (d *Difference) WriteMarkdown(w io.Writer) error {
	var text strings.Builder
	fmt.Fprintf(&text, "## %s to %s: %s\n", render.MarkdownCode(d.Old), render.MarkdownCode(d.New), d.headline())
	d.writeTable(&text)
	_, err := io.WriteString(w, text.String())
	return err
}

func (c Comparison) writeTable(text *strings.Builder) {
	if len(c.Changes) > 0 {
		text.WriteString("\n| kind | field | change | detail |\n| --- | --- | --- | --- |\n")
	}
	for _, r := range c.rows() {
		fmt.Fprintf(text, "| %s | %s | %s | %s |\n", r.kind, render.MarkdownCode(r.subject), render.MarkdownCode(r.change), render.MarkdownText(r.detail))
	}
}
