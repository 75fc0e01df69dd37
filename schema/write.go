package schema

import (
	"bytes"
	"strconv"
)

// Marshal writes the schema down. Every error is an *Error.
func (s *Schema) Marshal(format Format) ([]byte, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	var err error
	switch format {
	case FormatJSON:
		err = writeJSON(&out, encodeNative(s))
	case FormatYAML:
		err = writeYAML(&out, encodeNative(s))
	case FormatXML:
		err = writeXML(&out, "schema", encodeNative(s), 0)
	case FormatTXT:
		writeTXT(&out, s)
	case FormatJSONSchema:
		err = writeJSON(&out, encodeJSONSchema(s))
	case FormatFrictionless:
		err = writeJSON(&out, encodeFrictionless(s))
	case FormatScope:
		err = writeJSON(&out, encodeScope(s))
	default:
		return nil, errorf("schemas are not written as %s", quote(string(format)))
	}
	if err != nil {
		return nil, errorf("cannot write the schema as %s: %w", format, err)
	}
	return out.Bytes(), nil
}

func newMap() *node { return &node{kind: mapNode} }

func newList() *node { return &node{kind: listNode} }

func newText(text string) *node { return &node{kind: textNode, text: text} }

func newBool(value bool) *node { return &node{kind: literalNode, text: strconv.FormatBool(value)} }

func newTexts(texts ...string) *node {
	list := newList()
	for _, text := range texts {
		list.add(newText(text))
	}
	return list
}

func (n *node) add(item *node) { n.items = append(n.items, item) }

// setText, setTexts and setTrue leave out what is empty or false.
func (n *node) setText(key, text string) *node {
	if text != "" {
		n.set(key, newText(text))
	}
	return n
}

func (n *node) setTexts(key string, texts []string) *node {
	if len(texts) > 0 {
		n.set(key, newTexts(texts...))
	}
	return n
}

func (n *node) setTrue(key string, value bool) *node {
	if value {
		n.set(key, newBool(true))
	}
	return n
}
