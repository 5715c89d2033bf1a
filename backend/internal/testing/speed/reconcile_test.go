//go:build built && window && linux

package speed_test

import "testing"

func BenchmarkReconcile(b *testing.B) {
	program := isolate(b, "")
	path := made("books.db", `
		CREATE TABLE ledger AS SELECT 'INV-' || value AS invoice, (value * 2654435761 % 99991) / 100.0 AS amount,
			date('2020-01-01', '+' || (value / 600) || ' days') AS day FROM generate_series(1, 1000000);
		CREATE TABLE bank AS SELECT invoice AS reference, amount + (rowid % 1000 = 0) AS paid, day AS posted
			FROM ledger WHERE rowid % 997 > 0 ORDER BY rowid * 7919 % 1000003`)
	const join = "SELECT count(*), sum(paid - amount), sum(day <> posted) FROM ledger LEFT JOIN bank ON reference " +
		"= invoice"
	got := inTurns(3, command(program, "reconcile", "--timeout", "600", "--db", path),
		command(program, "query", "--timeout", "600", "--db", path, join), command("sqlite3", path, join))
	report("Reconciling a million rows a side, against a keyed join", "s", got[0].time, got[1].time, 3)
	report("The same, against that join in the sqlite3 shell", "s", got[0].time, got[2].time, 0)
}
