package schema

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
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
)

// Formats lists the formats that can be read.
func Formats() []Format {
	return []Format{FormatJSON, FormatYAML, FormatXML, FormatTXT}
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

// DetectFormat returns the format of a schema file: by its extension where that is
// a known one, and otherwise by its content.
func DetectFormat(path string, content []byte) (Format, error) {
	if format, ok := FormatOfPath(path); ok {
		return format, nil
	}
	text := bytes.TrimSpace(decodeText(content))
	switch {
	case len(text) == 0:
		return "", errorf("%s: empty schema file", path)
	case text[0] == '<':
		return FormatXML, nil
	case text[0] == '{' || text[0] == '[':
		return FormatJSON, nil
	case entitiesKey.Match(text) && !txtEntityFirst.Match(text):
		return FormatYAML, nil
	default:
		return FormatTXT, nil
	}
}

// Looking for the key, rather than parsing, lets broken YAML be reported as YAML.
var (
	entitiesKey    = regexp.MustCompile(`(?m)^\s*["']?entities["']?\s*:`)
	txtEntityFirst = regexp.MustCompile(`\A(\s*#.*\n)*\s*(?i:entity)[ \t]`)
)
