//go:build window && linux

package windowtest_test

import (
	"os"
	"path/filepath"
	"testing"

	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/windowtest"
)

// keep saves a screenshot, if a folder is named for them.
func keep(w *windowtest.Window, name string) {
	if folder := os.Getenv("SQL_AGENT_WINDOW_SCREENSHOTS"); folder != "" {
		w.Screenshot(filepath.Join(folder, name+".png"))
	}
}

func TestChoosingAReadingTracingAFigureAndDoubleChecking(t *testing.T) {
	model := llmtest.NewServer(t,
		llmtest.Call("ask_user", `{"question": "Best by what?", "choices": ["By amount", "By number of orders"]}`),
		llmtest.Query("SELECT country, sum(amount) AS amount FROM orders GROUP BY 1 ORDER BY 2 DESC"),
		llmtest.Text("France leads, and Peru follows with 800."),
		llmtest.Text("SELECT country, avg(amount) * count(*) FROM orders GROUP BY country"),
		llmtest.Text("SELECT country, max(amount) FROM orders GROUP BY country"))
	w := desktopWith(t, model).Launch(ordersFile(t))

	w.Ask("Which country is best?")
	w.WaitFor(prose, "Best by what?")
	keep(w, "choices")
	w.Click("By amount")
	w.WaitFor("article:last-child .figure", "800")

	w.Point("article:last-child .figure")
	w.WaitForAll("[role=gridcell].lit", "800.00")
	keep(w, "lit")

	w.Click("Double-check")
	w.WaitFor(".double-check", "gave a different result")
	w.WaitFor(".double-check", "Way 1: Gave the same result")
	w.Click("How this was worked out")
	w.WaitFor("article:last-child details[open]", "for each country")
	keep(w, "checked")
}

func TestWarningsStandBesideTheAnswer(t *testing.T) {
	model := llmtest.NewServer(t,
		llmtest.Query("SELECT sum(id) / count(*) AS ratio FROM orders"), llmtest.Text("It is 57."),
		llmtest.Text("It is 58."))
	w := desktopWith(t, model).Launch(ordersFile(t))

	w.Ask("What is the ratio?")
	w.WaitFor(".answer", "rounded down")
	w.WaitFor(".answer", "the app worded this itself")
	w.WaitForAll(".figure.unverified")
	keep(w, "warnings")
}
