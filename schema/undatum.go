package schema

// undatumID is the value of the "schema" key in undatum's schema document.
const undatumID = "undatum.schema/1"

// decodeUndatum reads the output of `undatum schema --json`, whose types are DuckDB's.
func decodeUndatum(root *node, name string) (*Schema, error) {
	var d decoder
	entity := Entity{Name: name, NullsUnstated: true}
	for _, n := range d.mappings(root, "fields") {
		field := Field{Name: d.text(n, "name"), Description: d.text(n, "description"), Nullable: true}
		if field.setType(d.text(n, "ftype")); d.flag(n, "is_array", false) || field.Shape() == Array {
			field.setType(string(Array))
		}
		entity.Fields = append(entity.Fields, field)
	}
	return &Schema{Entities: []Entity{entity}}, d.err
}
