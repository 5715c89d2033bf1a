//go:build window && linux

package windowtest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/servers"
)

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestASpreadsheetJoinsTheOpenDatabaseAndIsReadAgain(t *testing.T) {
	const missed = "SELECT country FROM orders JOIN targets USING (country) " +
		"GROUP BY country, goal HAVING sum(amount) < goal"
	model := llmtest.NewServer(t, llmtest.Query(missed), llmtest.Text("Peru missed it."), llmtest.Query(missed),
		llmtest.Text("Now France did."))
	desktop, targets := desktopWith(t, model), filepath.Join(t.TempDir(), "targets.csv")
	w := desktop.Launch(ordersFile(t))
	writeFile(t, targets, "country;goal\nFrance;1.000,50\nPeru;900\n")

	w.Drop(targets)
	w.WaitFor(dialog, "1000.5")
	w.Click("Looks right")
	w.WaitForAll(tables+" .name", "orders", "targets")
	w.Ask("Which country missed its goal?")
	w.WaitForAll(cells, "Peru")

	writeFile(t, targets, "country;goal\nFrance;2.000,50\nPeru;100\nJapan;1\n")
	w.Ask("And now?")
	w.WaitForAll(cells, "France")
	w.WaitFor(tables, "targets\n3")

	// Coming back to the window, here from a dialog, is enough to have a changed file read.
	w.Press("ctrl+s")
	writeFile(t, targets, "country;goal\nPeru;100\n")
	w.CancelSaving()
	w.WaitFor(tables, "targets\n1")
	w.Quit()

	w = desktop.Launch()
	w.WaitForAll(tables+" .name", "orders", "targets")
}

func TestAServerIsRememberedAndItsPasswordIsInNoFile(t *testing.T) {
	server := servers.Postgres(t)
	const sales = `CREATE TABLE sales (day date, amount numeric(22, 2));
		INSERT INTO sales VALUES ('2024-01-05', 12345678901234567.89), ('2024-02-05', 1)`
	if err := server.Exec(sales); err != nil {
		t.Fatal(err)
	}
	model := llmtest.NewServer(t,
		llmtest.Query("SELECT to_char(day, 'YYYY-MM'), sum(amount) FROM sales GROUP BY 1 ORDER BY 1"),
		llmtest.Text("January was best."))
	desktop := desktopWith(t, model)
	w := desktop.Launch()

	w.Click("Connect to a server")
	w.Fill("Address", server.URL("postgresql", "admin"))
	w.Press("Return")
	w.WaitForAll(":focus", "")
	w.Click("Test")
	w.WaitFor(dialog, "The connection is encrypted. This account is an administrator’s")
	w.Click("Connect")
	w.WaitFor(tables, "sales\n2")
	w.WaitFor("main", "could change anything")
	w.Quit()

	w = desktop.Launch()
	w.WaitFor(tables, "sales")
	w.Ask("Sales by month?")
	w.WaitForAll(cells, "2024-01", "12,345,678,901,234,567.89", "2024-02", "1.00")
	w.Quit()
	if prompt := model.Requests()[0].Body; !strings.Contains(prompt, "a PostgreSQL database") {
		t.Errorf("the prompt does not name the dialect: %s", prompt)
	}
	wantInNoFile(t, desktop.Home, "s3cr")
}

func TestASecondLaunchHandsItsFileToTheFirst(t *testing.T) {
	desktop, path := desktopWith(t, llmtest.NewServer(t)), ordersFile(t)
	w := desktop.Launch()
	desktop.LaunchAgain(filepath.Dir(path), filepath.Base(path))
	w.WaitFor(tables, "orders")
}
