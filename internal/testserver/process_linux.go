package testserver

import (
	"os"
	"os/exec"
	"syscall"
)

// nobody runs the servers when the tests run as root, which most of them refuse.
const nobody = 65534

func handOver(path string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	return os.Chown(path, nobody, nobody)
}

// isolate drops root, and ties the server's life to that of a test that may crash.
func isolate(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if os.Geteuid() == 0 {
		command.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
}
