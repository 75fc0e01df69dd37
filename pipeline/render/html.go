package render

import (
	_ "embed"
	"html/template"
	"io"
	"strconv"

	"github.com/schemascope/schemascope/pipeline"
)

//go:embed report.html
var htmlPage string

// HTML writes one page that loads nothing from outside.
func HTML(w io.Writer, report *pipeline.Report) error {
	page, err := template.New("report").Funcs(template.FuncMap{
		"percent": func(share float64) string { return strconv.FormatFloat(100*share, 'f', 1, 64) },
		"first":   func(n int, bars []bar) []bar { return bars[:min(n, len(bars))] },
	}).Parse(htmlPage)
	if err != nil {
		return err
	}
	return page.Execute(w, newView(report))
}
