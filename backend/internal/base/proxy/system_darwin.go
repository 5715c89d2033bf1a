package proxy

import (
	"context"
	"os/exec"
)

// readSettings runs scutil, because the command line is built without cgo and so cannot call the system.
func readSettings(ctx context.Context) settings {
	output, _ := exec.CommandContext(ctx, "/usr/sbin/scutil", "--proxy").Output()
	return fromScutil(string(output))
}
