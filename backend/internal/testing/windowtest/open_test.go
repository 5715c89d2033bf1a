//go:build window && linux

package windowtest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/testing/llmtest"
)

func TestDropAskAndFollowUp(t *testing.T) {
	model := llmtest.NewServer(t,
		llmtest.Query("SELECT country, sum(amount) AS revenue FROM orders GROUP BY 1 ORDER BY 2 DESC"),
		llmtest.Text("**France** brought in the most."),
		llmtest.Query("SELECT count(*) AS orders FROM orders WHERE country = 'France'"),
		llmtest.Text("It placed 2 orders."))
	w := desktopWith(t, model).Launch()

	w.Drop(ordersFile(t))
	w.WaitFor("aside", "Read-only")
	w.WaitFor(tables, "orders\n4")

	w.Ask("Which country brought in the most?")
	w.WaitForAll(prose, "France brought in the most.")
	w.WaitForAll(cells, "France", "1,200.30", "Peru", "800.00", "Japan", "45.55")
	w.WaitFor(chartTexts, "Peru")
	w.Click("How this was worked out")
	w.WaitFor("details[open] pre", "sum(amount)")

	w.Ask("And how many orders?")
	w.WaitFor(prose, "It placed 2 orders.")
	w.WaitForAll(figures, "2")
	if followUp := model.Requests()[2].Body; !strings.Contains(followUp, "Which country brought in the most?") {
		t.Errorf("the follow-up went without the first question: %s", followUp)
	}
}

func TestBadDropLeavesTheOpenDatabase(t *testing.T) {
	notes := filepath.Join(t.TempDir(), "notes.db")
	if err := os.WriteFile(notes, []byte("Buy milk.\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	w := desktopWith(t, llmtest.NewServer(t)).Launch(ordersFile(t))
	w.Fill("Your question", "Half a thought")

	w.Drop(notes)

	w.WaitFor(alert, "Could not open “notes.db”")
	w.WaitFor(tables, "orders")
	w.WaitForAll("textarea", "Half a thought")
}

func TestSampleThenPickerKeepsBothOpen(t *testing.T) {
	model := llmtest.NewServer(t, llmtest.Query("SELECT count(*) FROM customers"), llmtest.Text("Quite a few."))
	w := desktopWith(t, model).Launch()

	w.Click("Try a sample")
	w.WaitFor(tables, "customers")
	sample := w.Texts("aside header .name")[0]
	w.Click(w.Texts("[aria-label='Suggested questions'] button")[0])
	w.WaitForAll(prose, "Quite a few.")

	w.Click(sample)
	w.Click("Open another file")
	w.ChooseFile(ordersFile(t))
	w.WaitForAll(tables+" .name", "orders")
	w.WaitForAll(prose)

	w.Click(w.Texts("aside header .name")[0])
	w.Click(sample)
	w.WaitForAll(prose, "Quite a few.")
}
