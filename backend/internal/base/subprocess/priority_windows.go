package subprocess

import "golang.org/x/sys/windows"

// LowerPriority makes a Detached child give way to other programs. If that fails, the child runs as usual.
func LowerPriority(pid int) {
	if process, err := windows.OpenProcess(windows.PROCESS_SET_INFORMATION, false, uint32(pid)); err == nil {
		_ = windows.SetPriorityClass(process, windows.BELOW_NORMAL_PRIORITY_CLASS)
		_ = windows.CloseHandle(process)
	}
}
