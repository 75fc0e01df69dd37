package schema

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Looking for the key, rather than parsing, lets broken YAML be reported as YAML.
var (
	yamlStart    = regexp.MustCompile(`(?m)^\s*["']?entities["']?\s*:|^(fields|resources|properties):`)
	yamlKeyFirst = regexp.MustCompile(`\A(\s*(#|---|%).*\n)*\s*[\w$"'-]+:\s`)
	xmlStart     = regexp.MustCompile(`(?s)\A\s*(<[?!].*?>\s*)*<schema\b`)
	txtStart     = regexp.MustCompile(`\A(\s*#.*\n)*\s*(?i:entity)[ \t].*\n(\s*#.*\n)*\s*.*:`)
)

// DetectFormat returns the format of a schema file: by its extension where that is
// a known one, and otherwise by its content. An Arrow schema is always known by its
// first bytes. FormatJSON and FormatYAML stand for any dialect in that syntax.
func DetectFormat(path string, content []byte) (Format, error) {
	if bytes.HasPrefix(content, []byte(arrowMarker)) {
		return FormatArrow, nil
	}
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
	case yamlStart.Match(text) && !txtStart.Match(text):
		return FormatYAML, nil
	default:
		return FormatTXT, nil
	}
}

// dialectOf tells whose document a JSON or YAML tree is.
func dialectOf(root *node) Format {
	id := root.get("schema")
	switch {
	case root.get("entities") != nil:
		return FormatJSON
	case id.is(textNode) && id.text == undatumID:
		return FormatUndatum
	case root.get("connectionName") != nil:
		return FormatScope
	case root.get("resources") != nil || root.get("fields") != nil || id.get("fields") != nil:
		return FormatFrictionless
	case root.get("properties") != nil || root.get("$schema") != nil || root.get("$ref") != nil ||
		root.get("allOf") != nil || root.get("items").is(mapNode):
		return FormatJSONSchema
	default:
		return FormatJSON
	}
}

// SniffBytes is how much of a file's start tells a schema from data.
const SniffBytes = 16 << 10

// IsFile reports whether path names a schema, where it might as well name data. A file
// that cannot be read is judged by its extension.
func IsFile(path string) bool {
	format, known := FormatOfPath(path)
	extension := strings.ToLower(filepath.Ext(path))
	info, err := os.Stat(path)
	if known && format != FormatJSON && extension != ".txt" {
		return !strings.Contains(path, "://") && (err != nil || !info.IsDir())
	}
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	in := bufio.NewReaderSize(file, SniffBytes)
	head, _ := in.Peek(SniffBytes)
	switch size := arrowMessageBytes(head); {
	case size > 0:
		return size == info.Size()
	case format == FormatJSON:
		return isSchemaObject(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	default:
		return (extension == "" || extension == ".txt") && IsStart(head)
	}
}

// IsStart is IsFile for the first SniffBytes of a stream or a file whose name says nothing.
func IsStart(head []byte) bool {
	if size := arrowMessageBytes(head); size > 0 {
		return size == int64(len(head))
	}
	text := decodeText(head)
	return txtStart.Match(text) || yamlStart.Match(text) && yamlKeyFirst.Match(text) || xmlStart.Match(text) || isSchemaObject(bytes.NewReader(text))
}

var schemaKeys = []string{"entities", "fields", "properties", "resources", "connectionName"}

// isSchemaObject reports whether JSON is one object with one of schemaKeys. One that
// breaks off after such a key counts, so that its fault is reported as a schema's.
func isSchemaObject(text io.Reader) bool {
	in := jsontext.NewDecoder(text, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if first, err := in.ReadToken(); err != nil || first.Kind() != '{' {
		return false
	}
	found := false
	for in.StackDepth() > 0 {
		token, err := in.ReadToken()
		if err != nil {
			return found
		}
		if token.Kind() == '"' {
			found = found || slices.Contains(schemaKeys, token.String())
			if in.SkipValue() != nil {
				return found
			}
		}
	}
	next, err := in.ReadToken()
	return found && (errors.Is(err, io.EOF) || next.Kind() != '{')
}
