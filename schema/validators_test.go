package schema_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/schemascope/schemascope/internal/testserver"
	"github.com/schemascope/schemascope/schema"
)

func TestRealValidatorsAcceptOurSchemas(t *testing.T) {
	dir := t.TempDir()
	for seed := range uint64(40) {
		s := randomSchema(rand.New(rand.NewPCG(seed, 4)), awkwardNames)
		for _, format := range []schema.Format{schema.FormatJSONSchema, schema.FormatFrictionless} {
			text, err := s.Marshal(format)
			if err == nil {
				err = os.WriteFile(filepath.Join(dir, fmt.Sprint(seed, ".", format)), text, 0o600)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
	}
	got := testserver.Python(t, dir, `
import frictionless, json, jsonschema
for seed in range(40):
    jsonschema.Draft202012Validator.check_schema(json.load(open(f"{seed}.jsonschema", encoding="utf-8")))
    document = json.load(open(f"{seed}.frictionless", encoding="utf-8"))
    report = (frictionless.Package if "resources" in document else frictionless.Schema).validate_descriptor(document)
    assert report.valid, (seed, report.flatten(["message"]))
print(seed + 1, end="")`)
	if got != "40" {
		t.Errorf("validated %s schemas, want 40", got)
	}
}
