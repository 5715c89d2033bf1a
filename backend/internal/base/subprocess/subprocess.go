// Package subprocess starts other programs so that they do not outlive this one.
package subprocess

import (
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"
)

const guardVariable = "SQL_AGENT_PRIVATE_GUARD"

// A guard exits with its program's code or, as a shell does, with signalled plus the signal that ended it.
const signalled = 128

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
	if status, ok := command.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		os.Exit(signalled + int(status.Signal()))
	}
	os.Exit(command.ProcessState.ExitCode())
}

// Ending says how the program of a Guarded command ended, once the command has been waited for.
func Ending(state *os.ProcessState) string {
	const lastSignal = 64
	switch code := state.ExitCode(); {
	case code == -1:
		return state.String()
	case runtime.GOOS != "windows" && code > signalled && code <= signalled+lastSignal:
		return fmt.Sprintf("exit code %d, signal: %v", code, syscall.Signal(code-signalled))
	case uint32(code) > math.MaxUint16:
		// Windows' own codes are known by their hexadecimal form.
		return fmt.Sprintf("exit code 0x%X", uint32(code))
	default:
		return fmt.Sprintf("exit code %d", code)
	}
}
