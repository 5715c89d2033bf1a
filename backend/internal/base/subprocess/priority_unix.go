//go:build unix

package subprocess

import "syscall"

// LowerPriority makes a Detached child give way to other programs. If that fails, the child runs as usual.
func LowerPriority(pid int) {
	// On Linux each thread has a priority of its own, and only the process group covers them all.
	_ = syscall.Setpriority(syscall.PRIO_PGRP, pid, 15)
}
