//go:build window && linux

package windowtest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/testing/built"
)

// Window is the running app. A method that cannot do its job fails the test.
type Window struct {
	t         testing.TB
	display   *display
	id        string
	inspector *inspector
	stop      func()
	process   *os.Process
	// clicked and clickedAt say where and when the last click was.
	clicked   point
	clickedAt time.Time
}

// Quit ends the app.
func (w *Window) Quit() { w.stop() }

// Kill ends the app with no warning, as a crash would, and fails if any of its processes stays.
func (w *Window) Kill() {
	w.t.Helper()
	check(w.t, w.process.Kill())
	if left := built.Family(w.process.Pid).Left(); len(left) > 0 {
		w.t.Errorf("the app left %q", left)
	}
	w.stop()
}

// Size returns the size of the window, including its menu bar.
func (w *Window) Size() (width, height int) {
	w.t.Helper()
	output, err := w.display.command("xdotool", "getwindowgeometry", w.id).Output()
	check(w.t, err)
	_, size, _ := strings.Cut(string(output), "Geometry: ")
	_, err = fmt.Sscanf(size, "%dx%d", &width, &height)
	check(w.t, err)
	return width, height
}

// Resize sets the window's size, and moves it to the corner so that all of it is on the screen.
func (w *Window) Resize(width, height int) {
	w.t.Helper()
	w.display.xdotool("windowmove", w.id, 0, 0, "windowsize", "--sync", w.id, width, height)
}

// Texts returns the text of each element that is laid out and matches the CSS selector.
func (w *Window) Texts(selector string) (texts []string) {
	w.t.Helper()
	w.call(&texts, `selector => [...document.querySelectorAll(selector)]
		.filter(element => element.getClientRects().length > 0)
		.map(element => (element.value || element.innerText || element.textContent).trim())`, selector)
	return texts
}

// WaitFor waits until an element that matches the selector holds the text.
func (w *Window) WaitFor(selector, text string) {
	w.t.Helper()
	w.Await(fmt.Sprintf("%q in %s", text, selector), func() bool {
		return slices.ContainsFunc(w.Texts(selector), func(got string) bool { return strings.Contains(got, text) })
	})
}

// WaitForAll waits until the elements that match the selector have exactly these texts.
// With no texts, it waits until there is no such element.
func (w *Window) WaitForAll(selector string, texts ...string) {
	w.t.Helper()
	if !eventually(patience, func() bool { return slices.Equal(w.Texts(selector), texts) }) {
		w.t.Fatalf("%s shows %q, want %q", selector, w.Texts(selector), texts)
	}
}

// WaitForAnswer waits until the nth question, counting from 1, has ended, and returns its status.
func (w *Window) WaitForAnswer(n int, limit time.Duration) (status string) {
	w.t.Helper()
	w.await(limit, fmt.Sprintf("answer %d", n), func() bool {
		w.call(&status, `n => document.querySelectorAll('.answer')[n - 1]?.dataset.status ?? 'running'`, n)
		return status != "running"
	})
	return status
}

// Screenshot saves the window as a PNG file, once its charts are drawn.
func (w *Window) Screenshot(path string) {
	w.t.Helper()
	w.WaitForAll("figure [role=img]:not(:has(svg))")
	var painted bool
	w.call(&painted, `() => {
		requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(() => window.painted = true, 200)))
		return window.painted = false
	}`)
	w.Await("a repaint", func() bool { w.call(&painted, `() => window.painted`); return painted })
	w.display.run("import", "-window", w.id, path)
}

// Await waits for a condition, for as long as anything on the page may take.
func (w *Window) Await(what string, condition func() bool) {
	w.t.Helper()
	w.await(patience, what, condition)
}

func (w *Window) await(limit time.Duration, what string, condition func() bool) {
	w.t.Helper()
	if !eventually(limit, condition) {
		w.t.Fatalf("gave up waiting for %s; the page shows:\n%s", what, strings.Join(w.Texts("body"), ""))
	}
}

// call runs a JavaScript function in the page, and decodes what it returns into result.
func (w *Window) call(result any, function string, args ...any) {
	w.t.Helper()
	encoded, err := json.Marshal(append([]any{}, args...))
	check(w.t, err)
	ctx, cancel := context.WithTimeout(w.t.Context(), patience)
	defer cancel()
	check(w.t, w.inspector.evaluate(ctx, fmt.Sprintf("(%s)(...%s)", function, encoded), result))
}
