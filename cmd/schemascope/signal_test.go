//go:build unix

package main

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestInterruptEndsAStalledRunAndLeavesNothing(t *testing.T) {
	command := exec.Command("schemascope", "-", "-o", "report.json", "-o", "yaml", "--temp-dir", ".")
	var printed bytes.Buffer
	command.Dir, command.Stdout, command.Stderr = t.TempDir(), &printed, &printed
	input, err := command.StdinPipe()
	must(t, err)
	must(t, command.Start())
	// This is more than a pipe holds, so once it is written the command is reading.
	_, err = input.Write(bytes.Repeat([]byte("a,b\n"), 1<<18)[2:])
	must(t, err)
	must(t, command.Process.Signal(os.Interrupt))
	_ = command.Wait()

	left, err := os.ReadDir(command.Dir)
	must(t, err)
	if status := command.ProcessState.ExitCode(); status != 130 || printed.Len() > 0 || len(left) > 0 {
		t.Errorf("status %d, output %q, files %v", status, &printed, left)
	}
}

func TestClosedPipeIsNoError(t *testing.T) {
	for kinds, want := range map[string]int{"type": 0, "malformed": 1} {
		reader, writer, err := os.Pipe()
		must(t, err)
		must(t, reader.Close())
		command := exec.Command("schemascope", "-", "--quiet", "--fail-on", kinds)
		var complaint bytes.Buffer
		command.Stdin, command.Stdout, command.Stderr = strings.NewReader("a,b\n1,2\n3\n"), writer, &complaint
		_ = command.Run()
		must(t, writer.Close())
		if status := command.ProcessState.ExitCode(); status != want || complaint.Len() > 0 {
			t.Errorf("--fail-on %s: status %d, and %q", kinds, status, &complaint)
		}
	}
}
