//go:build unix

package worker

import "syscall"

// detached gives the worker a process group of its own, out of reach of the terminal's Ctrl-C.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
