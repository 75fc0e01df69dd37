package main

import (
	"testing"
	"time"

	"github.com/schemascope/schemascope/pipeline"
)

func TestProgressLine(t *testing.T) {
	for _, test := range []struct {
		rows, totalRows, bytes, totalBytes int64
		width                              int
		want                               string
	}{
		{want: "waiting for the source, 2s"},
		{rows: 5000, want: "5,000 rows, 2,500 rows/s"},
		{rows: 30, totalRows: 20, want: "100% [====================] 30 rows, 15 rows/s, 1s left"},
		{rows: 9, bytes: 100 << 20, totalBytes: 400 << 20, want: " 25% [=====               ] 100 MiB, 50 MiB/s, 7s left"},
		{rows: 5000, width: 11, want: "5,000 rows"},
	} {
		var progress pipeline.Progress
		progress.Rows.Store(test.rows)
		progress.TotalRows.Store(test.totalRows)
		progress.Bytes.Store(test.bytes)
		progress.TotalBytes.Store(test.totalBytes)
		if got := progressLine(&progress, 2*time.Second, test.width); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}
