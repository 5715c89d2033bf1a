package worker

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached starts the worker with no console window, out of reach of the terminal's Ctrl-C.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}
