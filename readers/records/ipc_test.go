package records_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/readers/internal/scantest"
)

type ipcWriter interface {
	Write(arrow.RecordBatch) error
	Close() error
}

var framings = map[string]func(*bytes.Buffer, ipc.Option) (ipcWriter, error){
	"file": func(to *bytes.Buffer, schema ipc.Option) (ipcWriter, error) { return ipc.NewFileWriter(to, schema) },
	"LZ4 file": func(to *bytes.Buffer, schema ipc.Option) (ipcWriter, error) {
		return ipc.NewFileWriter(to, schema, ipc.WithLZ4())
	},
	"zstd stream": func(to *bytes.Buffer, schema ipc.Option) (ipcWriter, error) { //nolint:unparam // The other writers can fail.
		return ipc.NewWriter(to, schema, ipc.WithZstd()), nil
	},
}

func encode(t *testing.T, framing string, all ...arrow.RecordBatch) []byte {
	t.Helper()
	var content bytes.Buffer
	writer, err := framings[framing](&content, ipc.WithSchema(all[0].Schema()))
	for _, record := range all {
		err = errors.Join(err, writer.Write(record))
	}
	if err = errors.Join(err, writer.Close()); err != nil {
		t.Fatal(err)
	}
	return content.Bytes()
}

func gatherFile(t *testing.T, path string, content []byte) (*scantest.Result, error) {
	t.Helper()
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	source, err := readers.Open(t.Context(), path, readers.Options{})
	if err != nil {
		return nil, err
	}
	defer source.Close()
	return scantest.Gather(t.Context(), source.(readers.Lone).Only(), everyRow)
}

func TestEveryTypeSurvivesIPC(t *testing.T) {
	for name, c := range typeCases() {
		for framing := range framings {
			t.Run(name+" in a "+framing, func(t *testing.T) {
				var rows []json.RawMessage
				_ = json.Unmarshal([]byte(c.values), &rows)
				rest, _ := json.Marshal(rows[1:])
				record := recordOf(parse(t, memory.DefaultAllocator, c.of, string(rest)))
				got, err := gatherFile(t, filepath.Join(t.TempDir(), "t.arrow"), encode(t, framing, record))
				c.check(t, got, err)
			})
		}
	}
}

func TestDamageIsNeverAPanicOrAShortCount(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.feather")
	of := arrow.StructOf(
		field("coded", &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: text}),
		field("views", arrow.ListOf(arrow.BinaryTypes.StringView)),
	)
	views := arrow.BinaryTypes.StringView
	record := array.NewRecordBatch(arrow.NewSchema([]arrow.Field{field("nested", of), field("views", views)}, nil), []arrow.Array{
		parse(t, memory.DefaultAllocator, of, `[{"coded":"secret","views":["a secret that is long"]},null]`),
		parse(t, memory.DefaultAllocator, views, `[null,"a secret that is long"]`),
	}, 2)
	for framing := range framings {
		content := encode(t, framing, record, record)
		for at := 0; at < len(content); at += 4 {
			if _, err := gatherFile(t, path, content[:at]); err == nil || !strings.Contains(err.Error(), "cut short") {
				t.Fatalf("%s cut at %d: got %v", framing, at, err)
			}
			damaged := bytes.Clone(content)
			copy(damaged[at:], []byte{0xf0, 0xff, 0xff, 0x7f})
			if _, err := gatherFile(t, path, damaged); err != nil && (!strings.HasPrefix(err.Error(), path+": ") || strings.Contains(err.Error(), "secret")) {
				t.Fatalf("%s damaged at %d: got %v", framing, at, err)
			}
		}
	}
}

func TestFilesThatAreRefused(t *testing.T) {
	stream := encode(t, "zstd stream", counting(0, 3))
	for want, content := range map[string][]byte{
		"version 1 of Feather":                []byte("FEA1\x00\x00\x00\x00"),
		"no Arrow IPC schema at byte 0":       []byte("id,name\n1,a\n"),
		"goes on after the end of its stream": bytes.Repeat(stream, 2),
	} {
		if _, err := gatherFile(t, filepath.Join(t.TempDir(), "t.arrows"), content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
