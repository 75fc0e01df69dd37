package track_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/schemascope/schemascope/internal/testserver"
	"github.com/schemascope/schemascope/pipeline/track"
)

func ExampleStore_Track() {
	dir, _ := os.MkdirTemp("", "schemas")
	defer os.RemoveAll(dir)
	store := track.NewStore(dir)

	metadata := arrow.MetadataFrom(map[string]string{"documentation": "Prices by item"})
	first := arrow.NewSchema([]arrow.Field{
		{Name: "item", Type: arrow.BinaryTypes.String},
		{Name: "count", Type: arrow.PrimitiveTypes.Int32},
	}, &metadata)
	later := arrow.NewSchema([]arrow.Field{
		{Name: "count", Type: arrow.PrimitiveTypes.Float64, Nullable: true},
		{Name: "price", Type: &arrow.Decimal128Type{Precision: 10, Scale: 2}},
	}, &metadata)

	for _, current := range []*arrow.Schema{first, later} {
		result, err := store.Track("prices", current)
		if err != nil {
			fmt.Println(err)
		}
		_ = track.WriteJSON(os.Stdout, []track.Result{result})
	}
	// Output:
	// {}
	// {
	//   "prices": {
	//     "price": "added",
	//     "item": "removed",
	//     "count": {
	//       "type": "int32 -> double",
	//       "nullable": "false -> true"
	//     }
	//   }
	// }
}

func oneColumn(name string) *arrow.Schema {
	return arrow.NewSchema([]arrow.Field{{Name: name, Type: arrow.PrimitiveTypes.Int64}}, nil)
}

func TestANameIsAlwaysOneFileInTheFolder(t *testing.T) {
	root := t.TempDir()
	dir := filepath.Join(root, "a", "schemas")
	store := track.NewStore(dir)
	names := []string{"../up", "/etc/x", `..\up`, "..", ".", "a/b", "a%2Fb", "C:x", "nul", "Com1.txt", "new\nline", "größe 樫", "schemas.json"}
	var writers sync.WaitGroup
	for _, name := range names {
		writers.Go(func() {
			if err := store.Update(name, oneColumn(name)); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	for _, name := range names {
		if got, err := store.Load(name); err != nil || !got.HasField(name) {
			t.Errorf("%q: got %v, %v", name, got, err)
		}
	}
	files := 0
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if !entry.IsDir() {
			if files++; filepath.Dir(path) != dir {
				t.Errorf("%s is outside the folder", path)
			}
		}
		return err
	})
	if err != nil || files != len(names)+1 {
		t.Errorf("%d files, %v; want one a name and the index", files, err)
	}
	if _, err := store.Load("absent"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestWhatCannotBeStoredIsRefused(t *testing.T) {
	dir := t.TempDir()
	const handWritten = "entity t\n  a: int\n"
	if err := os.WriteFile(filepath.Join(dir, "t.schema"), []byte(handWritten), 0o600); err != nil {
		t.Fatal(err)
	}
	twice := arrow.NewSchema(append(oneColumn("a").Fields(), oneColumn("a").Fields()...), nil)
	for name, current := range map[string]*arrow.Schema{"t": oneColumn("a"), "": oneColumn("a"), "twice": twice} {
		if err := track.NewStore(dir).Update(name, current); err == nil {
			t.Errorf("%q was stored", name)
		}
	}
	entries, _ := os.ReadDir(dir)
	if content, _ := os.ReadFile(filepath.Join(dir, "t.schema")); string(content) != handWritten || len(entries) != 1 {
		t.Errorf("the folder changed: %v", entries)
	}
}

func TestPyarrowAndWeReadEachOther(t *testing.T) {
	dir := t.TempDir()
	testserver.Python(t, dir, `
import pyarrow as pa
types = [pa.null(), pa.bool_(), pa.int8(), pa.uint64(), pa.float16(), pa.float32(), pa.float64(), pa.string(), pa.large_string(),
    pa.string_view(), pa.binary(), pa.large_binary(), pa.binary(4), pa.date32(), pa.date64(), pa.time32("s"), pa.time64("us"),
    pa.timestamp("ns"), pa.timestamp("ms", "Europe/Oslo"), pa.duration("s"), pa.month_day_nano_interval(), pa.decimal128(10, 2),
    pa.decimal256(50, 3), pa.list_(pa.string()), pa.large_list(pa.float64()), pa.list_(pa.int8(), 3), pa.map_(pa.string(), pa.float32()),
    pa.struct([pa.field("a", pa.date32(), False), ("b", pa.list_(pa.bool_()))]), pa.dictionary(pa.int8(), pa.string())]
fields = [pa.field(f"c{i}", t, True, {"unit": "kg"} if i % 2 else None) for i, t in enumerate(types)]
open("theirs.schema", "wb").write(pa.schema(fields + [pa.field("metadata", pa.int8(), False)], {"name": "größe"}).serialize())`)
	store := track.NewStore(dir)
	theirs, err := store.Load("theirs")
	if err == nil {
		err = store.Update("ours", theirs)
	}
	if err != nil {
		t.Fatal(err)
	}
	if result, err := store.Track("ours", theirs); err != nil || !reflect.DeepEqual(result, track.Result{Name: "ours"}) {
		t.Errorf("got %+v, %v", result, err)
	}
	got := testserver.Python(t, dir, `
import json, pyarrow as pa
ours, theirs = (pa.ipc.read_schema(pa.py_buffer(open(f"{name}.schema", "rb").read())) for name in ("ours", "theirs"))
index = json.load(open("schemas.json", encoding="utf-8"))["ours"]
print(ours.equals(theirs, check_metadata=True), index["__metadata"] == {"name": "größe"}, index["c0"]["metadata"], index["c1"]["metadata"])
print([(str(f.type), index[f.name]["type"]) for f in theirs if str(f.type) != index[f.name]["type"]])`)
	if want := "True True None {'unit': 'kg'}\n[]"; strings.TrimSpace(got) != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
