package readers_test

import (
	"compress/gzip"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/schemascope/schemascope/readers"
	_ "github.com/schemascope/schemascope/readers/csv"
	"github.com/schemascope/schemascope/readers/internal/fixture"
	_ "github.com/schemascope/schemascope/readers/json"
	_ "github.com/schemascope/schemascope/readers/parquet"
	_ "github.com/schemascope/schemascope/readers/sqlite"
	_ "github.com/schemascope/schemascope/readers/xlsx"
)

const (
	townsCSV   = "id,town\n1,Oslo\n"
	townsLines = `{"id": 1, "town": "Oslo"}` + "\n"
	towns      = "id|town\n1|Oslo"
)

func workbook(sheets ...string) string {
	var book fixture.Workbook
	for _, name := range sheets {
		book.Sheets = append(book.Sheets, fixture.Sheet{Name: name, Rows: fixture.Rows("id|town", "1|"+name)})
	}
	return book.String()
}

func gzipped(text string) string {
	var packed strings.Builder
	writer := gzip.NewWriter(&packed)
	fmt.Fprint(writer, text)
	writer.Close()
	return packed.String()
}

func zstded(text string) string {
	encoder, _ := zstd.NewWriter(nil)
	return string(encoder.EncodeAll([]byte(text), nil))
}

func checkTable(t *testing.T, data, name, want string) fixture.Dump {
	t.Helper()
	got, err := fixture.Read(t.Context(), data, name, readers.Options{}, readers.Request{Workers: 3})
	if err != nil || got.String() != want {
		t.Errorf("%s, table %q: got %.300q, %v, want %.300q", data, name, got, err, want)
	}
	return got
}

func checkRefusal(t *testing.T, data, name, want string) {
	t.Helper()
	_, err := fixture.Read(t.Context(), data, name, readers.Options{}, readers.Request{Workers: 3})
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("%s, table %q: got %v, want %q", data, name, err, want)
	}
}

func link(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Skip("no symbolic links here:", err)
	}
}

func TestLoneFiles(t *testing.T) {
	files := map[string]string{
		"T.CSV": townsCSV, "t.csv.gz": gzipped(townsCSV), "t.jsonl.ZST": zstded(townsLines), "t.xlsx": workbook("Oslo"),
		"a [1].csv": townsCSV, "me@home.csv": townsCSV,
		"bare": townsCSV, "export.txt": townsCSV, "export.dat": townsLines, "export.gz": gzipped(townsLines),
		"packed.csv": gzipped(townsCSV), "book.csv": workbook("Oslo"), "book.xls": workbook("Oslo"), "text.xls": "id\ttown\n1\tOslo\n",
	}
	fixture.Write(t, files)
	for name := range files {
		checkTable(t, name, "", towns)
	}
	fixture.Write(t, map[string]string{"ids": "id\n1\n"})
	checkTable(t, "ids", "", "id\n1")
}

func TestStandardInput(t *testing.T) {
	for _, text := range []string{townsCSV, townsLines, "\ufeff [" + townsLines + "]", gzipped(townsCSV), zstded(townsLines)} {
		got, err := fixture.Read(t.Context(), "-", "", readers.Options{Stdin: strings.NewReader(text)}, readers.Request{})
		if err != nil || got.String() != towns {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{"[id],{town}\n": "[id]|{town}", "PAR1,PAR2\n": "PAR1|PAR2", "": ""} {
		got, err := fixture.Read(t.Context(), "-", "", readers.Options{Stdin: strings.NewReader(text)}, readers.Request{})
		if err != nil || got.String() != want {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
	_, err := readers.Open(t.Context(), "-", readers.Options{Stdin: strings.NewReader(workbook("Oslo"))})
	if err == nil || !strings.Contains(err.Error(), "cannot read xlsx from a pipe") {
		t.Errorf("a piped workbook gave %v", err)
	}
}

func TestPipe(t *testing.T) {
	out, in, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer out.Close()
	path := fmt.Sprint("/dev/fd/", out.Fd())
	if _, err := os.Stat(path); err != nil {
		t.Skip("pipes have no names here")
	}
	// More than a pipe holds, so the writer is still there when the reader opens it.
	text := "id" + strings.Repeat("\n1", 200_000)
	go func() {
		fmt.Fprint(in, text)
		in.Close()
	}()
	checkTable(t, path, "", text)
}

func TestRefusals(t *testing.T) {
	noise := make([]byte, 1000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	fixture.Write(t, map[string]string{
		"old.xls": "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "t.zip": fixture.Zip(map[string]string{"t.csv": townsCSV}),
		"zip.csv": fixture.Zip(map[string]string{"t.csv": townsCSV}), "t.ods": "", "t.csv.bz2": "", "noise.csv": string(noise),
		"wide.csv": "i\x00d\x00,\x00k\x00g\x00", "t.parquet.gz": gzipped("PAR1"), "notes.txt": "Plain words,\nand more\n",
		"schema.yaml": "- {name: a, type: b}\n- {name: c, type: d}\n",
	})
	for data, want := range map[string]string{
		"old.xls":      "old.xls: cannot read an .xls",
		"t.zip":        "t.zip: cannot read a zip archive",
		"zip.csv":      "zip.csv: cannot read a zip archive",
		"t.ods":        "save it as .xlsx",
		"t.csv.bz2":    "bzip2",
		"noise.csv":    "noise.csv: it holds binary data",
		"wide.csv":     "--encoding utf-16le",
		"t.parquet.gz": "unpack it first",
		"notes.txt":    "cannot determine a connector for notes.txt",
		"schema.yaml":  "schema.yaml (it looks like a schema",
		"gone":         "cannot determine a connector for gone",
		"gone.csv":     "gone.csv: ",
		"gone.db":      "SQLite database not found: gone.db",
		"gone/*.csv":   "gone/*.csv: no file matches",

		"foo+bar://app:hunter2@localhost/shop":       "dialect 'foo'",
		"s3://bucket/t.csv?signature=hunter2":        "s3:// URL",
		"postgresql:/app:hunter2@localhost/shop":     "dialect://",
		"jdbc:postgresql://localhost/shop?x=hunter2": "dialect://",
		"app:hunter2@tcp(localhost)/shop?tls=true":   "dialect://",
		"Server=localhost;Pwd={hunter2}":             "dialect://",
		"scott/hunter2@orcl":                         "dialect://",
	} {
		checkRefusal(t, data, "", want)
	}
}

func TestDirectory(t *testing.T) {
	from := func(file string) string { return "from\n" + file }
	fixture.Write(t, map[string]string{
		"outside.csv": from("outside"),
		"d/a.csv":     from("csv"), "d/a.tsv": from("tsv"), "d/a/1.csv": from("folder"),
		"d/B.csv": from("capital"), "d/b.tsv": from("exact"), "d/c.v2.csv.gz": gzipped(from("dotted")),
		"d/raw/d.csv": from("nested"), "d/one.xlsx": workbook("Oslo"), "d/two.xlsx": workbook("Oslo", "Lima"),
		"d/old.xls": "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "d/~$two.xlsx": "", "d/.a.csv": "", "d/README.md": "", "d/docs/a.md": "",
		"d/schema.json": `{"entities": []}`,
	})
	if got, want := fixture.Names(t, "d"), "[B a a.tsv b c.v2 one raw two/Oslo two/Lima]"; got != want {
		t.Errorf("got tables %s, want %s", got, want)
	}
	for name, want := range map[string]string{
		"a": from("csv"), "A": from("csv"), "a.tsv": from("tsv"), "b": from("exact"), "B": from("capital"), "c.v2": from("dotted"),
		"raw": from("nested"), "RAW/d": from("nested"), "./raw/d.csv": from("nested"),
		"one": towns, "two": towns, "two/lima": "id|town\n1|Lima",
	} {
		checkTable(t, "d", name, want)
	}
	for _, name := range []string{"c", "docs", "README", "a/b", "two/Rome", "*"} {
		if _, err := fixture.Read(t.Context(), "d", name, readers.Options{}, readers.Request{}); !errors.Is(err, readers.ErrNoTable) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	checkRefusal(t, "d", "old", "save it as .xlsx")
	for _, name := range []string{"../outside", "raw/../../outside", "/outside", ".."} {
		checkRefusal(t, "d", name, "leads outside d")
	}
	link(t, "..", "d/up")
	link(t, "../outside.csv", "d/linked.csv")
	checkRefusal(t, "d", "up/outside", "leads outside d")
	checkTable(t, "d", "linked", from("outside"))
}

func TestExpand(t *testing.T) {
	fixture.Write(t, map[string]string{
		"in/a.csv": "", "in/b.jsonl.gz": "", "in/notes.txt": "", "in/.c.csv": "", "in/_tmp/d.csv": "", "in/old/e.csv": "",
		"in/datapackage.json": `{"resources": []}`,
	})
	for path, want := range map[string]string{
		"in":           "[in/a.csv in/b.jsonl.gz in/old/e.csv]",
		"in/**":        "[in/a.csv in/b.jsonl.gz in/old/e.csv]",
		"in/*.csv":     "[in/a.csv]",
		"**/*.csv":     "[in/a.csv in/old/e.csv]",
		"in/_t*/*.csv": "[in/_tmp/d.csv]",
		"in/*.txt":     "[in/notes.txt]",
		"in/notes.txt": "[in/notes.txt]",
		"-":            "[-]",
	} {
		got, err := readers.Expand(path)
		if err != nil || strings.ReplaceAll(fmt.Sprint(got), `\`, "/") != want {
			t.Errorf("%s: got %v, %v", path, got, err)
		}
	}
}
