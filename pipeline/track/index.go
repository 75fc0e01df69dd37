package track

import (
	"io"
	"maps"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// object is a JSON object that keeps its keys in order.
type object []member

type member struct {
	key   string
	value any
}

func (o object) MarshalJSONTo(out *jsontext.Encoder) error {
	if err := out.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for _, m := range o {
		if err := out.WriteToken(jsontext.String(m.key)); err != nil {
			return err
		}
		if err := json.MarshalEncode(out, m.value); err != nil {
			return err
		}
	}
	return out.WriteToken(jsontext.EndObject)
}

func (o object) write(w io.Writer) error {
	return json.MarshalEncode(jsontext.NewEncoder(w, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)), o)
}

func writeIndex(w io.Writer, schemas map[string]*arrow.Schema) error {
	var index object
	for _, name := range slices.Sorted(maps.Keys(schemas)) {
		stored, key := schemas[name], "metadata"
		for stored.HasField(key) {
			key = "__" + key
		}
		table := object{{key, metadataObject(stored.Metadata())}}
		for _, field := range stored.Fields() {
			table = append(table, member{field.Name, object{
				{"name", field.Name}, {"type", typeName(field.Type)}, {"nullable", field.Nullable}, {"metadata", metadataObject(field.Metadata)},
			}})
		}
		index = append(index, member{name, table})
	}
	return index.write(w)
}

// metadataObject is nil, and so null, for no metadata.
func metadataObject(metadata arrow.Metadata) *object {
	if metadata.Len() == 0 {
		return nil
	}
	var pairs object
	for i, key := range metadata.Keys() {
		pairs = append(pairs, member{key, metadata.Values()[i]})
	}
	return &pairs
}
