//go:build window && linux

package windowtest_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
	"sqlqueryagent/backend/internal/testing/windowtest"
)

// takingsFile has orders in the last month and at Easter 2024.
func takingsFile(t *testing.T, lastMonth string) string {
	t.Helper()
	return testkit.Database(t, `
		CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT);
		INSERT INTO customers VALUES (1, 'Acme'), (2, 'Bolt');
		CREATE TABLE orders (id INTEGER PRIMARY KEY, country TEXT, status TEXT, total INTEGER, day TEXT);
		INSERT INTO orders VALUES (1, 'France', 'paid', 10, '2024-03-27'), (2, 'Spain', 'open', 20, '2024-02-04'),
			(3, 'Italy', 'cancelled', 35, '2024-01-05'), (4, 'France', 'paid', 7, '`+lastMonth+`-25'),
			(5, 'Spain', 'paid', 4, '`+lastMonth+`-11');
		CREATE TABLE refunds (id INTEGER PRIMARY KEY, order_id INTEGER REFERENCES orders, amount INTEGER);
		INSERT INTO refunds VALUES (1, 4, 7)`)
}

// withoutTools scripts a small model, which gives the reply for the question that a prompt ends with.
func withoutTools(replies map[string]string) func(llmtest.Request) llmtest.Reply {
	return func(request llmtest.Request) llmtest.Reply {
		if len(request.Tools) > 0 {
			return llmtest.RefuseTools()
		}
		last := request.Messages[len(request.Messages)-1].Content
		reply, latest := "NONE", -1
		for question, written := range replies {
			if at := strings.LastIndex(last, question); at > latest && !strings.HasPrefix(last, "Result: ") {
				reply, latest = written, at
			}
		}
		return llmtest.Text(reply)
	}
}

// TestQuestionsKeepTheirMeaning asks questions whose words invite code to guess. The model is scripted,
// unless SQL_AGENT_WINDOW_MODEL_URL and LOCAL_MODEL_NAME name a real one, whose answers are only logged.
func TestQuestionsKeepTheirMeaning(t *testing.T) {
	now := time.Now()
	first := time.Date(now.Year(), now.Month()-1, 1, 0, 0, 0, 0, time.UTC)
	month := first.Format("2006-01")
	const sum = "SELECT sum(total) AS takings FROM orders"
	replies := map[string]string{
		"Revenue by country, highest first, as a pie chart": "-- chart: pie\n" +
			"SELECT country, sum(total) AS revenue FROM orders GROUP BY 1 ORDER BY 2 DESC",
		"Orders by month in the last quarter": "SELECT substr(day, 1, 7) AS month, count(*) AS orders FROM orders " +
			"WHERE day BETWEEN '2024-01-01' AND '2024-03-31' GROUP BY 1 ORDER BY 1",
		"How many orders are unpaid?":       "SELECT count(*) AS orders FROM orders WHERE status = 'open'",
		"Total, leaving out cancelled ones": sum,
		"Compare orders with refunds":       "-- reconcile: orders.id = refunds.order_id",
		"Takings last month?": "-- period: " + month + "-01 to " + first.AddDate(0, 1, -1).Format(time.DateOnly) +
			"\n-- moves: month\n" + sum + " WHERE day LIKE '" + month + "%'",
		"Takings in Easter week 2024?": "-- period: 2024-03-25 to 2024-03-31\n-- moves: never\n" +
			sum + " WHERE day BETWEEN '2024-03-25' AND '2024-03-31'",
		"How many customers are there?": "SELECT count(*) AS customers FROM customers",
	}
	model, realModel := llmtest.NewServer(t), os.Getenv("SQL_AGENT_WINDOW_MODEL_URL")
	model.Respond(withoutTools(replies))
	env := []string{"SQL_AGENT_MEMORY_ENABLED=true"}
	if realModel != "" {
		env = append(env, "LOCAL_MODEL_BASE_URL="+realModel, "LOCAL_MODEL_NAME="+os.Getenv("LOCAL_MODEL_NAME"))
	}
	w := desktopWith(t, model, env...).Launch(takingsFile(t, month))
	w.Resize(1300, 1000)
	expect := func(selector, text string) {
		t.Helper()
		if realModel == "" {
			w.WaitFor(selector, text)
		}
	}
	ask := func(number int, question, want string) {
		t.Helper()
		if number == 1 {
			w.Press("ctrl+n")
		}
		w.Ask(question)
		w.WaitForAnswer(number, 15*time.Minute)
		t.Logf("%s %q", question, w.Texts("article:last-child :is(.meant, .prose, .notice, [role=gridcell])"))
		expect("article:last-child .answer", want)
		keep(w, "meaning-"+strings.Trim(question, "?"))
	}
	askUndoubted := func(question, want string) {
		t.Helper()
		if ask(1, question, want); realModel == "" && strings.Contains(w.Texts(".answer")[0], "may not answer") {
			t.Errorf("%s was doubted", question)
		}
	}

	askUndoubted("Revenue by country, highest first, as a pie chart", "Italy (35), Spain (24) and France (17)")
	expect("figure [aria-label^='Pie chart'] text", "Italy")
	askUndoubted("Orders by month in the last quarter", "from 1 in January 2024 to 1 in March 2024")
	askUndoubted("How many orders are unpaid?", "the number of orders is 1.")
	ask(1, "Total, leaving out cancelled ones", "takes no account of “cancelled”")
	expect(prose, "76")
	askUndoubted("Compare orders with refunds", "4 are only in orders")

	askUndoubted("Takings last month?", "the takings are 11.")
	pin(w)
	ask(2, "Takings in Easter week 2024?", "the takings are 10.")
	pin(w)
	ask(3, "How many customers are there?", "The number of customers is 2.")
	w.Click("Right")
	w.WaitFor("[role=status]", "Kept as an example")

	w.Press("ctrl+b")
	w.Click("Refresh all")
	w.WaitFor(".tile", "Nothing has changed")
	keep(w, "meaning-board")
	t.Logf("%q", w.Texts(".tile :is(h2, .when, select)"))
	if realModel == "" {
		w.WaitForAll(".tile :is(h2, select)", "Takings last month?", "month", "Takings in Easter week 2024?", "never")
	}
	w.Click("Notes")
	w.WaitFor(dialog, "How many customers are there?")
	if notes := w.Texts(dialog)[0]; strings.Contains(notes, "2024? How many") {
		t.Errorf("the example is stored under two questions: %s", notes)
	}
}

func pin(w *windowtest.Window) {
	w.Click("Pin to the board")
	w.WaitFor("article:last-child .actions", "On the board")
}
