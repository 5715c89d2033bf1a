//go:build window && linux

package windowtest

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// display is a private X server with a window manager, which end with the test.
type display struct {
	t testing.TB
	// env leads a program to this display, and to none of the user's files or services.
	env []string
}

func startDisplay(t testing.TB, home string) *display {
	t.Helper()
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1920x1200x24", "-nolisten", "tcp", "-noreset")
	output, err := server.StdoutPipe()
	check(t, err)
	start(t, server)
	number, err := bufio.NewReader(output).ReadString('\n')
	check(t, err)

	d := &display{t: t, env: []string{
		"DISPLAY=:" + strings.TrimSpace(number),
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + home,
		"LANG=C.UTF-8",
		"DBUS_SESSION_BUS_ADDRESS=disabled:",
		"NO_AT_BRIDGE=1",
		"GSETTINGS_BACKEND=memory",
	}}

	ready := filepath.Join(t.TempDir(), "ready")
	start(t, d.command("openbox", "--sm-disable", "--startup", fmt.Sprintf("touch %q", ready)))
	if !eventually(patience, func() bool { _, err := os.Stat(ready); return err == nil }) {
		t.Fatal("the window manager did not start")
	}
	return d
}

func (d *display) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Env = d.env
	return command
}

func (d *display) run(program string, args ...any) {
	d.t.Helper()
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = fmt.Sprint(arg)
	}
	output, err := d.command(program, words...).CombinedOutput()
	if err != nil {
		d.t.Fatalf("%s %v: %v: %s", program, words, err, output)
	}
}

func (d *display) xdotool(args ...any) {
	d.t.Helper()
	d.run("xdotool", args...)
}

// find returns the id of the visible window with this title, or "".
func (d *display) find(title string) string {
	output, _ := d.command("xdotool", "search", "--onlyvisible", "--limit", "1", "--name", "^"+title+"$").Output()
	return strings.TrimSpace(string(output))
}

// focus waits for the window with this title, gives it the keyboard and returns its id.
func (d *display) focus(title string) (id string) {
	d.t.Helper()
	if !eventually(patience, func() bool { id = d.find(title); return id != "" }) {
		d.t.Fatalf("no window called %q appeared", title)
	}
	d.xdotool("windowactivate", "--sync", id)
	return id
}
