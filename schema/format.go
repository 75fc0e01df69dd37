package schema

import (
	"fmt"
	"path/filepath"
	"strings"
)

// Format is a way to write a schema down. The zero value asks for detection.
type Format string

// The formats.
const (
	FormatJSON Format = "json"
	FormatYAML Format = "yaml"
	FormatXML  Format = "xml"
	FormatTXT  Format = "txt"

	FormatJSONSchema   Format = "jsonschema"
	FormatFrictionless Format = "frictionless"
	FormatScope        Format = "scope"
	FormatArrow        Format = "arrow"
	FormatUndatum      Format = "undatum"
)

// Formats lists the formats that can be read.
func Formats() []Format {
	return append(WritableFormats(), FormatArrow, FormatUndatum)
}

// WritableFormats lists the formats that Marshal writes.
func WritableFormats() []Format {
	return []Format{FormatJSON, FormatYAML, FormatXML, FormatTXT, FormatJSONSchema, FormatFrictionless, FormatScope}
}

// ParseFormat returns the format with this name, in any letter case.
func ParseFormat(name string) (Format, error) {
	for _, format := range Formats() {
		if strings.EqualFold(name, string(format)) {
			return format, nil
		}
	}
	return "", errorf("unknown schema format %s: use one of %s", quote(name), strings.Trim(fmt.Sprint(Formats()), "[]"))
}

var formatByExtension = map[string]Format{
	".json": FormatJSON, ".yaml": FormatYAML, ".yml": FormatYAML, ".xml": FormatXML,
	".txt": FormatTXT, ".dsl": FormatTXT, ".schema": FormatTXT,
}

// FormatOfPath returns the format that a file's extension stands for, if any.
func FormatOfPath(path string) (Format, bool) {
	format, ok := formatByExtension[strings.ToLower(filepath.Ext(path))]
	return format, ok
}
