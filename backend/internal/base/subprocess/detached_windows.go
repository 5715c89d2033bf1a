package subprocess

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// Detached starts a child with no console window, out of reach of the terminal's Ctrl-C.
func Detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}
