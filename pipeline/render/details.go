package render

import (
	"encoding/json"

	"github.com/schemascope/schemascope/kernels/details"
	"github.com/schemascope/schemascope/pipeline"
	"github.com/schemascope/schemascope/schema"
)

// detailsDocument has the same keys for every type. Those that do not apply are null.
type detailsDocument struct {
	Type           schema.Type      `json:"type" yaml:"type"`
	Format         *scalar          `json:"format" yaml:"format"`
	Min            *valueDocument   `json:"min" yaml:"min"`
	Max            *valueDocument   `json:"max" yaml:"max"`
	Mean           *float           `json:"mean" yaml:"mean"`
	Precision      *int             `json:"precision" yaml:"precision"`
	Scale          *int             `json:"scale" yaml:"scale"`
	MinLength      *int             `json:"min_length" yaml:"min_length"`
	MaxLength      *int             `json:"max_length" yaml:"max_length"`
	Top            []countDocument  `json:"top_values" yaml:"top_values"`
	TopApproximate bool             `json:"top_values_approximate,omitempty" yaml:"top_values_approximate,omitempty"`
	Histogram      []binDocument    `json:"histogram" yaml:"histogram"`
	Misfits        []misfitDocument `json:"misfits" yaml:"misfits"`
}

type countDocument struct {
	Value scalar `json:"value" yaml:"value"`
	Rows  int64  `json:"count" yaml:"count"`
}

type binDocument struct {
	From  valueDocument `json:"from" yaml:"from"`
	To    valueDocument `json:"to" yaml:"to"`
	Count int64         `json:"count" yaml:"count"`
}

type misfitDocument struct {
	Value scalar `json:"value" yaml:"value"`
	Line  int64  `json:"line,omitempty" yaml:"line,omitempty"`
	Row   int64  `json:"row,omitempty" yaml:"row,omitempty"`
	File  scalar `json:"file,omitempty" yaml:"file,omitempty"`
}

func newDetailsDocument(detail *pipeline.Details) *detailsDocument {
	if detail == nil {
		detail = &pipeline.Details{Type: schema.Null}
	}
	document := &detailsDocument{
		Type:           detail.Type,
		Format:         nullUnless(detail.Format != "", detail.Format),
		Min:            (*valueDocument)(detail.Min),
		Max:            (*valueDocument)(detail.Max),
		Mean:           (*float)(detail.Mean),
		Top:            convert(detail.Top, func(top details.Count) countDocument { return countDocument{scalar(top.Value), top.Rows} }),
		TopApproximate: detail.TopApproximate,
		Histogram: convert(detail.Histogram, func(bin details.Bin) binDocument {
			return binDocument{valueDocument(bin.From), valueDocument(bin.To), bin.Rows}
		}),
		Misfits: convert(detail.Misfits, func(misfit pipeline.Misfit) misfitDocument {
			return misfitDocument{scalar(misfit.Value), misfit.At.Line, misfit.At.Row, scalar(misfit.At.File)}
		}),
	}
	if detail.Digits != nil {
		document.Precision, document.Scale = &detail.Digits.Precision, &detail.Digits.Scale
	}
	if detail.Lengths != nil {
		document.MinLength, document.MaxLength = &detail.Lengths.Min, &detail.Lengths.Max
	}
	return document
}

// valueDocument writes a number with all of its digits.
type valueDocument details.Value

func (v valueDocument) MarshalJSON() ([]byte, error) {
	if v.Number {
		return []byte(v.Text), nil
	}
	return json.Marshal(v.Text)
}

func (v valueDocument) MarshalYAML() (any, error) {
	if v.Number {
		return yamlNumber(v.Text), nil
	}
	return scalar(v.Text).MarshalYAML()
}
