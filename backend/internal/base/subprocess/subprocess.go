// Package subprocess starts other programs so that they do not outlive this one.
package subprocess

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
)

const guardVariable = "SQL_AGENT_PRIVATE_GUARD"

// Guarded returns a command that runs a program under a guard, which is this program started again. The guard
// kills the program once the guard's standard input closes, and the system closes that however this program
// ends. The caller must take the command's StdinPipe, and keep it open.
func Guarded(program string, args ...string) *exec.Cmd {
	// If this program cannot be found, starting the command reports the failure.
	self, _ := os.Executable()
	command := exec.Command(self, args...)
	command.Env, command.SysProcAttr = append(os.Environ(), guardVariable+"="+program), Detached()
	return command
}

// In a process that was started as a guard, init takes over before main or a test can start.
func init() {
	program := os.Getenv(guardVariable)
	if program == "" {
		return
	}
	_ = os.Unsetenv(guardVariable)
	command := exec.Command(program, os.Args[1:]...)
	command.Stderr, command.SysProcAttr = os.Stderr, tiedToParent()
	ended := make(chan os.Signal, 1)
	signal.Notify(ended, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	if err := command.Start(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		ended <- syscall.SIGHUP
	}()
	go func() {
		<-ended
		_ = command.Process.Kill()
	}()
	_ = command.Wait()
	os.Exit(0)
}
