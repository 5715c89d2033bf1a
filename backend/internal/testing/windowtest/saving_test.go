//go:build window && linux

package windowtest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/testing/llmtest"
)

func TestTheSaveDialogsWriteWhereTheUserChose(t *testing.T) {
	model := llmtest.NewServer(t,
		llmtest.Query("SELECT country, sum(amount) AS revenue FROM orders GROUP BY 1 ORDER BY 2 DESC"),
		llmtest.Text("France brought in the most."))
	w, folder := desktopWith(t, model).Launch(ordersFile(t)), t.TempDir()
	wantSaved := func(name, content string) {
		t.Helper()
		w.Await(name+" to hold "+content, func() bool {
			saved, _ := os.ReadFile(filepath.Join(folder, name))
			return strings.Contains(string(saved), content)
		})
	}
	w.Ask("Which country brought in the most?")
	w.WaitFor(chartTexts, "Peru")

	w.Click("Export")
	w.Click("JSON file")
	w.CancelSaving()
	for _, c := range []struct{ item, typed, name, content string }{
		{"CSV file", "revenue", "revenue.csv", "Peru,800"},
		{"Chart as PNG", "chart.png", "chart.png", "\x89PNG"},
	} {
		w.Click("Export")
		w.Click(c.item)
		w.SaveAs(filepath.Join(folder, c.typed))
		w.WaitFor("[role=status]", "“"+c.name+"”")
		wantSaved(c.name, c.content)
	}

	w.Press("ctrl+s")
	w.SaveAs(filepath.Join(folder, "report.html"))
	wantSaved("report.html", "France brought in the most.")

	// Help is the last menu, which the arrow keys reach by going left from the first.
	w.OpenFileMenu()
	w.Press("Left", "Down", "Return")
	w.SaveAs(filepath.Join(folder, "problem"))
	wantSaved("problem.txt", applog.ReportTitle)

	if saved, _ := os.ReadDir(folder); len(saved) != 4 {
		t.Errorf("the folder holds %v", saved)
	}
	w.WaitForAll(alert)
}
