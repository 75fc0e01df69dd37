package testserver

import (
	"os"
	"os/exec"
	"testing"
)

// Python runs a script in dir with the interpreter that SCHEMASCOPE_TEST_PYTHON names,
// and returns what it prints. That one must have pyarrow, jsonschema and frictionless.
func Python(t testing.TB, dir, script string) string {
	t.Helper()
	python := os.Getenv("SCHEMASCOPE_TEST_PYTHON")
	if python == "" {
		Missing(t, "a Python with pyarrow, jsonschema and frictionless (SCHEMASCOPE_TEST_PYTHON)")
	}
	command := exec.CommandContext(t.Context(), python, "-W", "ignore", "-c", script)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}
