//go:build window && linux

package windowtest

import (
	_ "embed"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

//go:embed testdata/dragsource.c
var dragSourceCode string

// Drop drags a file from another program's window, and lets go once the app shows that it has noticed.
func (w *Window) Drop(path string) {
	w.t.Helper()
	file := url.URL{Scheme: "file", Path: path}
	source := w.display.command(buildDragSource(w.t), file.String())
	stopSource := start(w.t, source)
	sourceID := w.display.focus("Drag source")

	w.display.xdotool("mousemove", "--window", sourceID, 20, 20, "mousedown", 1)
	for step := 1; step <= 4; step++ {
		w.display.xdotool("mousemove", "--window", sourceID, 20+10*step, 20+10*step)
	}
	const feedback = ".dragging, .drop-overlay"
	wiggle := 0
	w.Await("the page to notice the drag", func() bool {
		wiggle = 10 - wiggle
		w.display.xdotool("mousemove", "--window", w.id, 600+wiggle, 400)
		return len(w.Texts(feedback)) > 0
	})

	w.display.xdotool("mousemove", "--window", w.id, 620, 410, "mouseup", 1)
	w.WaitForAll(feedback)
	stopSource()
	w.display.focus(windowTitle)
}

func buildDragSource(t testing.TB) (program string) {
	t.Helper()
	flags, err := exec.Command("pkg-config", "--cflags", "--libs", "gtk+-3.0").Output()
	check(t, err)
	program = filepath.Join(t.TempDir(), "dragsource")
	compiler := exec.Command("cc", append([]string{"-o", program, "-x", "c", "-"}, strings.Fields(string(flags))...)...)
	compiler.Stdin = strings.NewReader(dragSourceCode)
	if output, err := compiler.CombinedOutput(); err != nil {
		t.Fatalf("compile the drag source: %v: %s", err, output)
	}
	return program
}
