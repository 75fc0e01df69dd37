package track_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schemascope/schemascope/pipeline"
	"github.com/schemascope/schemascope/pipeline/track"
	"github.com/schemascope/schemascope/readers"
	_ "github.com/schemascope/schemascope/readers/csv"
)

// testdata/v1/schemas is as the first release stores it. It must go on working, unedited.
func TestAFolderOfTheFirstRelease(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/v1")); err != nil {
		t.Fatal(err)
	}
	data := filepath.Join(dir, "data")
	changes := func() string {
		source, err := readers.Open(t.Context(), data, readers.Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer source.Close()
		results, err := track.NewStore(filepath.Join(dir, "schemas")).TrackSource(t.Context(), source, pipeline.Options{})
		if err != nil || len(results) != 2 || results[0].Stored || results[1].Stored {
			t.Fatalf("%+v, %v", results, err)
		}
		var text strings.Builder
		if err := track.WriteJSON(&text, results); err != nil {
			t.Fatal(err)
		}
		return strings.Join(strings.Fields(text.String()), " ")
	}
	if got := changes(); got != "{}" {
		t.Errorf("the data it was stored from: %s", got)
	}

	if err := os.Remove(filepath.Join(data, "100%.csv")); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(data, "orders.csv"), []byte("id;kg;on;tags;metadata;none\n1;2,5;2024-01-31;{};x;7\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	want := `{ "orders": { "on": { "format": "DD.MM.YYYY -> iso" }, "tags": { "type": "array -> object" } }, "100%": "removed" }`
	if got := changes(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
