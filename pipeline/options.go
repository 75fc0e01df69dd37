// Package pipeline profiles tables: it fans a source's batches out to the
// kernels, merges what they counted, and compares the result with a schema.
//
//	Profile = find tables ─> Observe ─> Compare ─> Report
//
// Observe and Compare also serve inference and drift, which read the same
// observations in another way.
package pipeline

// Options tunes a profile. The zero value gives exact counts on every CPU.
type Options struct {
	// Tables, if not empty, picks tables by entity name or source name.
	Tables []string
	// NullTokens is text that stands for null in every text column.
	NullTokens []string
	// Strict recognises only plain numbers and ISO dates.
	Strict bool
	// Distinct says how distinct values are counted.
	Distinct Distinct
	// ExactKeys keeps keys exact, and so checked, under DistinctApprox.
	ExactKeys bool
	// Details adds statistics and cell values to the report.
	Details bool
	// AsLoader reads tables as a loader would: well-known placeholders such as n/a
	// are nulls, dates fit a datetime, and times and JSON are told from strings.
	AsLoader bool
	// Sample, if above zero, is how many rows of each table to read.
	Sample int64

	// Threads is the number of workers. Zero means the CPUs allowed.
	Threads int
	// MemoryLimit bounds the run, in bytes. Zero means half of what the process may use.
	MemoryLimit int64
	// TempDir is where exact sets spill. Empty means os.TempDir.
	TempDir string
	// Progress, if not nil, is kept up to date while the run lasts.
	Progress *Progress
}

// Distinct is a way to count distinct values.
type Distinct uint8

const (
	// DistinctExact counts exactly, spilling to disk if it must.
	DistinctExact Distinct = iota
	// DistinctApprox estimates large counts, in constant memory.
	DistinctApprox
	// DistinctNone leaves distinct counts at zero.
	DistinctNone
	// DistinctSampled leaves them at zero too, but keeps a sample of each column's
	// distinct values, by which two columns can be compared.
	DistinctSampled
)
