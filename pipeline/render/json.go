package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode"
	"unicode/utf16"

	"github.com/schemascope/schemascope/pipeline"
)

// JSON writes the standard report.
func JSON(w io.Writer, report *pipeline.Report) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(newDocument(report)); err != nil {
		return err
	}
	_, err := w.Write(asciiOnly(text.String()))
	return err
}

// asciiOnly escapes the characters that Python's json module does and Go's does not.
func asciiOnly(document string) []byte {
	result := make([]byte, 0, len(document))
	for _, r := range document {
		if r < unicode.MaxASCII {
			result = append(result, byte(r))
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			result = fmt.Appendf(result, `\u%04x`, unit)
		}
	}
	return result
}
