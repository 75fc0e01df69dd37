// Package render writes a profile's report, in one format a file. Each function
// keeps names and values as text: none becomes markup, a terminal escape or a
// workflow command.
package render

import (
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/schemascope/schemascope/pipeline"
	"github.com/schemascope/schemascope/schema"
)

// document is the standard report, which JSON and YAML both write.
type document struct {
	Entities []entityDocument `json:"entities" yaml:"entities"`
}

type entityDocument struct {
	Name     scalar             `json:"name"               yaml:"name"`
	Source   scalar             `json:"source"             yaml:"source"`
	Present  bool               `json:"present"            yaml:"present"`
	RowCount int64              `json:"row_count"          yaml:"row_count"`
	Fields   []fieldDocument    `json:"fields"             yaml:"fields"`
	Findings *[]findingDocument `json:"findings,omitempty" yaml:"findings,omitempty"`
}

type fieldDocument struct {
	Name                scalar           `json:"name"                           yaml:"name"`
	DeclaredType        schema.Type      `json:"declared_type"                  yaml:"declared_type"`
	Column              *scalar          `json:"column"                         yaml:"column"`
	Present             bool             `json:"present"                        yaml:"present"`
	RowCount            int64            `json:"row_count"                      yaml:"row_count"`
	NullCount           int64            `json:"null_count"                     yaml:"null_count"`
	NullFraction        float            `json:"null_fraction"                  yaml:"null_fraction"`
	DistinctCount       int64            `json:"distinct_count"                 yaml:"distinct_count"`
	DistinctApproximate bool             `json:"distinct_approximate,omitempty" yaml:"distinct_approximate,omitempty"`
	InferredType        schema.Type      `json:"inferred_type"                  yaml:"inferred_type"`
	TypeOK              bool             `json:"type_ok"                        yaml:"type_ok"`
	Details             *detailsDocument `json:"details,omitempty" yaml:"details,omitempty"`
}

type findingDocument struct {
	Kind      pipeline.Kind `json:"kind"                 yaml:"kind"`
	Field     *scalar       `json:"field"                yaml:"field"`
	Count     int64         `json:"count"                yaml:"count"`
	FirstLine int64         `json:"first_line,omitempty" yaml:"first_line,omitempty"`
	FirstRow  int64         `json:"first_row,omitempty"  yaml:"first_row,omitempty"`
	File      scalar        `json:"file,omitempty"       yaml:"file,omitempty"`
	Message   string        `json:"message"              yaml:"message"`
}

func newDocument(report *pipeline.Report) document {
	return document{Entities: convert(report.Entities, func(entity pipeline.EntityReport) entityDocument {
		result := entityDocument{
			Name:     scalar(entity.Name),
			Source:   scalar(entity.Source),
			Present:  entity.Present,
			RowCount: entity.RowCount,
			Fields:   convert(entity.Fields, newFieldDocument),
		}
		if report.Detailed {
			result.Findings = new(convert(entity.Findings, newFindingDocument))
			for i, field := range entity.Fields {
				result.Fields[i].Details = newDetailsDocument(field.Details)
			}
		}
		return result
	})}
}

func newFieldDocument(field pipeline.FieldReport) fieldDocument {
	// Rounding in decimal gives the digits that Python's round does.
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(nullFraction(field), 'f', 6, 64), 64)
	return fieldDocument{
		Name:                scalar(field.Name),
		DeclaredType:        field.DeclaredType,
		Column:              nullUnless(field.Present, field.Column),
		Present:             field.Present,
		RowCount:            field.RowCount,
		NullCount:           field.NullCount,
		NullFraction:        float(rounded),
		DistinctCount:       field.DistinctCount,
		DistinctApproximate: field.DistinctApproximate,
		InferredType:        field.InferredType,
		TypeOK:              field.TypeOK,
	}
}

func newFindingDocument(finding pipeline.Finding) findingDocument {
	return findingDocument{
		Kind:      finding.Kind,
		Field:     nullUnless(finding.Field != "", finding.Field),
		Count:     finding.Count,
		FirstLine: finding.First.Line,
		FirstRow:  finding.First.Row,
		File:      scalar(finding.First.File),
		Message:   finding.Message,
	}
}

func nullFraction(field pipeline.FieldReport) float64 {
	if field.RowCount == 0 {
		return 0
	}
	return float64(field.NullCount) / float64(field.RowCount)
}

func nullUnless(present bool, text string) *scalar {
	if !present {
		return nil
	}
	return new(scalar(text))
}

// convert never returns nil, so that an empty list is written as one.
func convert[From, To any](items []From, to func(From) To) []To {
	result := make([]To, len(items))
	for i, item := range items {
		result[i] = to(item)
	}
	return result
}

// scalar is a user's text. YAML 1.1 gives a bare = a type of its own, which the encoder does not know.
type scalar string

func (s scalar) MarshalYAML() (any, error) {
	if s == "=" {
		return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: string(s)}, nil
	}
	return string(s), nil
}

// float is written as Python writes one: never as an integer, and with an
// exponent below 1e-4 and from 1e16.
type float float64

func (f float) String() string {
	if size := max(f, -f); size != 0 && (size < 1e-4 || size >= 1e16) {
		return strconv.FormatFloat(float64(f), 'e', -1, 64)
	}
	text := strconv.FormatFloat(float64(f), 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}

func (f float) MarshalJSON() ([]byte, error) { return []byte(f.String()), nil }

func (f float) MarshalYAML() (any, error) { return yamlNumber(f.String()), nil }

// yamlNumber gives an exponent the point without which YAML 1.1 reads a string.
func yamlNumber(text string) *yaml.Node {
	if !strings.Contains(text, ".") {
		text = strings.Replace(text, "e", ".0e", 1)
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: text}
}
