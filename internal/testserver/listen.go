package testserver

import (
	"net"
	"testing"
)

// Listen answers each connection to the address that it returns, one at a time, and
// then hangs up. It stands in for the first words of an engine that has no server here.
func Listen(t testing.TB, answer func(net.Conn)) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			answer(conn)
			_ = conn.Close()
		}
	}()
	return listener.Addr().String()
}
