package subprocess

import "syscall"

// tiedToParent covers a guard that is itself killed. The signal follows the starting thread, which in init is the main one.
func tiedToParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
