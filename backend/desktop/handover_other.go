//go:build !linux

package desktop

// HandOver leaves a second launch to Wails, which ends it properly on this system.
func (*Program) HandOver() bool { return false }
