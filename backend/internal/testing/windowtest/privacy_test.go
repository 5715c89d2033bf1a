//go:build window && linux

package windowtest_test

import (
	"path/filepath"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/testing/llmtest"
)

func TestAHiddenColumnStaysHiddenWhenItsFileIsAddedOrExportedAgain(t *testing.T) {
	model := llmtest.NewServer(t)
	model.Respond(llmtest.Answering("SELECT Name FROM staff", "Here they are."))
	// The test's server stands in for a hosted provider.
	desktop := desktopWith(t, model, "SQL_AGENT_MODEL_PROVIDER=openrouter", "OPENROUTER_API_KEY=key",
		"OPENROUTER_BASE_URL="+model.URL, "SQL_AGENT_MEMORY_ENABLED=true")
	staff, depts := filepath.Join(t.TempDir(), "staff.csv"), filepath.Join(t.TempDir(), "depts.csv")
	const rows = "Name,Dept,Salary,Diagnosis\nAnn,Sales,51234,zebrapox\nBo,Sales,61234,zebrapox\n"
	writeFile(t, staff, rows)
	writeFile(t, depts, "Dept,Floor\nSales,2\nStores,1\n")
	writeFile(t, filepath.Join(filepath.Dir(depts), "depts.memory.md"), "- Salaries are yearly.\n- Floor 1 is let.\n")

	w := desktop.Launch(staff)
	w.Click("Looks right")
	w.WaitFor("main", "“Salary” and “Diagnosis” may be personal")
	keep(w, "privacy-offer")
	w.Click("Choose what to hide")
	w.Click("Save")
	w.WaitForAll(dialog)
	w.Quit()

	w = desktop.Launch(depts)
	w.Click("Looks right")
	w.WaitForAll(tables+" .name", "depts")
	w.Drop(staff)
	w.Click("Looks right")
	w.WaitForAll(tables+" .name", "depts", "staff")
	w.Click("Notes")
	w.WaitFor(dialog, "Held back")
	keep(w, "privacy-notes")
	w.Press("Escape")

	writeFile(t, staff, strings.Replace(rows, "Salary", "Salary (EUR)", 1))
	w.Ask("Who works here?")
	w.WaitForAll(cells, "Ann", "Bo")
	w.WaitFor("main", "The model sees only names until you decide")
	keep(w, "privacy-doubt")
	w.Click("Decide what it may see")
	w.WaitFor(dialog, "No longer found")
	keep(w, "privacy-decide")
	w.Click("Salary in staff")
	w.Click("Save")
	w.WaitForAll(dialog)
	w.Ask("Who works here now?")
	w.WaitFor("article:last-of-type", "Here they are.")

	for _, request := range model.Requests() {
		if strings.Contains(request.Body, "1234") || strings.Contains(request.Body, "zebrapox") {
			t.Errorf("the model was sent %s", request.Body)
		}
	}
}
