//go:build built && window && linux

package speed_test

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"sqlqueryagent/backend/internal/testing/built"
)

const (
	groupQuery = "SELECT substr(ordered_on, 1, 7), count(*), sum(amount) FROM orders GROUP BY 1"
	joinQuery  = "SELECT c.country, sum(o.amount) FROM orders o JOIN customers c ON c.id = o.customer_id GROUP BY 1"
)

// afresh runs work with nothing remembered of the checks that earlier runs made.
func afresh(work func() cost) func() cost {
	return func() cost {
		for _, file := range built.Must(filepath.Glob(filepath.Join(os.Getenv("SQL_AGENT_HOME"), "*/*/*.probes"))) {
			built.Must("", os.Remove(file))
		}
		return work()
	}
}

// mustPrint fails unless a command's output holds some text, so that a run which skips its work is not timed.
func mustPrint(b *testing.B, want, program string, args ...string) {
	if output, _ := exec.Command(program, args...).Output(); !bytes.Contains(output, []byte(want)) {
		b.Fatalf("%q printed no %s: %.2000s", args, want, output)
	}
}

func BenchmarkQueries(b *testing.B) { fiveQueries(b, 5_000_000, 3) }

func BenchmarkFiftyMillion(b *testing.B) { fiveQueries(b, 50_000_000, 1) }

func fiveQueries(b *testing.B, rows, shellRounds int) {
	program, path, duck := isolate(b, joinQuery), orders(rows), ordersInDuckDB(rows)
	size := fmt.Sprintf("%dM rows", rows/1e6)
	making := inTurns(shellRounds, func() cost {
		built.Must("", os.RemoveAll(filepath.Join(os.Getenv("SQL_AGENT_HOME"), "cache")))
		return command(program, "prepare", "--db", path)()
	}, command("sqlite3", path, groupQuery))
	means, shells, memory := [3]float64{1, 1, 1}, map[string]float64{}, making[0].memory
	for _, query := range [][2]string{
		{"Scan", "SELECT count(*), sum(amount) FROM orders WHERE quantity > 4"}, {"Group", groupQuery},
		{"Join", joinQuery}, {"Top ten", "SELECT * FROM orders ORDER BY amount DESC LIMIT 10"},
		{"Distinct", "SELECT count(DISTINCT customer_id) FROM orders"},
	} {
		mustPrint(b, `"checked":true,"engine":"DuckDB"`, program, "query", "--json", "--db", path, query[1])
		got := inTurns(5, afresh(command(program, "query", "--db", path, query[1])),
			command("duckdb", "-readonly", duck, query[1]))
		got = append(got, inTurns(shellRounds, command("sqlite3", path, query[1]))...)
		report(query[0]+" on "+size+", against the sqlite3 shell", "s", got[0].time, got[2].time, 0)
		report("The same, against DuckDB", "s", got[0].time, got[1].time, 0)
		for i := range means {
			means[i] *= math.Pow(got[i].time, 1.0/5)
		}
		shells[query[1]], memory = got[2].time, max(memory, got[0].memory)
	}
	report("Their geometric mean, against the shell", "s", means[0], means[2], 0.15)
	report("The same, against DuckDB", "s", means[0], means[1], 2)

	ask := []string{"ask", "--json", "--db", path, "What is the amount of each country?"}
	mustPrint(b, `"checked":true`, program, ask...)
	report("A whole answer with the join, against the shell's bare query", "s",
		inTurns(5, afresh(command(program, ask...)))[0].time, shells[joinQuery], 0.3)
	report("Making the copy and the profile, against the shell's Group", "s", making[0].time, making[1].time, 4)
	report("The largest process in all that, against the worker's cap", "MB", memory, 4096, 1)
}

func BenchmarkUncopied(b *testing.B) {
	program, path := built.Program(b), orders(5_000_000)
	for _, query := range [][2]string{{"Group", groupQuery}, {"Join", joinQuery}} {
		isolateModel(b, query[1])
		ask := []string{"ask", "--json", "--db", path, "What is the amount of each?"}
		mustPrint(b, `"checked":true`, program, ask...)
		got := inTurns(3, afresh(command(program, ask...)), command(program, ask...), bareQuery(b, path, query[1]))
		report("A whole answer with "+query[0]+" on 5M rows and no copy, against our bare query", "s",
			got[0].time, got[2].time, 2)
		report("The same, once its checks are remembered", "s", got[1].time, got[2].time, 2)
	}
}
