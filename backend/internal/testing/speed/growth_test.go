//go:build built && window && linux

package speed_test

import (
	"fmt"
	"testing"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/testing/built"
)

func answer(app *built.App, database workspace.Database, conversation string, n int) *workspace.Answer {
	got := built.Must(app.Ask(database, conversation, fmt.Sprint("What is the quantity, for report ", n), ""))
	if got.Status != agent.Answered {
		panic(got.Problem)
	}
	return got
}

// BenchmarkGrowth does each job at two sizes. The target allows a fifth for noise, and for a sort's logarithm.
func BenchmarkGrowth(b *testing.B) {
	const small = "SELECT status, sum(quantity) FROM part_1 GROUP BY 1"
	for _, job := range []struct {
		what, sql string
		size      int
		file      func(size int) string
		do        func(app *built.App, database workspace.Database, size int)
	}{
		{"rows, fetched and sorted", "SELECT * FROM orders", 50_000, orders,
			func(app *built.App, database workspace.Database, _ int) {
				rows := answer(app, database, "c", 0).Result
				built.Must(built.Call[any](app, "Arrange", built.Job(database), rows.ID,
					result.Arrangement{Sort: &result.Sort{Column: 5}}))
			}},
		{"tables, opened and asked about", small, 500, manyTables,
			func(app *built.App, database workspace.Database, _ int) {
				answer(app, database, "c", 0)
			}},
		{"turns, asked and read back", small, 50, func(int) string { return manyTables(5) },
			func(app *built.App, database workspace.Database, size int) {
				for n := range size {
					answer(app, database, "c", n)
				}
				built.Must(built.Call[any](app, "Turns", "c"))
			}},
		{"conversations, stored and searched", small, 100, func(int) string { return manyTables(5) },
			func(app *built.App, database workspace.Database, size int) {
				for n := range size {
					answer(app, database, fmt.Sprint("c", n), n)
				}
				built.Must(built.Call[any](app, "Conversations", database.ID, "report 7"))
			}},
	} {
		b.Run(job.what, func(b *testing.B) {
			program := isolate(b, job.sql)
			at := func(size int) func() cost {
				path := job.file(size)
				return inApp(b, program, func(app *built.App) func() {
					return func() { job.do(app, built.Must(app.Open(path)), size) }
				})
			}
			got := inTurns(3, at(10*job.size), at(job.size))
			report(fmt.Sprintf("%d against %d %s", 10*job.size, job.size, job.what), "s", got[0].time, got[1].time, 12)
			report("Their memory", "MB", got[0].memory, got[1].memory, 12)
		})
	}
}
