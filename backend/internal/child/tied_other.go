//go:build !linux

package child

import "syscall"

func tiedToParent() *syscall.SysProcAttr { return Detached() }
