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

// Guarded is a command that runs a program under a guard: this program, started again. The guard kills it
// once its standard input closes, which the system sees to however this program ends. The caller takes StdinPipe.
func Guarded(program string, args ...string) *exec.Cmd {
	self, _ := os.Executable() // without it, starting fails
	command := exec.Command(self, args...)
	command.Env, command.SysProcAttr = append(os.Environ(), guardVariable+"="+program), Detached()
	return command
}

// A guard takes over here, before main or a test starts.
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
