// Package testserver starts throwaway database servers for tests, on 127.0.0.1.
//
// Where a server is not installed, the test is skipped and says so. With
// SCHEMASCOPE_TEST_REQUIRE=1 in the environment it fails instead.
package testserver

import (
	"context"
	"database/sql"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// Server is a running server. It stops when the test that started it ends.
type Server struct {
	// Port is where it listens, on 127.0.0.1.
	Port int
	// URL is its test database, as an administrator, in the form that users type.
	URL string
	// DB is a writable connection to that database.
	DB *sql.DB
	// exec, if not nil, runs statements in place of DB.
	exec func(ctx context.Context, statement string) error
}

// Exec runs statements on the test database.
func (s *Server) Exec(t testing.TB, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		var err error
		if s.exec != nil {
			err = s.exec(t.Context(), statement)
		} else {
			_, err = s.DB.ExecContext(t.Context(), statement)
		}
		if err != nil {
			t.Fatalf("%.200s: %v", statement, err)
		}
	}
}

// Count returns the one integer that a query selects.
func (s *Server) Count(t testing.TB, query string) (count int64) {
	t.Helper()
	must(t, s.DB.QueryRowContext(t.Context(), query).Scan(&count))
	return count
}

// Missing ends a test that needs something which is not installed.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("SCHEMASCOPE_TEST_REQUIRE") == "1" {
		t.Fatalf("%s is not installed", what)
	}
	t.Skipf("%s is not installed", what)
}

// Await waits for a condition, and fails the test if it never holds.
func Await(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

const patience = 5 * time.Minute

// find returns a program's path: on PATH, or in the last folder that a pattern matches.
func find(t testing.TB, program string, folders ...string) string {
	t.Helper()
	if path, err := exec.LookPath(program); err == nil {
		return path
	}
	for _, folder := range folders {
		if matches, _ := filepath.Glob(filepath.Join(folder, program)); len(matches) > 0 {
			return slices.Max(matches)
		}
	}
	Missing(t, program)
	return ""
}

func freePort(t testing.TB) int {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// home is a server's folder. Its path is short enough for a socket, and it belongs
// to the user that the server runs as.
type home struct {
	t   testing.TB
	dir string
	// dropRoot says that the server refuses to run as root.
	dropRoot bool
}

func newHome(t testing.TB, refusesRoot bool) home {
	t.Helper()
	dir, err := os.MkdirTemp("", "server") //nolint:usetesting // Another user cannot enter t.TempDir.
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	h := home{t, dir, refusesRoot && os.Geteuid() == 0}
	h.handOver(dir)
	return h
}

// nobody is the user and group that stand in for root.
const nobody = 65534

func (h home) handOver(path string) {
	if h.dropRoot {
		must(h.t, os.Chown(path, nobody, nobody))
	}
}

func (h home) path(name string) string { return filepath.Join(h.dir, name) }

func (h home) write(name, content string) string {
	h.t.Helper()
	must(h.t, os.MkdirAll(filepath.Dir(h.path(name)), 0o755))
	must(h.t, os.WriteFile(h.path(name), []byte(content), 0o600))
	h.handOver(h.path(name))
	return h.path(name)
}

func (h home) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = h.dir
	command.Env = append(os.Environ(), "HOME="+h.dir)
	h.isolate(command)
	return command
}

func (h home) run(program string, args ...string) {
	h.t.Helper()
	if output, err := h.command(h.t.Context(), program, args...).CombinedOutput(); err != nil {
		h.t.Fatalf("%s: %v\n%s", program, err, output)
	}
}

// process is a server's process.
type process struct {
	log string
	// stop ends it with the signal given to start, and waits.
	stop   func()
	exited chan struct{}
}

func (h home) start(stopSignal os.Signal, program string, args ...string) process {
	h.t.Helper()
	log, err := os.CreateTemp(h.dir, "log")
	must(h.t, err)
	defer log.Close()
	ctx, cancel := context.WithCancel(context.Background())
	command := h.command(ctx, program, args...)
	command.Stdout, command.Stderr = log, log
	command.Cancel = func() error { return command.Process.Signal(stopSignal) }
	command.WaitDelay = 10 * time.Second
	exited := make(chan struct{})
	started := process{log.Name(), func() { cancel(); <-exited }, exited}
	must(h.t, command.Start())
	go func() {
		defer close(exited)
		_ = command.Wait()
	}()
	h.t.Cleanup(started.stop)
	return started
}

// await waits until a query succeeds, and shows the log of a server that exits first.
func (p process) await(t testing.TB, db *sql.DB, query string) {
	t.Helper()
	Await(t, "the server to start", func() bool {
		select {
		case <-p.exited:
			log, _ := os.ReadFile(p.log)
			t.Fatalf("the server exited:\n%s", log[max(0, len(log)-4000):])
		default:
		}
		var one int
		return db.QueryRowContext(t.Context(), query).Scan(&one) == nil
	})
}

func openDB(t testing.TB, driver, source string) *sql.DB {
	t.Helper()
	db, err := sql.Open(driver, source)
	must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// Connect returns a writable connection to a database that needs no starting.
func Connect(t testing.TB, driver, source string) *Server {
	t.Helper()
	return &Server{DB: openDB(t, driver, source)}
}
