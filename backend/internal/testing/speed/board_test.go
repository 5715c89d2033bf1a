//go:build built && window && linux

package speed_test

import (
	"fmt"
	"os"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/testing/built"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// tilesAtOnce is how many tiles the page refreshes at a time.
const tilesAtOnce = 3

func threeAtATime(count int, work func(i int) error) {
	var group errgroup.Group
	group.SetLimit(tilesAtOnce)
	for i := range count {
		group.Go(func() error { return work(i) })
	}
	built.Must("", group.Wait())
}

func BenchmarkBoard(b *testing.B) {
	program, path, model := built.Program(b), orders(500_000), llmtest.NewServer(b)
	testkit.Isolate(b, model.URL)
	var queries []string
	for year := 2020; year < 2025; year++ {
		within := fmt.Sprintf(" WHERE ordered_on >= '%d-01-01' AND ordered_on < '%d-01-01'", year, year+1)
		queries = append(queries, "SELECT sum(amount), count(*) FROM orders"+within,
			"SELECT substr(ordered_on, 1, 7), sum(amount) FROM orders"+within+" GROUP BY 1",
			"SELECT product, sum(amount) FROM orders"+within+" GROUP BY 1 ORDER BY 2 DESC LIMIT 10",
			"SELECT country, sum(amount) FROM orders JOIN customers c ON c.id = customer_id"+within+" GROUP BY 1")
	}
	refreshing := inApp(b, program, func(app *built.App) func() {
		database := built.Must(app.Open(path))
		var refreshes [][]any
		for i, sql := range queries {
			built.Must(app.Ask(database, fmt.Sprint(i), "A tile", sql))
			asked := built.Must(built.Call[[]workspace.Turn](app, "Turns", fmt.Sprint(i)))[0]
			tile := built.Must(built.Call[workspace.Turn](app, "PinTo", built.Job(database), asked.Run, ""))
			refreshes = append(refreshes, []any{built.Job(database), tile.Run})
		}
		// A board is refreshed once its data has changed, when nothing that the checks have learnt still holds.
		built.Must("", os.Chtimes(path, time.Time{}, time.Now()))
		return func() { built.Must("", app.CallEach("Refresh", tilesAtOnce, refreshes)) }
	})
	bare := built.Must(sqlite.Open(b.Context(), path, b.TempDir()))
	defer bare.Close()
	query := func(i int) error { _, err := source.Collect(b.Context(), bare, queries[i], 1000); return err }
	timed := func(work func()) func() cost {
		return func() cost {
			started := time.Now()
			work()
			return cost{time: time.Since(started).Seconds()}
		}
	}
	got := inTurns(3, refreshing, timed(func() {
		for i := range queries {
			built.Must("", query(i))
		}
	}), timed(func() { threeAtATime(len(queries), query) }))
	report("Refreshing 20 tiles on 500,000 rows, against their bare queries in turn", "s", got[0].time, got[1].time,
		1.3)
	report("The same, against those queries three at a time", "s", got[0].time, got[2].time, 0)
}
