//go:build built && window && linux

package speed_test

import (
	"os"
	"path/filepath"
	"testing"

	"sqlqueryagent/backend/internal/testing/built"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/windowtest"
)

func desktop(b *testing.B) *windowtest.Desktop {
	return windowtest.NewDesktop(b, "SQL_AGENT_LOCAL_SERVERS="+llmtest.NewServer(b).URL)
}

func BenchmarkLaunch(b *testing.B) {
	d := desktop(b)
	launch := func(variable string) func() cost {
		// Linux maps more of a file that the linker has just written than of an installed copy.
		installed := filepath.Join(b.TempDir(), "program")
		command("cp", os.Getenv(variable), installed)()
		return func() cost {
			took, memory := d.MeasureLaunch(installed)
			return cost{took.Seconds(), memory}
		}
	}
	got := inTurns(11, launch("SQL_AGENT_WINDOW_BINARY"), launch("SQL_AGENT_EMPTY_BINARY"))
	report("Launch to the start screen, against an empty Wails app", "s", got[0].time, got[1].time, 1.25)
	report("Memory when idle, against the same", "MB", got[0].memory, got[1].memory, 1.25)
}

func BenchmarkOpening(b *testing.B) {
	d, sample := desktop(b), filepath.Join(b.TempDir(), "sample.db")
	command(built.Program(b), "init-sample", "--db", sample)()
	open := func(path string) func() cost {
		return func() cost {
			built.Must("", os.RemoveAll(filepath.Join(d.Home, "app")))
			w := d.Launch()
			defer w.Quit()
			return cost{time: w.MeasureOpening(path).Seconds()}
		}
	}
	got := inTurns(5, open(sample), open(fiveGigabytes()), open(manyTables(1000)))
	report("Opening a 5 GB file, against the sample", "s", got[1].time, got[0].time, 2)
	report("Opening 1,000 tables, against the sample", "s", got[2].time, got[0].time, 2)
}
