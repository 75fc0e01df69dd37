package pipeline

import "sync/atomic"

// Progress counts the work of a run. Read it from any goroutine. The totals grow
// as tables are opened, and stay zero where a source cannot tell its size.
type Progress struct {
	Bytes, TotalBytes atomic.Int64
	Rows, TotalRows   atomic.Int64
}
