// Package odbc reads Db2, and any other engine that has an ODBC driver. It needs the
// build tag odbc, cgo and a driver manager.
//
// It calls ODBC itself, since Go's drivers for it have no catalog functions and
// round decimals. Values are fetched as text, so that no engine's casts are needed.
package odbc

var dialects = []string{"odbc", "db2", "ibm_db_sa"}
