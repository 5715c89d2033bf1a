package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/sql/verify"
	"sqlqueryagent/backend/internal/testing/llmtest"
)

const takings = `
CREATE TABLE orders(id INTEGER PRIMARY KEY, country TEXT, status TEXT, total REAL, day TEXT);
INSERT INTO orders VALUES (1, 'France', 'paid', 10, '2026-07-03'), (2, 'Spain', 'pending', 20, '2026-08-04'),
	(3, 'Italy', 'cancelled', 35, '2026-09-05'), (4, 'France', 'paid', 7, '2026-09-25'),
	(5, 'Spain', 'paid', 4, '2026-08-11');`

func TestARightQueryIsNeitherChangedNorDoubted(t *testing.T) {
	const byCountry = "SELECT country, sum(total) AS revenue FROM orders GROUP BY country ORDER BY revenue DESC"
	const byMonth = "SELECT strftime('%Y-%m', day) AS month, count(*) FROM orders WHERE day >= '2026-07-01' " +
		"GROUP BY month ORDER BY month"
	const countries, months = "[[Italy 35] [Spain 24] [France 17]]", "[[2026-07 1] [2026-08 2] [2026-09 2]]"
	runner := newHarness(t, takings).profiled().Runner
	for _, c := range []struct{ question, sql, rows string }{
		{"Revenue by country, highest first", byCountry, countries},
		{"Show revenue by country, highest first, as a pie chart", byCountry, countries},
		{"Umsatz je Land, absteigend", byCountry, countries},
		{"Orders by month in the last quarter", byMonth, months},
		{"How many orders are unpaid?", "SELECT count(*) FROM orders WHERE status = 'pending'", "[[1]]"},
		{"Total, leaving out cancelled ones", "SELECT sum(total) FROM orders WHERE status <> 'cancelled'", "[[41]]"},
	} {
		inEachWay(t, runner, func(h *harness) {
			h.insistOn(c.sql)
			answer := h.ask(c.question)
			h.restsOn(answer, c.sql, c.rows)
			h.contains(h.lastMessage(0), c.question)
			for _, warning := range answer.Warnings {
				if warning.Kind == agent.LowConfidence {
					h.Errorf("%s: %s", c.question, warning.Message)
				}
			}
		})
	}
}

func (h *harness) restsOn(answer *agent.Answer, sql, rows string) {
	h.Helper()
	final := answer.FinalQuery()
	if final == nil {
		h.Fatalf("%s: no result: %s", h.Text, answer.Error)
	}
	if got := strings.ReplaceAll(fmt.Sprint(final.Rows), ".0", ""); final.SQL != sql || got != rows {
		h.Errorf("%s: %s gave %s, want %s", h.Text, final.SQL, got, rows)
	}
}

func TestADoubtGoesToTheModelAndThenToTheUser(t *testing.T) {
	runner := newHarness(t, takings).profiled().Runner
	for _, c := range []struct{ question, written, rows, told, corrected string }{
		{
			"Total, leaving out cancelled ones", "SELECT sum(total) FROM orders", "[[76]]", "cancelled",
			"SELECT sum(total) FROM orders WHERE status <> 'cancelled'",
		},
		{
			"What is total revenue, leaving out cancelled orders?",
			"SELECT sum(total) FROM orders WHERE status = 'cancelled'", "[[35]]", "leaves nothing out",
			"SELECT sum(total) FROM orders WHERE status <> 'cancelled'",
		},
		{
			"How many orders are there?", "SELECT count(*) FROM orders WHERE country = 'Spain'", "[[2]]", "Spain",
			"SELECT count(*) FROM orders",
		},
		{
			"Which country has the order with the highest total?", "SELECT country FROM orders ORDER BY total LIMIT 1",
			"[[Spain]]", "DESC", "SELECT country FROM orders ORDER BY total DESC LIMIT 1",
		},
	} {
		h := harnessOn(t, runner)
		h.Mode = agent.Direct
		h.insistOn(c.written)
		answer := h.ask(c.question)
		h.restsOn(answer, c.written, c.rows)
		h.contains(h.lastMessage(1), c.told)
		h.warns(answer, agent.LowConfidence)

		h.server.Script(fenced(c.written), fenced(c.corrected))
		if answer = h.ask(c.question); answer.FinalQuery().SQL != c.corrected {
			t.Errorf("%s rests on %s", c.question, answer.FinalQuery().SQL)
		}
		h.warns(answer)
	}
}

func TestAQueryIsMendedSoThatItRunsAndEachMendIsListed(t *testing.T) {
	for _, c := range []struct{ question, written, want, said string }{
		{"What is the total amount?", "SELECT sum(amout) FROM orders", "42", "Reads “amout” as the amount of orders."},
		{"How many customers are there?", "SELECT count(*) FROM customer", "2", "“customer” as “customers”"},
		{
			"What is the total amount in France?", "SELECT sum(amount) FROM orders WHERE country = 'France'", "30",
			"Reads “country” as the country of customers.",
		},
		{
			"How many customers are in france?", "SELECT count(*) FROM customers WHERE country = 'france'", "1",
			"Reads “france” as “France”",
		},
		{"Which order has the highest amount?", "SELECT TOP 1 id FROM orders ORDER BY amount DESC", "2", "SQLite"},
	} {
		h := newHarness(t, shop, fenced(c.written), llmtest.Text("Here it is."))
		h.Mode, h.Limits.Retries = agent.Direct, 0
		answer := h.ask(c.question)
		h.expect(answer, agent.Answered, "Here it is.", 2)
		h.contains(strings.Join(answer.Explanation, " "), c.said)
		if final := answer.FinalQuery(); final.Rows[0][0].Text != c.want {
			t.Errorf("%s gave %v", final.SQL, final.Rows)
		}
	}
}

func TestDoubleCheckListsItsMends(t *testing.T) {
	h := newHarness(t, shop)
	h.Mode, h.Text = agent.Direct, "What is the total amount?"
	h.insistOn("SELECT total(amout) FROM orders")
	check, err := h.agent.DoubleCheck(t.Context(), h.Question, h.shown(totalSQL))
	if err != nil {
		t.Fatal(err)
	}
	h.contains(strings.Join(check.Ways[0].Explanation, " "), "Reads “amout” as the amount of orders.")
}

func TestAFixThatChangesTheMeaningIsOnlySuggested(t *testing.T) {
	const written = "SELECT sum(o.amount) FROM orders o JOIN customers c ON c.id = o.id WHERE c.country = 'France'"
	h := newHarness(t, shop)
	h.Mode = agent.Direct
	h.insistOn(written)
	answer := h.ask("What is the total amount in France?")
	h.restsOn(answer, written, "[[10]]")
	h.contains(h.lastMessage(1), "c.id = o.customer_id")
	h.warns(answer, verify.SuspectJoin)
}

func TestARemarkAfterAQueryIsNoSecondStatement(t *testing.T) {
	h := newHarness(t, shop, llmtest.Text(totalSQL+"; (This adds them all up.)"), llmtest.Text("It is 42."))
	h.Mode = agent.Direct
	h.warns(h.ask("What is the total amount?"))

	h.server.Script(llmtest.Text(totalSQL+"; DELETE FROM orders"), fenced(totalSQL), llmtest.Text("It is 42."))
	h.warns(h.ask("What is the total amount?"), agent.ReadOnly)
}

func TestAModelWithToolsGetsNoAids(t *testing.T) {
	const listing = "SELECT name FROM customers"
	h := newHarness(t, shop, llmtest.Query("SELECT names FROM customers"), llmtest.Query(listing), llmtest.Text("Two."))
	answer := h.ask("What is the average amount of orders?")
	h.warns(answer)
	if messages := h.server.Requests()[0].Messages; len(answer.Queries) != 2 || len(messages) != 2 {
		t.Errorf("%d queries ran, after the messages %v", len(answer.Queries), messages)
	}
}

func TestGoingBackToAnEarlierQueryShowsItsTable(t *testing.T) {
	const other = "SELECT count(*) FROM customers"
	for name, again := range map[string]llmtest.Reply{
		"called": llmtest.Query(totalSQL),
		"quoted": llmtest.Text("The first was right.\n```sql\n" + totalSQL + "\n```"),
	} {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t, shop, llmtest.Query(totalSQL), llmtest.Query(other), again, llmtest.Text("It is 42."))
			answer := h.ask("What is the total?")
			h.restsOn(answer, totalSQL, "[[42]]")
			if page, err := answer.FinalQuery().Result.Page(0, 10); err != nil || len(page.Rows) != 1 {
				t.Errorf("the table cannot be read: %v", err)
			}
		})
	}
}
