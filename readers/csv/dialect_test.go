package csv

import (
	"fmt"
	"strings"
	"testing"

	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/readers/internal/input"
)

type sniffCase struct {
	name, text string
	// want is the separator, "_" if it is padded, the first line of data and the columns.
	want      string
	declared  string
	extension string
	options   readers.Options
}

func (c sniffCase) sniff(t *testing.T) (found dialect, rest string, err error) {
	t.Helper()
	file := readers.File{Path: "t.csv", Stem: "t", Extension: c.extension, Stream: strings.NewReader(c.text)}
	text, err := input.Open(file, "")
	if err != nil {
		t.Fatal(err)
	}
	if found, err = sniff(text, file, c.options, readers.Request{Declared: strings.FieldsFunc(c.declared, func(r rune) bool { return r == '/' })}); err != nil {
		return found, "", err
	}
	left, _, err := text.Peek(len(c.text))
	return found, string(left), err
}

func checkSniffs(t *testing.T, cases []sniffCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			found, rest, err := c.sniff(t)
			if err != nil {
				t.Fatal(err)
			}
			var names []string
			for _, column := range found.columns {
				names = append(names, column.Name)
			}
			separator := string(found.separator)
			if found.padded {
				separator += "_"
			}
			if got := fmt.Sprintf("%s %d %s", separator, found.firstLine, strings.Join(names, "/")); got != c.want {
				t.Errorf("got %.200q, want %.200q from %.200q", got, c.want, c.text)
			}
			used := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimSuffix(c.text, rest))
			if lines := int64(strings.Count(used, "\n")); rest != "" && (lines+1 != found.firstLine || used != "" && !strings.HasSuffix(used, "\n")) {
				t.Errorf("used up %.200q, which does not lead to line %d", used, found.firstLine)
			}
		})
	}
}

func TestSeparator(t *testing.T) {
	checkSniffs(t, []sniffCase{
		{name: "empty file", want: ", 1 "},
		{name: "only blank lines", text: "\n \r\n", want: ", 1 "},
		{name: "header without a line end", text: "a;b", want: "; 1 a/b"},
		{name: "tabs", text: "a\tb\r1\t2\r", want: "\t 2 a/b"},
		{name: "bars", text: "a|b\r\n1|2\r\n", want: "| 2 a/b"},
		{name: "sep line", text: "sep=;\na,x;b,y\n", want: "; 3 a,x/b,y"},
		{name: "quoted sep line", text: "\"sep=|\"\r\na|b\r\n", want: "| 3 a/b"},
		{name: "decimal commas", text: "town;kg\nOslo;2,5\nLima;3,25\n", want: "; 2 town/kg"},
		{name: "decimal commas under a name with a comma", text: "town;price, EUR\nOslo;2,5\nLima;3,25\n", want: "; 2 town/price, EUR"},
		{name: "quoted names hold semicolons", text: "\"a;b;c\",\"d;e\"\n\"1;2;3\",\"4;5\"\n", want: ", 2 a;b;c/d;e"},
		{name: "quoted names hold commas", text: "\"a,b,c\";d\n1,5;2\n", want: "; 2 a,b,c/d"},
		{name: "lists in cells", text: "id,tags\nx,a;b;c\ny,1;2;3\nz,4;5;6\n", want: ", 2 id/tags"},
		{name: "a bar in one name", text: "id,name,a|b\n1,x,p|q\n", want: ", 2 id/name/a|b"},
		{name: "every row too long", text: "a;b\n1;2,5;3\n4;5,5;6\n", want: "; 2 a/b"},
		{name: "one column with a bar in its name", text: "a|b\nx\ny\n", want: ", 2 a|b"},
		{name: "one column of lists", text: "tags\na;b\nc;d\n", want: ", 2 tags"},
		{name: "one column of decimal commas", text: "kg\n2,5\n3\n1.234,75\n", want: "\x1f 2 kg"},
		{name: "one column of sentences", text: "Full name\nSmith, Jo\nDoe, Al\nCher;x\n", want: "\x1f 2 Full name"},
		{name: "one column that grows", text: "id\n1\n2\n3,77\n4,77\n", want: ", 2 id"},
		{name: "a declared name holds the separator", text: "a;b\nx;y\n", declared: "a;b", want: ", 2 a;b"},
		{name: "one column of a tsv", text: "name\nSmith,Jo\n", extension: ".tsv", want: "\t 2 name"},
		{name: "commas in a tsv", text: "a,b,c\td\n1,2,3\t4\n", extension: ".tsv", want: "\t 2 a,b,c/d"},
		{name: "a csv named tsv", text: "a,b\n1,2\n", extension: ".tsv", want: ", 2 a/b"},
		{name: "padded", text: "a, \"b,c\", d\n1, \"x, y\",\n", want: ",_ 2 a/b,c/d"},
		{name: "only the header is padded", text: "a, b\n1,2\n", want: ", 2 a/b"},
		{name: "only the rows are padded", text: "a,b\n1, 2\n", want: ", 2 a/b"},
		{name: "given", text: "a;b:c\n", options: readers.Options{Delimiter: ':'}, want: ": 2 a;b/c"},
		{name: "strict", text: "sep=;\na;b\n", options: readers.Options{Strict: true}, want: ", 2 sep=;"},
		{name: "strict keeps spaces", text: "a, b\n1, 2\n", options: readers.Options{Strict: true}, want: ", 2 a/ b"},
	})
}

func TestTitles(t *testing.T) {
	const table, words = "id,town,kg\n1,Oslo,2.5\n2,Lima,\n", "name,town,land\nJo,Oslo,NO\nAl,Lima,PE\n"
	checkSniffs(t, []sniffCase{
		{name: "padded title", text: "Weights,,\n,,\n" + table, want: ", 4 id/town/kg"},
		{name: "bare title", text: "Weights\n" + table, want: ", 3 id/town/kg"},
		{name: "title with commas", text: "Weights, by town, in May\n\n" + table, want: ", 4 id/town/kg"},
		{name: "title with a comma over semicolons", text: "Weights, May\nOslo, NO\nid;kg\n" + strings.Repeat("1;2,5\n", 99), want: "; 4 id/kg"},
		{name: "title over words", text: "Our people\n" + words, want: ", 3 name/town/land"},
		{name: "padded word over words", text: "People,,\n" + words, want: ", 3 name/town/land"},
		{name: "title over no rows", text: "Our people\n\nname,town\n", want: ", 4 name/town"},
		{name: "title of two lines", text: "\"Weights\nin May\"\n" + table, want: ", 4 id/town/kg"},
		{name: "blank lines", text: "\n\r\n" + table, want: ", 4 id/town/kg"},
		{name: "notes", text: "Exported: 2024-05-01\nRows: 3\n\n" + table, want: ", 5 id/town/kg"},
		{name: "notes over one column", text: "Exported: today\n\ncode\naa\n", want: ", 4 code"},
		{name: "comments", text: "# from a, b, c\n#\n# rows: 2\n" + words, want: ", 5 name/town/land"},
		{name: "comments over one column", text: "# Source: Oslo\ncode\naa\n", want: ", 3 code"},
		{name: "many comments", text: strings.Repeat("# a long note on how this was measured\n", 2000) + table, want: ", 2002 id/town/kg"},
		{name: "commented header", text: "# note\n#id,kg\n1,2\n", want: ", 3 #id/kg"},
		{
			name: "bank statement", want: "; 6 Date/Text/Amount/Balance",
			text: "Account;Current\nNumber;12345\nPeriod;01.01.2024;31.01.2024\n\nDate;Text;Amount;Balance\n02.01.2024;Rent;-500,00;1.200,00\n",
		},
		{name: "labelled pairs", text: "Account:,Current\nOwner:,Jo\ndate,sum\n2024-01-02,5\n", want: ", 4 date/sum"},
		{
			name: "years as names", want: ", 6 Country/Code/2019/2020/column_5",
			text: "\"Source\",\"Indicators\",\n\n\"Updated\",\"2024-05-01\",\n\n\"Country\",\"Code\",\"2019\",\"2020\",\n\"Peru\",\"PE\",\"1.5\",\"2.5\",\n",
		},
		{name: "group names", text: "Who,,Weight\n" + table, want: ", 3 id/town/kg"},
		{name: "title, then group names", text: "Weights in May,,,\nWho,,Weight,\nid,town,net,gross\n1,Oslo,2,3\n", want: ", 4 id/town/net/gross"},
		{name: "title over one column of numbers", text: "Weights by town\n\nkg\n1\n2\n", want: ", 4 kg"},
		{name: "note right above one column", text: "Exported: today\nkg\n1\n2\n", want: ", 3 kg"},
		{name: "notes with commas", text: "Exported: May 1, 2024\nSource: scales, Oslo\nname,town\nJo,Oslo\n", want: ", 4 name/town"},
		{name: "title over numbered names", text: "Our matrix\n\nname,1,2\na,4,5\nb,7,8\n", want: ", 4 name/1/2"},
		{name: "title over long rows", text: "Weights by town\n\nid,kg\n1,2,x\n3,4,y\n", want: ", 4 id/kg"},
		{name: "scattered notes", text: "Many words,,,\nat,the,,top\nor,,,merged\nid,town,net,gross\n1,Oslo,2,3\n2,Lima,4,5\n3,Rome,6,7\n", want: ", 5 id/town/net/gross"},
		{name: "title over an unnamed index", text: "Our people\n\n,town,land\nJo,Oslo,NO\n", want: ", 4 column_1/town/land"},
		{name: "declared names settle it", text: "People\nname,town\nJo,Oslo\n", declared: "Name/town", want: ", 3 name/town"},
		{name: "declared single column", text: "Our codes\n\ncode\naa\n", declared: "code", want: ", 4 code"},
		{name: "a note starts with a declared name", text: "id,7\n\n" + table, declared: "id/town/kg", want: ", 4 id/town/kg"},
		{name: "skip rows", text: "a \"\n\"b\r\n" + table, options: readers.Options{SkipRows: new(2)}, want: ", 4 id/town/kg"},
		{name: "skip none", text: "Weights,,\n" + table, options: readers.Options{SkipRows: new(0)}, want: ", 2 Weights/column_2/column_3"},
		{name: "skip all", text: table, options: readers.Options{SkipRows: new(9)}, want: ", 4 "},
		{name: "strict", text: "Weights\n" + table, options: readers.Options{Strict: true}, want: ", 2 Weights"},
	})
}

func TestFirstLineStaysTheHeader(t *testing.T) {
	checkSniffs(t, []sniffCase{
		{name: "rows grow", text: "id,zone\n1,a\n" + strings.Repeat("2,b,77\n", 30), want: ", 2 id/zone"},
		{name: "rows of words grow", text: "name,zone\nJo,a\nAl,b,x,y\nBo,c,4,5\nCy,d,6,7\n", want: ", 2 name/zone"},
		{name: "one column of words grows", text: "code\naa\n\nbb,x\ncc,y\n", want: ", 2 code"},
		{name: "a wider header comes again", text: "name,zone\nJo,a\n\nname,zone,kg,age\nAl,b,4,5\n", want: ", 2 name/zone"},
		{name: "all rows longer after a gap", text: "year,rise\n\n1959,0.94,0.11\n1960,0.5,0.11\n", want: ", 2 year/rise"},
		{name: "unnamed index", text: ",a,b\nx,y,z\n1,2,3\n", want: ", 2 column_1/a/b"},
		{name: "one name over numbers", text: "id,,\n1,a,b\n2,c,d\n", want: ", 2 id/column_2/column_3"},
		{name: "units below", text: "town,weight\n,kg\nOslo,2.5\n", want: ", 2 town/weight"},
		{name: "number sign", text: "#,name\na,Jo\nb,Al\n", want: ", 2 #/name"},
		{name: "number of", text: "# of items\n4\n5\n", want: ", 2 # of items"},
		{name: "colours", text: "colour\n#fff\n#000\n", want: ", 2 colour"},
		{name: "sentences after a null", text: "Full name\nCher\n\nSmith, Jo\nDoe, Al\nMadonna\n", want: "\x1f 2 Full name"},
		{name: "a list after a null", text: "Our tags\nred\n\na;b\n", want: ", 2 Our tags"},
		{name: "a first null", text: "first name\n\nJo\nAl\n", want: ", 2 first name"},
		{name: "values are declared names", text: "field,type\nid,int\nkg,float\n", declared: "id/kg", want: ", 2 field/type"},
	})
}

func TestNames(t *testing.T) {
	long := strings.Repeat("x", 3*fullSample)
	checkSniffs(t, []sniffCase{
		{name: "trimmed", text: " a ,b\u00a0\n", want: ", 2 a/b"},
		{name: "Windows-1252", text: "caf\xe9,gr\xf6\xdfe\n", want: ", 2 café/größe"},
		{name: "an unnamed column's name is taken", text: "column_2,\n", want: ", 2 column_2/column_2_"},
		{name: "no header", text: "1;2\n3;4\n", options: readers.Options{NoHeader: true}, want: "; 1 column_1/column_2"},
		{name: "no header and a short first row", text: "1\n3,a\n5,b\n", options: readers.Options{NoHeader: true}, want: ", 1 column_1/column_2"},
		{name: "longer than a sample", text: long + ";b\n1;2\n", want: "; 2 " + long + "/b"},
		{name: "CRLF at the end of a sample", text: long[:firstSample-1] + "\r\n1\r\n", want: ", 2 " + long[:firstSample-1]},
	})
}

func TestRefusedHeaders(t *testing.T) {
	for _, c := range []sniffCase{
		{text: "id, kg,id \n", want: "CSV file for 't' has a duplicate column: 'id' (t.csv, line 1)"},
		{text: "\na,\"b\nc\n", want: "t.csv: line 2: a quote opens here and never closes"},
		{text: strings.Repeat("a,", readers.MaxColumns) + "\n", want: "t.csv: line 1: more columns than the limit of 20000"},
		{text: strings.Repeat("a;", 2*fullSample), want: "t.csv: line 1: more columns than the limit of 20000"},
	} {
		if _, _, err := c.sniff(t); err == nil || err.Error() != c.want {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestGuessesAreNoted(t *testing.T) {
	found, _, err := sniffCase{text: "Secret title\n\ncaf\xe9; kg\nx; 1\n"}.sniff(t)
	want := `read cells as separated by semicolons (--delimiter overrides)
skipped the space that follows every separator
skipped lines 1 to 2 above the header, which is on line 3 (--skip-rows overrides)
the header is not UTF-8, and was read as Windows-1252 (--encoding overrides)`
	if got := strings.Join(found.notes, "\n"); err != nil || got != want {
		t.Errorf("got %q, %v", got, err)
	}
	for text, want := range map[string]string{"1,Oslo\n2,Lima\n": "--no-header", "town,weight\n,kg\nOslo,2\nLima,3\n": "units"} {
		if found, _, _ := (sniffCase{text: text}).sniff(t); !strings.Contains(fmt.Sprint(found.notes), want) {
			t.Errorf("%q has notes %q", text, found.notes)
		}
	}
	if found, _, _ := (sniffCase{text: "a,b\n1,2\n"}).sniff(t); len(found.notes) > 0 {
		t.Errorf("a clean file has notes: %q", found.notes)
	}
}
