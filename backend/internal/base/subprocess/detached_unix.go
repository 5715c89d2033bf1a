//go:build unix

package subprocess

import "syscall"

// Detached gives a child a process group of its own, out of reach of the terminal's Ctrl-C.
func Detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
