package conformance

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/schemascope/schemascope/internal/testserver"
	"github.com/schemascope/schemascope/pipeline"
	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/schema"
)

func oneColumn(table string) schema.Entity {
	return schema.Entity{Name: table, Fields: []schema.Field{{Name: "v"}}}
}

// mustFail wants an error of one line, in both modes, that does not show a secret.
func mustFail(t *testing.T, url, table, secret string) {
	t.Helper()
	for name, mode := range Modes {
		_, err := Profile(t.Context(), url, mode, oneColumn(table), pipeline.Options{})
		if err == nil || strings.Contains(err.Error(), secret) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s: got the error %v", name, err)
		}
		t.Log(err)
	}
}

func (e Engine) testDenied(t *testing.T) {
	if e.Deny == nil {
		t.Skip("the engine has no users")
	}
	e.create(t, "denied", []string{"v " + e.Integer}, "1")
	url := e.Deny(t)
	mustFail(t, url, "denied", "guest-secret")
	mustFail(t, strings.Replace(url, "guest-secret", "wrong-secret", 1), "denied", "wrong-secret")
}

func (e Engine) testFailing(t *testing.T) {
	if e.Failing == "" {
		t.Skip("the engine quotes no value in its errors")
	}
	e.create(t, "secrets", []string{"s " + e.Text}, "'cell-secret'")
	e.Exec(t, "CREATE VIEW failing AS "+e.Failing)
	mustFail(t, e.URL, "failing", "cell-secret")
}

func (e Engine) testCancel(t *testing.T) {
	if e.Slow == "" {
		t.Skip("no slow query is given")
	}
	e.Exec(t, "CREATE VIEW slow AS "+e.Slow)
	for name, mode := range Modes {
		if err := e.stopSlowQuery(t, mode, func(cancel func()) { cancel() }); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: an interrupt gave the error %v", name, err)
		}
		if e.Kill != nil && e.stopSlowQuery(t, mode, func(func()) { e.Kill(t) }) == nil {
			t.Errorf("%s: a killed query gave a report", name)
		}
	}
}

// stopSlowQuery returns the error of a profile that is stopped midway.
func (e Engine) stopSlowQuery(t *testing.T, mode readers.Pushdown, stop func(cancel func())) error {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error, 1)
	go func() {
		_, err := Profile(ctx, e.URL, mode, oneColumn("slow"), pipeline.Options{})
		ended <- err
	}()
	if e.Running == nil {
		time.Sleep(200 * time.Millisecond)
	} else {
		testserver.Await(t, "the query to start", func() bool { return len(ended) > 0 || e.Running(t) })
		defer testserver.Await(t, "the server to stop the query", func() bool { return !e.Running(t) })
	}
	stop(cancel)
	return <-ended
}
