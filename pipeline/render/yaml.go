package render

import (
	"io"

	"go.yaml.in/yaml/v3"

	"github.com/schemascope/schemascope/pipeline"
)

// YAML writes the same document as JSON.
func YAML(w io.Writer, report *pipeline.Report) error {
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	if err := encoder.Encode(newDocument(report)); err != nil {
		return err
	}
	return encoder.Close()
}
