//go:build !linux

package testserver

import "os/exec"

func handOver(string) error { return nil }

func isolate(*exec.Cmd) {}
