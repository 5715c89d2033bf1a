//go:build built && window && linux

package speed_test

import (
	"fmt"
	"os/exec"
	"slices"
	"syscall"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/testing/built"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// cost is a time in seconds and an amount of memory in MB.
type cost struct{ time, memory float64 }

// inTurns gives each contender's median cost. Taking turns spreads a busy moment over all of them.
func inTurns(rounds int, contenders ...func() cost) []cost {
	times, memories := make([][]float64, len(contenders)), make([][]float64, len(contenders))
	for range rounds {
		for i, run := range contenders {
			c := run()
			times[i], memories[i] = append(times[i], c.time), append(memories[i], c.memory)
		}
	}
	medians := make([]cost, len(contenders))
	for i := range medians {
		slices.Sort(times[i])
		slices.Sort(memories[i])
		medians[i] = cost{times[i][rounds/2], memories[i][rounds/2]}
	}
	return medians
}

// report prints a row of the table. A target of zero means that there is no target.
func report(what, unit string, ours, baseline, target float64) {
	verdict := ""
	if target > 0 {
		if verdict = fmt.Sprint("≤ ", target); ours/baseline > target {
			verdict += ", missed"
		}
	}
	fmt.Printf("\n| %s | %.3g %s | %.3g %s | %.2f | %s |\n", what, ours, unit, baseline, unit, ours/baseline, verdict)
}

// command times a program. Its memory is that of its largest process.
func command(program string, args ...string) func() cost {
	return func() cost {
		started, run := time.Now(), exec.Command(program, args...)
		if output, err := run.CombinedOutput(); err != nil {
			panic(fmt.Sprintf("%s %q: %v: %s", program, args, err, output))
		}
		return cost{time.Since(started).Seconds(), float64(run.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024}
	}
}

// bareQuery times a query in our own SQLite worker, with no check.
func bareQuery(b *testing.B, path, sql string) func() cost {
	return func() cost {
		started := time.Now()
		db := built.Must(sqlite.Open(b.Context(), path, b.TempDir()))
		defer db.Close()
		built.Must(source.Collect(b.Context(), db, sql, 1000))
		return cost{time: time.Since(started).Seconds()}
	}
}

// inApp times work in a new copy of the app with nothing stored. prepare is not timed, and returns the work.
func inApp(b *testing.B, program string, prepare func(*built.App) (work func())) func() cost {
	return func() cost {
		b.Setenv("SQL_AGENT_HOME", b.TempDir())
		app := built.Start(b, program, "ui", "--timeout", "600")
		defer app.Kill()
		built.Must(built.Call[any](app, "Recent"))
		work := prepare(app)
		started := time.Now()
		work()
		return cost{time.Since(started).Seconds(), app.PeakMemory()}
	}
}

// isolate returns the program, and gives it a model that at once asks for a query.
func isolate(b *testing.B, sql string) (program string) {
	program = built.Program(b)
	isolateModel(b, sql)
	return program
}

func isolateModel(b *testing.B, sql string) {
	model := llmtest.NewServer(b)
	model.Respond(llmtest.Answering(sql, "Here are the figures."))
	testkit.Isolate(b, model.URL)
}
