package drift_test

import (
	"path/filepath"
	"testing"

	"github.com/schemascope/schemascope/pipeline"
	"github.com/schemascope/schemascope/pipeline/drift"
	"github.com/schemascope/schemascope/pipeline/infer"
	"github.com/schemascope/schemascope/readers"
)

// scaled is n, or a hundredth of it in a short run.
func scaled(n int) int {
	if testing.Short() {
		return n / 100
	}
	return n
}

// BenchmarkThousandFiles checks deliveries of about 100 kB each.
func BenchmarkThousandFiles(b *testing.B) {
	dir := deliveries(b, scaled(1000), 3100)
	for b.Loop() {
		if _, err := drift.Check(b.Context(), "", []string{dir}, drift.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkOneLargeFile sets infer and drift beside the exact profile.
func BenchmarkOneLargeFile(b *testing.B) {
	large, small := filepath.Join(deliveries(b, 1, scaled(4_000_000)), "0000.csv"), filepath.Join(deliveries(b, 1, 2000), "0000.csv")
	source, err := readers.Open(b.Context(), large, readers.Options{})
	if err != nil {
		b.Fatal(err)
	}
	defer source.Close()
	measure := func(name string, run func() error) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := run(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	measure("profile", func() error {
		_, err := pipeline.Profile(b.Context(), nil, source, pipeline.Options{})
		return err
	})
	measure("infer", func() error {
		_, err := infer.Schema(b.Context(), source, pipeline.Options{})
		return err
	})
	measure("drift", func() error {
		_, err := drift.Diff(b.Context(), small, large, drift.Options{})
		return err
	})
}
