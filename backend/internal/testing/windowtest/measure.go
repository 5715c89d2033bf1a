//go:build window && linux

package windowtest

import (
	"time"

	"sqlqueryagent/backend/internal/testing/built"
)

// settling is long enough for a program to finish starting.
const settling = 5 * time.Second

// MeasureLaunch starts any Wails program. It gives the time until its page first shows something,
// and its memory in MB once it is idle.
func (d *Desktop) MeasureLaunch(program string) (toPaint time.Duration, memory float64) {
	d.t.Helper()
	started := time.Now()
	w, address := d.start(program)
	defer w.Quit()
	// The inspector costs time and memory, so it comes in afterwards.
	time.Sleep(settling)
	memory, w.inspector = built.Family(w.process.Pid).Memory(), d.connect(address)
	var painted float64
	w.call(&painted,
		`() => performance.timeOrigin + performance.getEntriesByName('first-contentful-paint')[0].startTime`)
	return time.UnixMilli(int64(painted)).Sub(started), memory
}

// MeasureOpening hands a file to a window that has none open.
// It gives the time until the box for a question is painted.
func (w *Window) MeasureOpening(path string) time.Duration {
	w.t.Helper()
	time.Sleep(settling / 5)
	var milliseconds float64
	w.call(&milliseconds, `path => {
		const started = performance.now()
		new MutationObserver((_, observer) => {
			if (!document.querySelector('textarea')) return
			observer.disconnect()
			requestAnimationFrame(() => setTimeout(() => window.took = performance.now() - started))
		}).observe(document.body, { childList: true, subtree: true })
		runtime.EventsEmit('files', [path])
		return window.took = 0
	}`, path)
	time.Sleep(settling / 5)
	w.Await("the file to open", func() bool { w.call(&milliseconds, `() => window.took`); return milliseconds > 0 })
	return time.Duration(milliseconds * float64(time.Millisecond))
}
