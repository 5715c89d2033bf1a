//go:build window && linux

package windowtest_test

import (
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/testing/llmtest"
)

func TestAnInvestigationUnderANoteAndAHiddenColumn(t *testing.T) {
	model := llmtest.NewServer(t,
		llmtest.Call("ask_sql_agent", `{"question": "What is the amount for each country?"}`),
		llmtest.Query("SELECT country, sum(amount) AS amount FROM orders GROUP BY 1 ORDER BY 2 DESC"),
		llmtest.Text("France leads."),
		llmtest.Text("France leads, and Peru follows with 800 [1]."))
	w := desktopWith(t, model, "SQL_AGENT_MEMORY_ENABLED=true").Launch(ordersFile(t))

	w.Click("Notes")
	w.Click("Add a note")
	w.Fill("Note", "Amounts are in euros")
	w.Click("Save")
	w.WaitFor(dialog+" li", "Amounts are in euros")
	w.Click("Describe one")
	keep(w, "notes")
	w.Press("Escape")
	w.Click("Privacy")
	w.Click("day")
	keep(w, "privacy")
	w.Click("Save")

	w.Fill("Your question", "Where do we sell?")
	w.Click("Investigate")
	w.Click("Show finding 1")
	w.WaitFor(chartTexts, "Peru")
	keep(w, "report")
	sent := model.Requests()[1].Body
	if !strings.Contains(sent, "Amounts are in euros") || strings.Contains(sent, "2022-08") {
		t.Errorf("the agent was sent %s", sent)
	}
}
