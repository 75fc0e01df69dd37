package render

import (
	"cmp"
	"encoding/xml"
	"io"
	"slices"
	"strings"

	"github.com/schemascope/schemascope/pipeline"
)

type junitTotals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitTotals
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitTotals
	Cases []junitCase `xml:"testcase"`
	Notes string      `xml:"system-out,omitempty"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int64         `xml:"line,attr,omitempty"`
	Failure *junitFailure `xml:"failure"`
}

type junitFailure struct {
	Kinds   string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes JUnit XML: a suite for each table, with a case for the table and
// one for each column. Consumers drop a repeated name and follow a name from run
// to run, so a column's findings share its one case.
func JUnit(w io.Writer, report *pipeline.Report) error {
	suites := junitSuites{junitTotals: junitTotals{Name: "schemascope"}, Suites: convert(report.Entities, newJUnitSuite)}
	for _, suite := range suites.Suites {
		suites.Tests += suite.Tests
		suites.Failures += suite.Failures
	}
	text, err := xml.MarshalIndent(suites, "", "  ")
	if err != nil {
		return err
	}
	_, err = w.Write(slices.Concat([]byte(xml.Header), text, []byte("\n")))
	return err
}

func newJUnitSuite(entity pipeline.EntityReport) junitSuite {
	suite := junitSuite{Notes: strings.Join(convert(entity.Notes, Line), "\n")}
	suite.Name = Line(entity.Name)
	remaining := findingsByField(entity)
	addCase := func(field string) {
		test := junitCase{Class: suite.Name, Name: Line(cmp.Or(field, "(table)")), File: Line(entity.Path)}
		if findings := remaining[field]; len(findings) > 0 {
			lines := convert(findings, func(finding pipeline.Finding) string { return findingLine(entity, finding) })
			test.File, test.Line = Line(cmp.Or(findings[0].First.File, entity.Path)), findings[0].First.Line
			test.Failure = &junitFailure{Kinds: kindsOf(findings), Message: lines[0], Text: strings.Join(lines, "\n")}
			suite.Failures++
			delete(remaining, field)
		}
		suite.Cases = append(suite.Cases, test)
	}
	addCase("")
	for _, field := range entity.Fields {
		addCase(field.Name)
	}
	// What is left is about added columns and composite keys.
	for _, finding := range entity.Findings {
		if len(remaining[finding.Field]) > 0 {
			addCase(finding.Field)
		}
	}
	if !entity.Present {
		suite.Cases = slices.DeleteFunc(suite.Cases, func(test junitCase) bool { return test.Failure == nil })
	}
	suite.Tests = len(suite.Cases)
	return suite
}
