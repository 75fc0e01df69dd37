// Package files holds the benchmarks that time a profile of a generated file
// beside DuckDB's query for the same counts, and compare the answers. They need cgo.
package files
