//go:build !linux

package subprocess

import "syscall"

func tiedToParent() *syscall.SysProcAttr { return Detached() }
