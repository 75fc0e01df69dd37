//go:build !linux

package testserver

import "os/exec"

func (home) isolate(*exec.Cmd) {}
