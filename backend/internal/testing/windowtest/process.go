//go:build window && linux

package windowtest

import (
	"os/exec"
	"sync"
	"syscall"
	"testing"
	"time"
)

// patience is generous because it is only used up by a test that fails.
const patience = 60 * time.Second

// start runs a command until the test ends or stop is called. Its children end with it.
func start(t testing.TB, command *exec.Cmd) (stop func()) {
	t.Helper()
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
	command.WaitDelay = time.Second
	check(t, command.Start())
	stop = sync.OnceFunc(func() {
		group := -command.Process.Pid
		_ = syscall.Kill(group, syscall.SIGTERM)
		force := time.AfterFunc(5*time.Second, func() { _ = syscall.Kill(group, syscall.SIGKILL) })
		defer force.Stop()
		_ = command.Wait()
	})
	t.Cleanup(stop)
	return stop
}

// eventually reports whether the condition came to hold within the limit.
func eventually(limit time.Duration, condition func() bool) bool {
	for deadline := time.Now().Add(limit); !condition(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
