//go:build built && window && linux

package speed_test

import (
	"os"
	"path/filepath"
	"testing"

	"sqlqueryagent/backend/internal/testing/built"
	"sqlqueryagent/backend/internal/testing/testkit"
)

const orderMetrics = `
metrics:
  revenue: {table: orders, value: sum(amount), where: quantity > 1, date: ordered_on}
  orders placed: {table: orders, value: count(*), where: quantity > 1, date: ordered_on}
  revenue per order: {formula: '{revenue} / {orders placed}'}
`

func BenchmarkMetrics(b *testing.B) {
	program, path := isolate(b, ""), orders(5_000_000)
	const from, joined = " FROM orders WHERE quantity > 1", " FROM orders JOIN customers c ON c.id = customer_id " +
		"WHERE quantity > 1"
	for _, c := range []struct {
		name, filter string
		request      []string
		expert       string
	}{
		{"A total", "", []string{"revenue"}, "SELECT sum(amount)" + from},
		{
			"A formula by month in a year", "", []string{"revenue per order", "--by", "month", "--period", "2023"},
			"SELECT substr(ordered_on, 1, 7), avg(amount)" + from +
				" AND ordered_on >= '2023-01-01' AND ordered_on < '2024-01-01' GROUP BY 1",
		},
		{
			"Two metrics through a join", "", []string{"revenue", "orders placed", "--by", "customers.country"},
			"SELECT country, sum(amount), count(*)" + joined + " GROUP BY 1",
		},
		{
			"A total under a parent's standing filter", "tables: {customers: {always: country <> 'Country 7'}}",
			[]string{"revenue"}, "SELECT sum(amount)" + joined + " AND country <> 'Country 7'",
		},
	} {
		file := filepath.Join(b.TempDir(), "definitions.yaml")
		built.Must("", os.WriteFile(file, []byte(orderMetrics+c.filter), 0o600))
		common := []string{"--timeout", "600", "--db", path}
		got := inTurns(3, command(program, append(append([]string{"metric", "--definitions", file}, common...),
			c.request...)...),
			command(program, append(append([]string{"query"}, common...), c.expert)...))
		report(c.name+" on 5M rows, against an expert's query", "s", got[0].time, got[1].time, 1.2)
	}
}

func BenchmarkReview(b *testing.B) {
	program := isolate(b, "")
	for _, c := range [][3]string{
		{"Northwind", testkit.Shared(b, "databases/northwind.sqlite"), `SELECT sum(Quantity) FROM "Order Details"`},
		{"5M rows", orders(5_000_000), "SELECT sum(amount) FROM orders"},
	} {
		first := func() cost {
			b.Setenv("SQL_AGENT_HOME", b.TempDir())
			return command(program, "review", "--db", c[1])()
		}
		got := inTurns(3, first, command(program, "query", "--db", c[1], c[2]))
		report("A first review of "+c[0]+", against one total", "s", got[0].time, got[1].time, 0)
	}
}
