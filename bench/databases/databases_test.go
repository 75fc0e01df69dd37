// Package databases times a profile of a database table beside the engine's own
// query for the same counts, and compares the answers.
package databases

import (
	"strings"
	"testing"
	"time"

	"github.com/schemascope/schemascope/internal/conformance"
	"github.com/schemascope/schemascope/internal/testserver"
	"github.com/schemascope/schemascope/pipeline"
	"github.com/schemascope/schemascope/readers"
	_ "github.com/schemascope/schemascope/readers/all"
	"github.com/schemascope/schemascope/schema"
)

// race reports how many times faster a profile is than the engine's own counting.
func race(b *testing.B, server *testserver.Server, table string) {
	var ours, theirs time.Duration
	for b.Loop() {
		start := time.Now()
		report, err := conformance.Profile(b.Context(), server.URL, readers.PushdownAuto, schema.Entity{Name: table}, pipeline.Options{})
		if err != nil {
			b.Fatal(err)
		}
		ours += time.Since(start)

		aggregates, want := []string{"count(*)"}, []int64{report.RowCount}
		for _, field := range report.Fields {
			aggregates = append(aggregates, "count("+field.Name+")", "count(DISTINCT "+field.Name+")")
			want = append(want, report.RowCount-field.NullCount, field.DistinctCount)
		}
		got := make([]any, len(want))
		for i := range got {
			got[i] = new(int64)
		}
		start = time.Now()
		if err := server.DB.QueryRowContext(b.Context(), "SELECT "+strings.Join(aggregates, ", ")+" FROM "+table).Scan(got...); err != nil {
			b.Fatal(err)
		}
		theirs += time.Since(start)
		for i := range want {
			if count := *got[i].(*int64); count != want[i] {
				b.Errorf("%s is %d, but the profile says %d", aggregates[i], count, want[i])
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours.Seconds()/float64(b.N), "s/profile")
	b.ReportMetric(theirs.Seconds()/float64(b.N), "s/engine")
	b.ReportMetric(theirs.Seconds()/ours.Seconds(), "x-faster")
}
