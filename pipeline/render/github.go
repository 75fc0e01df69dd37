package render

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/schemascope/schemascope/pipeline"
)

var (
	commandMessage  = strings.NewReplacer("%", "%25")
	commandProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// GitHub writes workflow commands for GitHub Actions: an error annotation for
// each finding, on its file and line, and a notice for each note.
func GitHub(w io.Writer, report *pipeline.Report) error {
	var text strings.Builder
	annotate := func(level, file string, line int64, title, message string) {
		text.WriteString("::" + level + " ")
		if file != "" {
			fmt.Fprintf(&text, "file=%s,", commandProperty.Replace(Line(filepath.ToSlash(filepath.Clean(file)))))
			if line > 0 {
				fmt.Fprintf(&text, "line=%d,", line)
			}
		}
		// The log shows only the message, so that names the subject too.
		fmt.Fprintf(&text, "title=%s::%s\n", commandProperty.Replace("schemascope: "+title), commandMessage.Replace(Line(message)))
	}
	for _, entity := range report.Entities {
		for _, finding := range entity.Findings {
			annotate("error", cmp.Or(finding.First.File, entity.Path), finding.First.Line, string(finding.Kind), describe(entity, finding))
		}
		for _, note := range entity.Notes {
			annotate("notice", entity.Path, 0, "note", entity.Name+": "+note)
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}
