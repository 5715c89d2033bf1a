//go:build window && linux

package windowtest

import (
	"fmt"
	"time"
)

// locateControl gives the middle of the last control whose name starts with the text,
// or null while that is missing, disabled or covered.
const locateControl = `name => {
	const nameOf = control => control.ariaLabel ?? control.innerText.trim()
	const controls = 'button, summary, label, textarea, [role=menuitem], [role=option], [role=grid]'
	const control = [...document.querySelectorAll(controls)]
		.findLast(control => !control.disabled && nameOf(control).startsWith(name))
	if (!control) return null
	control.scrollIntoView({ block: 'nearest' })
	const { left, top, width, height } = control.getBoundingClientRect()
	const x = Math.round(left + width / 2), y = Math.round(top + height / 2)
	return control.contains(document.elementFromPoint(x, y)) ? { x, y } : null
}`

type point struct{ X, Y int }

// Two clicks that are further apart than either of these are not a double click, of which a button heeds only half.
const (
	doubleClickDistance = 10
	doubleClickTime     = 500 * time.Millisecond
)

// Click clicks the control whose name starts with this text, once it has stopped moving.
func (w *Window) Click(name string) {
	w.t.Helper()
	var before point
	w.Await(fmt.Sprintf("the control %q", name), func() bool {
		var now point
		w.call(&now, locateControl, name)
		if now == before || now == (point{}) {
			return now != point{}
		}
		// The control may move while the pointer does, so it is looked for once more afterwards.
		before = now
		w.moveTo(now)
		if dx, dy := now.X-w.clicked.X, now.Y-w.clicked.Y; max(dx, -dx, dy, -dy) <= doubleClickDistance {
			time.Sleep(time.Until(w.clickedAt.Add(doubleClickTime)))
		}
		return false
	})
	w.display.xdotool("click", 1)
	w.clicked, w.clickedAt = before, time.Now()
}

// moveTo moves the pointer to a point of the page. The page begins below the window's menu bar.
func (w *Window) moveTo(at point) {
	w.t.Helper()
	var pageHeight int
	w.call(&pageHeight, `() => innerHeight`)
	_, height := w.Size()
	w.display.xdotool("mousemove", "--window", w.id, at.X, at.Y+height-pageHeight)
}

// Point moves the pointer onto the first element that matches a selector.
func (w *Window) Point(selector string) {
	w.t.Helper()
	var at point
	w.call(&at, `selector => {
		const element = document.querySelector(selector)
		element.scrollIntoView({ block: 'nearest', behavior: 'instant' })
		const { left, top, width, height } = element.getBoundingClientRect()
		return { x: Math.round(left + width / 2), y: Math.round(top + height / 2) }
	}`, selector)
	w.moveTo(at)
}

// OpenFileMenu clicks the first menu of the menu bar.
func (w *Window) OpenFileMenu() {
	w.t.Helper()
	w.display.xdotool("mousemove", "--window", w.id, 15, 10, "click", 1)
}

// Press presses keys, named as xdotool names them: Return, ctrl+a.
func (w *Window) Press(keys ...string) {
	w.t.Helper()
	for _, key := range keys {
		w.display.xdotool("key", key)
	}
}

// Fill replaces the text of the field with this label.
func (w *Window) Fill(label, text string) {
	w.t.Helper()
	w.Click(label)
	w.WaitFor(":is(input, textarea):focus", "")
	w.Press("ctrl+a")
	w.display.xdotool("type", "--delay", 4, "--", text)
	w.WaitForAll(":focus", text)
}

// Ask types a question and sends it.
func (w *Window) Ask(question string) {
	w.t.Helper()
	w.Fill("Your question", question)
	w.Press("Return")
}

// ChooseFile answers the system's file dialog.
func (w *Window) ChooseFile(path string) {
	w.t.Helper()
	w.Choose("Open a database", path)
}

// Choose answers the system's dialog for opening a file, given the dialog's title.
func (w *Window) Choose(title, path string) {
	w.t.Helper()
	w.answerDialog(title, "ctrl+l", path)
}

// CancelSaving closes the system's dialog for saving.
func (w *Window) CancelSaving() {
	w.t.Helper()
	w.display.focus("Save as")
	w.Await("the file dialog to close", func() bool {
		w.Press("Escape")
		return eventually(time.Second, func() bool { return w.display.find("Save as") == "" })
	})
	w.display.focus(windowTitle)
}

// SaveAs answers the system's dialog for saving.
func (w *Window) SaveAs(path string) {
	w.t.Helper()
	w.answerDialog("Save as", "ctrl+a", path)
}

func (w *Window) answerDialog(title, keyToType, path string) {
	w.t.Helper()
	w.display.focus(title)
	w.Press(keyToType)
	w.display.xdotool("type", "--", path)
	// The dialog ignores Return until it has looked the path up.
	w.Await("the file dialog to close", func() bool {
		w.Press("Return")
		return eventually(time.Second, func() bool { return w.display.find(title) == "" })
	})
	w.display.focus(windowTitle)
}
