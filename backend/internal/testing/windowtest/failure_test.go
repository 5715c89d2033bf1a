//go:build window && linux

package windowtest_test

import (
	"net/http"
	"testing"

	"sqlqueryagent/backend/internal/testing/llmtest"
)

func TestStop(t *testing.T) {
	model := llmtest.NewServer(t,
		llmtest.Query("SELECT count(*) AS orders FROM orders"),
		llmtest.Hang("There are, as far as I can tell from the orders in this database, "),
		llmtest.Query("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n, orders"))
	w := desktopWith(t, model).Launch(ordersFile(t))

	w.Ask("How many orders?")
	w.WaitForAll(figures, "4")
	w.WaitFor(".draft", "There are")
	w.Click("Stop")
	w.WaitFor(".answer", "You stopped this answer.")

	w.Ask("Count for ever")
	w.WaitFor("article:last-child", "Looking at orders…")
	w.Press("Escape")
	w.WaitFor("article:nth-child(2)", "You stopped this answer.")
	w.WaitForAll(alert)
}

func TestProviderErrorAndTryAgain(t *testing.T) {
	down := llmtest.Fail(http.StatusServiceUnavailable, `{"error": {"message": "overloaded"}}`)
	model := llmtest.NewServer(t, down, down, down, llmtest.Query("SELECT count(*) FROM orders"),
		llmtest.Text("There are 4."))
	w := desktopWith(t, model).Launch(ordersFile(t))

	w.Ask("How many orders?")
	w.WaitFor(alert, "Try again")
	w.Click("Try again")

	w.WaitForAll(prose, "There are 4.")
	w.WaitForAll("article h2", "How many orders?")
	w.WaitForAll(alert)
}
