package agent_test

import (
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/source"
)

// shown is a query with the rows that it gives now.
func (h *harness) shown(sql string) agent.Shown {
	h.Helper()
	rows, err := source.Collect(h.Context(), h.Runner.Source, sql, 100_000)
	if err != nil {
		h.Fatal(err)
	}
	return agent.Shown{SQL: sql, Rows: rows, Whole: true}
}

func TestDoubleCheckIsGreenOnlyForTheSameFiguresByAnotherWay(t *testing.T) {
	const (
		byCustomer = "(SELECT customer_id, sum(amount) AS spent, count(*) AS n FROM orders GROUP BY customer_id)"
		best       = "SELECT name, sum(amount) FROM orders JOIN customers c ON c.id = customer_id GROUP BY 1 "
		joined     = " FROM customers c JOIN " + byCustomer + " ON c.id = customer_id "
		inFiji     = "FROM orders WHERE customer_id IN (SELECT id FROM customers WHERE country = 'Fiji')"
	)
	runner := newHarness(t, shop).Runner
	for _, c := range []struct {
		first, other string
		want         agent.Agreement
	}{
		{totalSQL, "SELECT sum(spent) FROM " + byCustomer, agent.Agrees},
		{totalSQL, "SELECT sum(amount) + count(*) FROM orders", agent.Differs},
		{totalSQL, totalSQL + ";", agent.Unknown},
		{totalSQL, "SELECT round(sum(o.amount), 2) AS other FROM orders AS o WHERE 1 = 1", agent.Unknown},
		{totalSQL, "WITH t AS (" + totalSQL + ") SELECT * FROM t", agent.Unknown},
		{totalSQL, "SELECT 42", agent.Unknown},
		{totalSQL, "DELETE FROM orders", agent.Unknown},
		{best, "SELECT spent, name, n" + joined + "ORDER BY 1", agent.Agrees},
		{best, "SELECT name, 42 - spent" + joined, agent.Differs},
		{best + "ORDER BY 2 DESC LIMIT 1", "SELECT name" + joined + "ORDER BY spent DESC LIMIT 1", agent.Unknown},
		{"SELECT count(*) " + inFiji, "SELECT count(*) FROM orders JOIN customers c ON c.id = customer_id " +
			"WHERE country = 'Fiji'", agent.Unknown},
		{"SELECT sum(amount) + 56448908.25 FROM orders", "SELECT sum(spent) + 56448948.75 FROM " + byCustomer,
			agent.Differs},
		{"SELECT round(sum(amount) / 0.557, 2) FROM orders", "SELECT sum(spent) / 0.557 FROM " + byCustomer,
			agent.Agrees},
		{"SELECT '2023' AS year, sum(amount) FROM orders", "SELECT 2023 AS year, sum(spent) FROM " + byCustomer,
			agent.Agrees},
	} {
		h := harnessOn(t, runner)
		h.Text = "How much?"
		h.insistOn(c.other)
		check, err := h.agent.DoubleCheck(t.Context(), h.Question, h.shown(c.first))
		if err != nil || check.Agreement != c.want ||
			c.want == agent.Agrees && !strings.Contains(check.Message, "one other") {
			t.Errorf("%s\nagainst %s\nwant %s, got %v %v", c.first, c.other, c.want, check.Ways, err)
		}
	}
}

func TestDoubleCheckSaysWhenTheDataHasChanged(t *testing.T) {
	h := newHarness(t, shop)
	h.insistOn("SELECT sum(spent) FROM (SELECT sum(amount) AS spent FROM orders GROUP BY customer_id)")
	before := agent.Shown{SQL: totalSQL, Rows: [][]source.Value{{source.RealValue(84)}}, Whole: true}
	check, err := h.agent.DoubleCheck(t.Context(), h.Question, before)
	if err != nil || check.Agreement != agent.Unknown || len(h.server.Requests()) > 0 {
		t.Fatalf("got %+v, %v", check, err)
	}
	h.contains(check.Message, "has changed", "now gives 42")
}
