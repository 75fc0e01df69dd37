package drift

import (
	"encoding/json"
	"io"
	"math"

	"github.com/schemascope/schemascope/pipeline"
)

type comparisonJSON struct {
	Summary summaryJSON  `json:"summary"`
	Changes []changeJSON `json:"changes"`
	Renames []renameJSON `json:"renames"`
}

type summaryJSON struct {
	Added       int `json:"added"`
	Removed     int `json:"removed"`
	Type        int `json:"type"`
	Nullability int `json:"nullability"`
	Format      int `json:"format,omitempty"`
	Malformed   int `json:"malformed,omitempty"`
	Empty       int `json:"empty,omitempty"`
}

type changeJSON struct {
	Kind  pipeline.Kind `json:"kind"`
	Table string        `json:"table,omitempty"`
	Field *string       `json:"field"`
	// Old and New are text, a boolean or null.
	Old     any    `json:"old"`
	New     any    `json:"new"`
	Message string `json:"message,omitempty"`
}

type renameJSON struct {
	Table          string    `json:"table,omitempty"`
	Old            string    `json:"old"`
	New            string    `json:"new"`
	NameSimilarity fraction  `json:"name_similarity"`
	ValueOverlap   *fraction `json:"value_overlap"`
}

// fraction is rounded to two places and always written as a float.
type fraction float64

func (f fraction) MarshalJSON() ([]byte, error) {
	rounded := math.Round(float64(f)*100) / 100
	text, err := json.Marshal(rounded)
	if rounded == math.Trunc(rounded) {
		text = append(text, ".0"...)
	}
	return text, err
}

// WriteJSON writes the undatum.schema-drift/1 document.
func (r *Report) WriteJSON(w io.Writer) error {
	type fileJSON struct {
		File  string `json:"file"`
		Error string `json:"error,omitempty"`
		comparisonJSON
	}
	type totalsJSON struct {
		Files   int `json:"files"`
		Drifted int `json:"drifted"`
	}
	files := make([]fileJSON, len(r.Files))
	for i, file := range r.Files {
		if files[i] = (fileJSON{File: file.Name, comparisonJSON: file.toJSON()}); file.Err != nil {
			files[i].Error = file.Err.Error()
		}
	}
	return newEncoder(w).Encode(struct {
		Schema   string     `json:"schema"`
		Baseline string     `json:"baseline"`
		Summary  totalsJSON `json:"summary"`
		Files    []fileJSON `json:"files"`
	}{"undatum.schema-drift/1", r.Baseline, totalsJSON{len(files), r.count(drifted)}, files})
}

// WriteJSON writes the undatum.schema-diff/1 document.
func (d *Difference) WriteJSON(w io.Writer) error {
	return newEncoder(w).Encode(struct {
		Schema string `json:"schema"`
		Old    string `json:"old"`
		New    string `json:"new"`
		comparisonJSON
	}{"undatum.schema-diff/1", d.Old, d.New, d.toJSON()})
}

func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder
}

func (c Comparison) toJSON() comparisonJSON {
	out := comparisonJSON{Changes: []changeJSON{}, Renames: []renameJSON{}}
	counts := map[pipeline.Kind]int{}
	for _, change := range c.Changes {
		counts[change.Kind]++
		next := changeJSON{Kind: change.Kind, Table: change.Table, Field: orNull(change.Field), Old: orNull(change.Old), New: orNull(change.New)}
		if change.Kind == pipeline.Nullability {
			next.Old, next.New = false, true
		}
		if change.Field == "" {
			next.Message = change.Message
		}
		out.Changes = append(out.Changes, next)
	}
	out.Summary = summaryJSON{
		Added: counts[pipeline.Added], Removed: counts[pipeline.Removed], Type: counts[pipeline.Type], Nullability: counts[pipeline.Nullability],
		Format: counts[pipeline.Format], Malformed: counts[pipeline.Malformed], Empty: counts[pipeline.Empty],
	}
	for _, rename := range c.Renames {
		out.Renames = append(out.Renames, renameJSON{rename.Table, rename.Old, rename.New, fraction(rename.NameSimilarity), (*fraction)(rename.ValueOverlap)})
	}
	return out
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
