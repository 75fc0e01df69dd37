package sqlite

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// file is a database file, and how to open it without leaving a trace. Even a
// read-only connection would create the -wal and -shm files of a database that
// uses a write-ahead log, and could not remove them.
type file struct {
	path    string
	options url.Values
	// live is set when others may be committing to the write-ahead log.
	live bool
	// unlocked, if not nil, is the state of a file that is read without locks.
	unlocked fs.FileInfo
}

func inspect(path string) (*file, error) {
	// SQLite looks for the log beside the file that a link leads to.
	resolved, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("SQLite database not found: %s", path)
	} else if err != nil {
		return nil, err
	}
	if resolved, err = filepath.Abs(resolved); err != nil {
		return nil, err
	}
	f := &file{path: resolved, options: url.Values{"mode": {"ro"}}}
	switch logged, state, err := readHeader(path); {
	case err != nil:
		return nil, err
	case !logged:
	case !exists(resolved + "-wal"):
		f.unlocked = state
		f.options.Set("immutable", "1")
	case exists(resolved + "-shm"):
		f.live = true
		f.options.Set("readonly_shm", "1")
	default:
		// A copy that came with its log. The log's index is built in memory.
		f.unlocked = state
		f.options.Set("vfs", lockFreeVFS())
	}
	return f, nil
}

func readHeader(path string) (logged bool, state fs.FileInfo, err error) {
	const readVersionOffset, loggedVersion = 19, 2
	opened, err := os.Open(path)
	if err != nil {
		return false, nil, err
	}
	defer opened.Close()
	var header [readVersionOffset + 1]byte
	_, _ = opened.ReadAt(header[:], 0) // SQLite judges a file that is too short.
	if string(header[8:12]) == "DUCK" {
		return false, nil, fmt.Errorf("%[1]s is a DuckDB database, not a SQLite one: give it as duckdb:///%[1]s", path)
	}
	state, err = opened.Stat()
	return header[readVersionOffset] == loggedVersion, state, err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func lockFreeVFS() string {
	if runtime.GOOS == "windows" {
		return "win32-none"
	}
	return "unix-none"
}

func (f *file) uri() string {
	path := "/" + strings.TrimPrefix(filepath.ToSlash(f.path), "/")
	return (&url.URL{Scheme: "file", Path: path, RawQuery: f.options.Encode()}).String()
}

// checkUnchanged fails if a writer came while no lock kept it out.
func (f *file) checkUnchanged() error {
	if f.unlocked == nil {
		return nil
	}
	now, err := os.Stat(f.path)
	if err == nil && (now.Size() != f.unlocked.Size() || !now.ModTime().Equal(f.unlocked.ModTime())) {
		return errors.New("the file changed while it was being read")
	}
	return err
}
