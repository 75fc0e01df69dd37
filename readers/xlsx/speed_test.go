package xlsx_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/readers/internal/fixture"
)

func BenchmarkSheet(b *testing.B) {
	var rows strings.Builder
	rows.WriteString(fixture.Rows("id|town|kg|day|note"))
	for i := 2; i < 100_000; i++ {
		fmt.Fprintf(&rows, `<row r="%[1]d" spans="1:5"><c r="A%[1]d"><v>%[1]d</v></c><c r="B%[1]d" t="s"><v>%[2]d</v></c>`+
			`<c r="C%[1]d"><v>%[3]g</v></c><c r="D%[1]d" s="1"><v>%[4]d</v></c><c r="E%[1]d" t="inlineStr"><is><t>note %[1]d</t></is></c></row>`,
			i, i%2, float64(i)/7, 40_000+i%999)
	}
	workbook := book(rows.String())
	workbook.Strings, workbook.Formats = "<si><t>Oslo</t></si><si><t>Lima</t></si>", []string{"14"}
	fixture.Write(b, map[string]string{"t.xlsx": workbook.String()})
	source, err := readers.Open(b.Context(), "t.xlsx", readers.Options{})
	if err != nil {
		b.Fatal(err)
	}
	defer source.Close()
	request := readers.Request{Need: func(batch.Column) readers.Need { return readers.Rows }, Workers: 1}
	b.SetBytes(int64(rows.Len()))
	for b.Loop() {
		scan, err := source.(readers.Lone).Only().Scan(b.Context(), request)
		if err != nil {
			b.Fatal(err)
		}
		if err := errors.Join(scan.Read(b.Context(), func(*batch.Batch) error { return nil }), scan.Close()); err != nil {
			b.Fatal(err)
		}
	}
}
