package subprocess

import "syscall"

// tiedToParent has the system kill the program if its guard is killed. Linux sends the signal when the thread
// that started the program ends, and during init that is the main thread.
func tiedToParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
