package databases

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/schemascope/schemascope/internal/testserver"
)

// BenchmarkTrino profiles TPC-H's 6,001,215 line items, and counts the bytes that
// reach the client.
func BenchmarkTrino(b *testing.B) {
	cluster := testserver.Trino(b)
	var received atomic.Int64
	// The proxy keeps the Host header, so that Trino's links to further pages lead through it.
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: fmt.Sprint("127.0.0.1:", cluster.Port)})
	counting := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header["X-Forwarded-For"], r.RemoteAddr = nil, ""
		r.Header.Del("Accept-Encoding")
		proxy.ServeHTTP(countingWriter{w, &received}, r)
	}))
	defer counting.Close()

	server := testserver.Connect(b, "trino", fmt.Sprintf("http://admin@127.0.0.1:%d/tpch/sf1", cluster.Port))
	server.URL = fmt.Sprintf("trino://admin@%s/tpch/sf1", counting.Listener.Addr())
	// The first large query pays for the generator's text pool and for compiling.
	server.Count(b, "SELECT count(DISTINCT comment) + count(DISTINCT partkey) + count(DISTINCT tax) FROM tpch.tiny.lineitem")
	race(b, server, "lineitem")
	b.ReportMetric(float64(received.Load())/float64(b.N), "B-received")
}

type countingWriter struct {
	http.ResponseWriter
	total *atomic.Int64
}

func (w countingWriter) Write(data []byte) (int, error) {
	w.total.Add(int64(len(data)))
	return w.ResponseWriter.Write(data)
}
