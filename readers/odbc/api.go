//go:build odbc && cgo

package odbc

/*
#cgo !windows LDFLAGS: -lodbc
#cgo windows LDFLAGS: -lodbc32
#cgo darwin CFLAGS: -I/opt/homebrew/include -I/usr/local/include
#cgo darwin LDFLAGS: -L/opt/homebrew/lib -L/usr/local/lib
#ifdef _WIN32
#include <windows.h>
#endif
#include <locale.h>
#include <stdint.h>
#include <sql.h>
#include <sqlext.h>

// unixODBC converts a statement for a driver without wide functions by the C locale,
// which at first knows only ASCII.
static void useUTF8(void) {
#ifndef _WIN32
	if (!setlocale(LC_CTYPE, "C.UTF-8")) setlocale(LC_CTYPE, "en_US.UTF-8");
#endif
}

// ODBC passes an integer attribute as a pointer, which Go must not hold.
static SQLRETURN setEnv(SQLHANDLE h, SQLINTEGER name, uintptr_t value) { return SQLSetEnvAttr(h, name, (SQLPOINTER)value, 0); }
static SQLRETURN setConnect(SQLHDBC h, SQLINTEGER name, uintptr_t value) { return SQLSetConnectAttrW(h, name, (SQLPOINTER)value, 0); }
static SQLRETURN setStatement(SQLHSTMT h, SQLINTEGER name, uintptr_t value) { return SQLSetStmtAttrW(h, name, (SQLPOINTER)value, 0); }
*/
import "C"

import (
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf16"
	"unsafe"
)

// driverError is what a driver reports of a call.
type driverError struct {
	// states holds the SQLSTATE of each message.
	states, messages []string
}

func (f *driverError) Error() string { return strings.Join(f.messages, "; ") }

// handle is an environment, a connection or a statement.
type handle struct {
	kind    C.SQLSMALLINT
	pointer C.SQLHANDLE
}

func (h handle) child(kind C.SQLSMALLINT) (handle, error) {
	var pointer C.SQLHANDLE
	err := h.check(C.SQLAllocHandle(kind, h.pointer, &pointer)) //nolint:gocritic // The check that it objects to is cgo's own.
	return handle{kind, pointer}, err
}

func (h handle) free() { C.SQLFreeHandle(h.kind, h.pointer) }

// check returns io.EOF when there is no more data.
func (h handle) check(status C.SQLRETURN) error {
	switch status {
	case C.SQL_SUCCESS, C.SQL_SUCCESS_WITH_INFO:
		return nil
	case C.SQL_NO_DATA:
		return io.EOF
	}
	if reported := h.diagnose(); len(reported.states) > 0 {
		return reported
	}
	return errors.New("the ODBC driver failed, and gave no reason")
}

func (h handle) diagnose() *driverError {
	var reported driverError
	state, message := make(wide, 6), make(wide, 2048)
	for record := C.SQLSMALLINT(1); ; record++ {
		var native C.SQLINTEGER
		var length C.SQLSMALLINT
		status := C.SQLGetDiagRecW(h.kind, h.pointer, record, state.first(), &native, message.first(), C.SQLSMALLINT(len(message)), &length)
		if status != C.SQL_SUCCESS && status != C.SQL_SUCCESS_WITH_INFO {
			return &reported
		}
		reported.states, reported.messages = append(reported.states, state.String()), append(reported.messages, message.String())
	}
}

// wide is UTF-16 that ends with a zero. A nil one is an argument left out.
type wide []uint16

func widen(text string) wide { return utf16.Encode([]rune(text + "\x00")) }

func (w wide) first() *C.SQLWCHAR { return (*C.SQLWCHAR)(unsafe.SliceData(w)) }

func (w wide) String() string { return string(utf16.Decode(w[:max(0, slices.Index(w, 0))])) }

// link is an open connection.
type link struct{ environment, connection handle }

var useUTF8 = sync.OnceFunc(func() { C.useUTF8() })

func dial(attributes string, timeout time.Duration) (_ *link, err error) {
	useUTF8()
	l := &link{}
	if l.environment, err = (handle{}).child(C.SQL_HANDLE_ENV); err != nil {
		return nil, err
	}
	C.setEnv(l.environment.pointer, C.SQL_ATTR_ODBC_VERSION, C.SQL_OV_ODBC3)
	if l.connection, err = l.environment.child(C.SQL_HANDLE_DBC); err != nil {
		l.environment.free()
		return nil, err
	}
	// A driver need not support the timeout, or the read-only mode below.
	C.setConnect(l.connection.pointer, C.SQL_ATTR_LOGIN_TIMEOUT, C.uintptr_t(timeout.Seconds()))
	err = l.connection.check(C.SQLDriverConnectW(l.connection.pointer, nil, widen(attributes).first(), C.SQL_NTS, nil, 0, nil, C.SQL_DRIVER_NOPROMPT))
	const unknownAttribute = "01S00"
	if warnings := l.connection.diagnose(); err == nil && slices.Contains(warnings.states, unknownAttribute) {
		err = warnings // It may bear on security.
	}
	if err != nil {
		l.close()
		return nil, err
	}
	C.setConnect(l.connection.pointer, C.SQL_ATTR_ACCESS_MODE, C.SQL_MODE_READ_ONLY)
	return l, nil
}

func (l *link) close() {
	C.SQLDisconnect(l.connection.pointer)
	l.connection.free()
	l.environment.free()
}

// marks returns what quotes an identifier, and what escapes a wildcard in a pattern.
func (l *link) marks() (quote, escape string) {
	info := func(what C.SQLUSMALLINT) string {
		text := make(wide, 8)
		C.SQLGetInfoW(l.connection.pointer, what, C.SQLPOINTER(text.first()), C.SQLSMALLINT(2*len(text)), nil)
		return strings.TrimSpace(text.String())
	}
	return info(C.SQL_IDENTIFIER_QUOTE_CHAR), info(C.SQL_SEARCH_PATTERN_ESCAPE)
}

type statement struct{ handle }

func (l *link) statement() (statement, error) {
	h, err := l.connection.child(C.SQL_HANDLE_STMT)
	return statement{h}, err
}

// cancel may be called while another goroutine uses the statement.
func (s statement) cancel() { C.SQLCancel(s.pointer) }

// execute asks for at most so many rows, or with zero for all. A driver may send more.
func (s statement) execute(sql string, rows int64) error {
	C.setStatement(s.pointer, C.SQL_ATTR_MAX_ROWS, C.uintptr_t(rows))
	return s.check(C.SQLExecDirectW(s.pointer, widen(sql).first(), C.SQL_NTS))
}

func (s statement) tables(catalog, schema, table wide) error {
	return s.check(C.SQLTablesW(s.pointer, catalog.first(), C.SQL_NTS, schema.first(), C.SQL_NTS, table.first(), C.SQL_NTS, nil, 0))
}

func (s statement) columns(schema, table wide) error {
	return s.check(C.SQLColumnsW(s.pointer, nil, 0, schema.first(), C.SQL_NTS, table.first(), C.SQL_NTS, nil, 0))
}

func (s statement) primaryKey(schema, table wide) error {
	return s.check(C.SQLPrimaryKeysW(s.pointer, nil, 0, schema.first(), C.SQL_NTS, table.first(), C.SQL_NTS))
}

// resultTypes returns the type of each column of the result.
func (s statement) resultTypes() ([]sqlType, error) {
	var count C.SQLSMALLINT
	if err := s.check(C.SQLNumResultCols(s.pointer, &count)); err != nil {
		return nil, err
	}
	types, name := make([]sqlType, count), make(wide, 256) // Some drivers insist on giving every answer.
	for i := range types {
		var length, code, digits, nullable C.SQLSMALLINT
		var size C.SQLULEN
		status := C.SQLDescribeColW(s.pointer, C.SQLUSMALLINT(i+1), name.first(), C.SQLSMALLINT(len(name)), &length, &code, &size, &digits, &nullable)
		if err := s.check(status); err != nil {
			return nil, err
		}
		types[i] = sqlType(code)
	}
	return types, nil
}

func (s statement) fetch() error { return s.check(C.SQLFetch(s.pointer)) }

// form is how a value is fetched: its C type, and the zeros that end each piece.
type form struct {
	target     C.SQLSMALLINT
	terminator int
}

var (
	asWide   = form{C.SQL_C_WCHAR, 2}
	asBytes  = form{C.SQL_C_BINARY, 0}
	asDouble = form{C.SQL_C_DOUBLE, 0}
)

// get fetches a column of the current row into a buffer, piece by piece. It returns
// the buffer, and false for NULL.
func (s statement) get(column int, as form, buffer []byte) (_ []byte, valid bool, _ error) {
	for buffer = buffer[:0]; ; {
		buffer = slices.Grow(buffer, max(256, len(buffer)))
		room := (cap(buffer) - len(buffer)) &^ 1
		var length C.SQLLEN
		status := C.SQLGetData(s.pointer, C.SQLUSMALLINT(column+1), as.target, C.SQLPOINTER(&buffer[:cap(buffer)][len(buffer)]), C.SQLLEN(room), &length)
		if err := s.check(status); errors.Is(err, io.EOF) {
			return buffer, true, nil
		} else if err != nil || length == C.SQL_NULL_DATA {
			return buffer, false, err
		}
		if room -= as.terminator; length != C.SQL_NO_TOTAL && int(length) <= room {
			return buffer[:len(buffer)+int(length)], true, nil
		}
		buffer = buffer[:len(buffer)+room]
	}
}
