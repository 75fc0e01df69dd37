package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/schemascope/schemascope/pipeline"
)

// Log writes the report's notes and findings, a line each.
func Log(w io.Writer, report *pipeline.Report) error {
	var text strings.Builder
	for _, entity := range report.Entities {
		for _, note := range entity.Notes {
			fmt.Fprintf(&text, "note: %s: %s\n", Line(entity.Name), Line(note))
		}
		for _, finding := range entity.Findings {
			fmt.Fprintf(&text, "%s: %s: %s\n", finding.Kind, Line(subject(entity, finding)), Line(finding.Message))
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// subject names the table or the column that a finding is about.
func subject(entity pipeline.EntityReport, finding pipeline.Finding) string {
	if finding.Field == "" {
		return entity.Name
	}
	return entity.Name + "." + finding.Field
}
