package testserver

import (
	"os/exec"
	"syscall"
)

// isolate drops root, and ties the server's life to that of a test that may crash.
func (h home) isolate(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if h.dropRoot {
		command.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
}
