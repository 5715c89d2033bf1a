//go:build window && linux

package windowtest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/testing/keyringtest"
)

const (
	binaryVariable = "SQL_AGENT_WINDOW_BINARY"
	windowTitle    = "SQL Query Agent"
)

// Desktop is one user's computer: a display, a session bus with a keyring, and a home folder.
type Desktop struct {
	// Home holds every file that the app writes, WebKit's too.
	Home string

	t       testing.TB
	display *display
	binary  string
	env     []string
}

// NewDesktop starts a desktop that ends with the test. The app gets the NAME=value
// pairs in env, and nothing from the test's own environment.
func NewDesktop(t testing.TB, env ...string) *Desktop {
	t.Helper()
	binary := os.Getenv(binaryVariable)
	if !filepath.IsAbs(binary) {
		t.Fatalf("set %s to the absolute path of the built app", binaryVariable)
	}
	home := t.TempDir()
	display := startDisplay(t, home)
	return &Desktop{
		Home: home, t: t, display: display, binary: binary,
		env: slices.Concat(display.env, keyringtest.Start(t).Env,
			[]string{"SQL_AGENT_HOME=" + filepath.Join(home, "app")}, env),
	}
}

// Command prepares another program to run on this desktop, with its keyring and its variables.
func (d *Desktop) Command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Env = d.env
	return command
}

// Launch starts the app and waits for its first screen or, given a file, for that to open.
func (d *Desktop) Launch(args ...string) *Window {
	d.t.Helper()
	w, address := d.start(d.binary, args...)
	w.id = d.display.focus(windowTitle)
	w.inspector = d.connect(address)
	w.WaitFor("main", "")
	if len(args) > 0 {
		w.Await("the file to open", func() bool { return len(w.Texts("aside, [role=dialog]")) > 0 })
	}
	return w
}

// start runs a program on the desktop, and also returns the address of its inspector.
func (d *Desktop) start(program string, args ...string) (w *Window, address string) {
	d.t.Helper()
	address = freeAddress(d.t)
	app := d.display.command(program, args...)
	app.Env = append(slices.Clone(d.env), "WEBKIT_INSPECTOR_HTTP_SERVER="+address)
	app.Dir, app.Stderr = d.Home, d.t.Output()
	w = &Window{t: d.t, display: d.display, stop: start(d.t, app)}
	w.process = app.Process
	return w, address
}

// LaunchAgain starts a second copy in a folder, and waits for it to end without a failure.
func (d *Desktop) LaunchAgain(folder string, args ...string) {
	d.t.Helper()
	app := d.display.command(d.binary, args...)
	app.Env, app.Dir = d.env, folder
	check(d.t, app.Start())
	overdue := time.AfterFunc(patience, func() { _ = app.Process.Kill() })
	err := app.Wait()
	if !overdue.Stop() {
		d.t.Fatal("the second launch did not end")
	}
	check(d.t, err)
}

func (d *Desktop) connect(address string) (page *inspector) {
	d.t.Helper()
	var err error
	connected := eventually(patience, func() bool {
		// A connection made before the page exists stays silent, so each try is short.
		ctx, cancel := context.WithTimeout(d.t.Context(), 2*time.Second)
		defer cancel()
		page, err = dialInspector(ctx, address)
		return err == nil
	})
	if !connected {
		d.t.Fatalf("connect to the page: %v", err)
	}
	d.t.Cleanup(func() { _ = page.socket.CloseNow() })
	return page
}

// freeAddress picks a port below the range that the system hands out by itself, because a port in that range
// could be taken before the app binds it.
func freeAddress(t testing.TB) string {
	t.Helper()
	for range 100 {
		if listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", 20000+rand.IntN(10000))); err == nil {
			defer listener.Close()
			return listener.Addr().String()
		}
	}
	t.Fatal("no port is free")
	return ""
}
