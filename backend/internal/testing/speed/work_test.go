//go:build built && window && linux

package speed_test

import (
	"os"
	"path/filepath"
	"testing"

	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/testing/built"
	"sqlqueryagent/backend/internal/testing/testkit"
)

func BenchmarkAnswer(b *testing.B) {
	const sql = "SELECT c.Country, sum(i.Total) AS revenue FROM Invoice i JOIN Customer c " +
		"ON c.CustomerId = i.CustomerId GROUP BY 1 ORDER BY 2 DESC"
	path := testkit.Shared(b, "databases/chinook.sqlite")
	program := isolate(b, sql)
	ask := command(program, "ask", "--db", path, "What is the revenue of each country?")
	first := func() cost {
		b.Setenv("SQL_AGENT_HOME", b.TempDir())
		return ask()
	}
	got := inTurns(21, first, ask, command(program, "query", "--db", path, sql))
	report("An answer on Chinook with an instant model, against its query", "s", got[1].time, got[2].time, 3)
	report("The same, on a database that has yet to be profiled", "s", got[0].time, got[2].time, 0)
}

func BenchmarkExport(b *testing.B) {
	const sql = "SELECT * FROM orders"
	program := isolate(b, sql)
	// The time begins with the question, since the app reads rows ahead from then on.
	export := func(rows int) func() cost {
		path := orders(rows)
		return inApp(b, program, func(app *built.App) func() {
			database := built.Must(app.Open(path))
			return func() {
				result := built.Must(app.Ask(database, "c", "All orders", sql)).Result
				saved := built.Must(built.Call[workspace.Saved](app, "Export", built.Job(database),
					workspace.Export{Result: result.ID, Format: "csv"}))
				if saved.Rows != rows {
					b.Fatalf("%d rows were saved", saved.Rows)
				}
			}
		})
	}
	got := inTurns(3, export(5_000_000),
		command("sqlite3", "-csv", "-header", orders(5_000_000), ".output orders.csv", sql), export(500_000))
	report("Exporting 5M rows as CSV, against the sqlite3 shell", "s", got[0].time, got[1].time, 2)
	report("Its memory, against a tenth of the rows", "MB", got[0].memory, got[2].memory, 1.5)
}

func BenchmarkImport(b *testing.B) {
	program, path := isolate(b, ""), oneGigabyteOfCSV()
	shell := func() cost {
		target := filepath.Join(b.TempDir(), "imported.db")
		defer os.Remove(target)
		return command("sqlite3", target, `.import --csv "`+path+`" orders`)()
	}
	ours := inApp(b, program, func(app *built.App) func() { return func() { built.Must(app.Open(path)) } })
	got := inTurns(3, ours, shell)
	report("Loading a 1 GB CSV, against the shell's .import", "s", got[0].time, got[1].time, 1)
	report("Its memory, against the budget", "MB", got[0].memory, 300, 1)
}
