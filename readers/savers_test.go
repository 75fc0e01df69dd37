package readers_test

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
	"golang.org/x/text/encoding/unicode"
	_ "modernc.org/sqlite"

	"github.com/schemascope/schemascope/readers/internal/fixture"
	_ "github.com/schemascope/schemascope/readers/records"
	"github.com/schemascope/schemascope/schema"
)

// saver returns the bytes of a file that holds a table.
type saver func(*testing.T, table) string

var savers = map[string]saver{
	"commas.csv":     csvStyle{separator: ",", lineEnd: "\n"}.save,
	"semicolons.csv": csvStyle{above: "\ufeffsep=;\r\n", separator: ";", lineEnd: "\r\n"}.save,
	"tabs.tsv":       csvStyle{separator: "\t", lineEnd: "\r"}.save,
	"bars.csv":       csvStyle{separator: "|", lineEnd: "|\n"}.save,
	"padded.csv":     csvStyle{separator: ", ", lineEnd: "\n", quoteAll: true}.save,
	"notes.csv":      csvStyle{above: "Exported: today\nSource: scales\n\n", separator: ",", lineEnd: "\r\n", below: "\r\n\r\n"}.save,
	"packed.csv.gz":  then(csvStyle{separator: ",", lineEnd: "\n"}.save, gzipped),
	"packed.csv.zst": then(csvStyle{separator: ";", lineEnd: "\n", quoteAll: true}.save, zstded),
	"utf16.csv":      then(csvStyle{separator: "\t", lineEnd: "\r\n"}.save, asUTF16),
	"lines.jsonl":    func(_ *testing.T, saved table) string { return strings.Join(objects(saved), "\n") },
	"array.json":     func(_ *testing.T, saved table) string { return "[" + strings.Join(objects(saved), ",\n ") + "]" },
	"t.parquet":      saveParquet,
	"t.arrow":        saveArrow,
	"t.xlsx":         saveWorkbook,
	"t.sqlite":       saveSQLite,
}

func then(save saver, convert func(string) string) saver {
	return func(t *testing.T, saved table) string { return convert(save(t, saved)) }
}

func asUTF16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

type csvStyle struct {
	above, separator, lineEnd, below string
	quoteAll                         bool
}

func (s csvStyle) save(_ *testing.T, saved table) string {
	lines := []string{saved.line(0, s.separator, func(c column, _ string) string { return c.name })}
	for row := range saved.rows() {
		lines = append(lines, saved.line(row, s.separator, func(_ column, value string) string {
			if s.quoteAll || strings.ContainsAny(value, s.separator+"\"\n") {
				return `"` + strings.ReplaceAll(value, `"`, `""`) + `"`
			}
			return value
		}))
	}
	return s.above + strings.Join(lines, s.lineEnd) + s.lineEnd + s.below
}

func objects(saved table) (lines []string) {
	for row := range saved.rows() {
		lines = append(lines, "{"+saved.line(row, ", ", func(c column, value string) string {
			if value == "" {
				value = "null"
			} else if c.kind == schema.String || c.kind == schema.Date || c.kind == schema.Datetime {
				quoted, _ := json.Marshal(value)
				value = string(quoted)
			}
			return fmt.Sprintf("%q: %s", c.name, value)
		})+"}")
	}
	return lines
}

func record(t *testing.T, saved table) arrow.RecordBatch {
	types := map[schema.Type]arrow.DataType{
		schema.Integer: arrow.PrimitiveTypes.Int64, schema.Float: arrow.PrimitiveTypes.Float64, schema.Boolean: arrow.FixedWidthTypes.Boolean,
		schema.Date: arrow.FixedWidthTypes.Date32, schema.Datetime: &arrow.TimestampType{Unit: arrow.Millisecond}, schema.String: arrow.BinaryTypes.String,
	}
	var fields []arrow.Field
	for _, c := range saved {
		fields = append(fields, arrow.Field{Name: c.name, Type: types[c.kind], Nullable: true})
	}
	builder := array.NewRecordBuilder(memory.DefaultAllocator, arrow.NewSchema(fields, nil))
	for i, c := range saved {
		for _, value := range c.values {
			if value == "" {
				builder.Field(i).AppendNull()
			} else {
				must(t, builder.Field(i).AppendValueFromString(value))
			}
		}
	}
	return builder.NewRecordBatch()
}

func saveParquet(t *testing.T, saved table) string {
	var file strings.Builder
	rows := record(t, saved)
	writer, err := pqarrow.NewFileWriter(rows.Schema(), &file, parquet.NewWriterProperties(parquet.WithMaxRowGroupLength(1500)), pqarrow.DefaultWriterProps())
	must(t, err)
	must(t, writer.Write(rows), writer.Close())
	return file.String()
}

func saveArrow(t *testing.T, saved table) string {
	var file strings.Builder
	rows := record(t, saved)
	writer, err := ipc.NewFileWriter(&file, ipc.WithSchema(rows.Schema()))
	must(t, err)
	must(t, writer.Write(rows), writer.Close())
	return file.String()
}

func saveWorkbook(t *testing.T, saved table) string {
	var rows, shared strings.Builder
	rows.WriteString(fixture.Rows(saved.line(0, "|", func(c column, _ string) string { return c.name })))
	count := 0
	for row := range saved.rows() {
		fmt.Fprintf(&rows, "<row>%s</row>", saved.line(row, "", func(c column, value string) string {
			switch {
			case value == "":
				return "<c/>"
			case c.kind == schema.String:
				fmt.Fprintf(&shared, "<si><t>%s</t></si>", html.EscapeString(value))
				count++
				return fmt.Sprintf(`<c t="s"><v>%d</v></c>`, count-1)
			case c.kind == schema.Boolean:
				return `<c t="b"><v>` + value + "</v></c>"
			case c.kind == schema.Date || c.kind == schema.Datetime:
				moment, err := time.Parse(time.DateTime[:len(value)], value)
				must(t, err)
				return fmt.Sprintf(`<c s="%d"><v>%v</v></c>`, 1+c.kind-schema.Date, 25569+float64(moment.Unix())/86400)
			default:
				return "<c><v>" + value + "</v></c>"
			}
		}))
	}
	return fixture.Workbook{Sheets: []fixture.Sheet{{Name: "Sheet1", Rows: rows.String()}}, Strings: shared.String(), Formats: []string{"14", "22"}}.String()
}

func saveSQLite(t *testing.T, saved table) string {
	path := filepath.Join(t.TempDir(), "t.sqlite")
	database, err := sql.Open("sqlite", path)
	must(t, err)
	var rows []string
	for row := range saved.rows() {
		rows = append(rows, saved.line(row, ",", func(_ column, value string) string { return "nullif('" + value + "', '')" }))
	}
	columns := saved.line(0, ",", func(c column, _ string) string { return fmt.Sprintf("%q %s", c.name, c.kind) })
	_, err = database.Exec(fmt.Sprintf("PRAGMA synchronous = OFF; CREATE TABLE t (%s); INSERT INTO t VALUES (%s)", columns, strings.Join(rows, "),(")))
	must(t, err, database.Close())
	file, err := os.ReadFile(path)
	must(t, err)
	return string(file)
}
