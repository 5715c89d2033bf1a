package workspace_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/app/workspace"
	moves "sqlqueryagent/backend/internal/sql/change"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// The takings are 9 in March 2023, and then 6, 100 and 66 in the first three months of 2024.
const grocerScript = `
CREATE TABLE products(id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE customers(id INTEGER PRIMARY KEY, country TEXT);
CREATE TABLE orders(id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, day TEXT, shipped TEXT);
CREATE TABLE lines(order_id INTEGER REFERENCES orders, product_id INTEGER REFERENCES products, quantity INTEGER,
	price REAL);
INSERT INTO products VALUES (1, 'Tea'), (2, 'Wine');
INSERT INTO customers VALUES (1, 'DE'), (2, 'FR');
INSERT INTO orders(id, customer_id, day) VALUES (1, 1, '2024-02-05'), (2, 2, '2024-02-20'), (3, 1, '2024-03-05'),
	(4, 2, '2024-03-29'), (5, NULL, '2024-01-10'), (6, 1, '2023-03-15');
UPDATE orders SET shipped = date(day, '+9 days');
INSERT INTO lines VALUES (1, 1, 10, 2), (1, 2, 2, 10), (2, 1, 5, 2), (2, 2, 5, 10), (3, 1, 10, 2), (3, 2, 2, 12),
	(4, 1, 5, 2), (4, 2, 1, 12), (5, 1, 3, 2), (6, 2, 1, 9);`

const (
	grocerMetrics = `metrics:
  takings: {table: lines, value: sum(quantity * price), date: orders.day}
  units: {table: lines, value: sum(quantity), date: orders.day}
  orders: {table: orders, value: count(*), date: day}
  mean price: {formula: '{takings} / {units}'}
  customers: {table: customers, value: count(*)}`
	sold       = " FROM lines l JOIN orders o ON o.id = l.order_id"
	allTakings = "SELECT sum(quantity * price) AS takings" + sold
	inMarch    = " WHERE o.day >= '2024-03-01' AND o.day < '2024-04-01'"
)

func openScript(t *testing.T, script, yaml string) *screen {
	t.Helper()
	server := llmtest.NewServer(t)
	testkit.Isolate(t, server.URL)
	s := launch(t, server, testkit.Database(t, script))
	if yaml != "" {
		must(s.ImportDefinitions(s.database.ID, yaml))
	}
	return s
}

func (s *screen) why(answer *workspace.Answer, row, column int, yearBefore bool) (*moves.Change, error) {
	id := answer.Result.ID
	c, err := s.Why(s.job(), workspace.Point{Answered: id, Shown: id, Row: row, Column: column, YearBefore: yearBefore})
	if err == nil {
		checkSums(s.T, c)
	}
	return c, err
}

func checkSums(t *testing.T, c *moves.Change) {
	t.Helper()
	for _, split := range c.Splits {
		sum := c.Total.Before + split.Remainder.Difference
		for _, part := range split.Parts {
			sum += part.Difference
		}
		if math.Abs(sum-c.Total.After) > 1e-4 {
			t.Errorf("by %s the parts lead to %v, and not to %v", split.By, sum, c.Total.After)
		}
	}
}

func sketch(c *moves.Change) string {
	text := fmt.Sprintf("%s %.4g, %s %.4g.", c.From, c.Total.Before, c.To, c.Total.After)
	for _, split := range c.Splits {
		text += " By " + split.By + ":"
		for _, part := range split.Parts {
			text += fmt.Sprintf(" %s %+.2f", part.Label, part.Difference)
		}
		text += "."
	}
	return text + " " + strings.Join(c.Remarks, " ")
}

func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from: %s", part, text)
		}
	}
}

func metric(arguments string) []llmtest.Reply {
	return []llmtest.Reply{llmtest.Call("query_metrics", arguments), llmtest.Text("Here it is.")}
}

func asking(sql string) []llmtest.Reply {
	return []llmtest.Reply{llmtest.Query(sql), llmtest.Text("Here it is.")}
}

func TestAChangeIsTheSameHoweverItsFigureWasAskedFor(t *testing.T) {
	s := openScript(t, grocerScript, grocerMetrics)
	const monthly = "SELECT strftime('%Y-%m', day) AS month, round(sum(quantity * price), 2) AS takings" + sold
	for name, c := range map[string]struct {
		replies     []llmtest.Reply
		row, column int
	}{
		"a range":             {asking(allTakings + inMarch), 0, 0},
		"a month's name":      {asking(allTakings + " WHERE strftime('%Y-%m', day) = '2024-03'"), 0, 0},
		"a point":             {asking(monthly + " GROUP BY 1"), 3, 1},
		"the first point":     {asking(monthly + " WHERE day >= '2024-03-01' GROUP BY month"), 0, 1},
		"a step":              {asking("WITH m AS (" + monthly + " GROUP BY 1) SELECT month, takings FROM m"), 3, 1},
		"no period":           {asking(allTakings), 0, 0},
		"a metric":            {metric(`{"metrics": ["units", "takings"], "period": "2024-03"}`), 0, 1},
		"a metric's month":    {metric(`{"metrics": ["takings"], "by": ["month"], "period": "2024-Q1"}`), 2, 1},
		"a metric's compared": {metric(`{"metrics": ["takings"], "period": "2024-03", "compare": "previous"}`), 0, 0},
		"year and month apart": {asking("SELECT strftime('%Y', day), strftime('%m', day), sum(quantity * price)" +
			sold + " GROUP BY 1, 2"), 3, 2},
	} {
		answer := s.reply(name, c.replies...)
		calls := len(s.server.Requests())
		got, err := s.why(answer, c.row, c.column, false)
		if err != nil || len(s.server.Requests()) != calls {
			t.Errorf("%s: %v", name, err)
			continue
		}
		has(t, name+": "+sketch(got), "February 2024 100, March 2024 66.", "By product: Wine -34.00.",
			"By customer country: FR -38.00 DE +4.00.",
			"Mix of product -21.82", "Volume (quantity) -18.18", "Price within each product +6.00")
		if isGuess := strings.Contains(sketch(got), "no period of its own"); isGuess != (name == "no period") ||
			strings.Contains(sketch(got), "may have changed") {
			t.Errorf("%s: %v", name, got.Remarks)
		}
	}
}

func TestWhyKeepsToAFiguresGroupAndKind(t *testing.T) {
	s := openScript(t, grocerScript, grocerMetrics)
	const named = sold + " JOIN products p ON p.id = product_id" + inMarch
	for name, c := range map[string]struct {
		replies     []llmtest.Reply
		row, column int
		yearBefore  bool
		want        string
	}{
		"a group": {asking("SELECT p.name, sum(quantity * price)" + named + " GROUP BY p.id ORDER BY 1"), 1, 1, false,
			"February 2024 70, March 2024 36. By customer country: FR -38.00 DE +4.00."},
		"a metric's group": {metric(`{"metrics": ["takings"], "by": ["products.name"], "period": "2024-03"}`), 1, 1,
			false,
			"February 2024 70, March 2024 36."},
		"a year before": {asking(allTakings + inMarch), 0, 0, true, "March 2023 9, March 2024 66."},
		"an average":    {asking("SELECT avg(price)" + sold + inMarch), 0, 0, false, "By product: Wine +1.00."},
		"a rate": {metric(`{"metrics": ["mean price"], "period": "2024-03"}`), 0, 0, false,
			"By product: Mix -1.21 Wine +0.33."},
		"an empty period": {asking(allTakings + " WHERE day LIKE '2024-01%'"), 0, 0, false, "has no rows at all"},
	} {
		if got, err := s.why(s.reply(name, c.replies...), c.row, c.column, c.yearBefore); err != nil {
			t.Errorf("%s: %v", name, err)
		} else {
			has(t, name+": "+sketch(got), c.want)
		}
	}

	// One order has both products, so their counts do not add up to the orders.
	orders := s.answer("c", "Orders?", "SELECT count(DISTINCT order_id)"+sold+inMarch)
	if got := must(s.why(orders, 0, 0, false)); strings.Contains(sketch(got), "product") {
		t.Errorf("got %s", sketch(got))
	}
	for _, sql := range []string{
		"SELECT count(*) FROM products", allTakings + " WHERE day LIKE '2024-03%' OR day LIKE '2024-01%'",
		"SELECT sum(CASE WHEN day >= '2024-03-01' THEN price END)" + sold,
	} {
		if _, err := s.why(s.answer("c", sql, sql), 0, 0, false); err == nil {
			t.Errorf("%s was split", sql)
		}
	}
	answer := s.answer("c", "March?", allTakings+inMarch)
	change(t, s.database.Path, "INSERT INTO lines VALUES (4, 1, 1, 2)")
	has(t, sketch(must(s.why(answer, 0, 0, false))), "the figure is 68, and not the 66 that is shown")
}

func TestTheColumnThatHoldsAPlantedChangeComesFirst(t *testing.T) {
	columns := []string{"region", "status", "category", "customer"}
	for seed := range 6 {
		random, planted := rand.New(rand.NewPCG(uint64(seed), 1)), seed%3
		var rows []string
		for range 1500 {
			month, groups := 2+random.IntN(2), []int{random.IntN(5), random.IntN(3), random.IntN(8), random.IntN(300)}
			amount := 50 + random.Float64()*100
			if month == 3 && groups[planted] == 1 {
				amount /= 5
			}
			rows = append(rows, fmt.Sprintf("('2024-0%d-%02d', 'g%d', 'g%d', 'g%d', 'g%d', %.2f)", month,
				1+random.IntN(28), groups[0], groups[1], groups[2], groups[3], amount))
		}
		s := openScript(t, "CREATE TABLE sales(day TEXT, "+strings.Join(columns, " TEXT, ")+" TEXT, amount REAL); "+
			"INSERT INTO sales VALUES "+strings.Join(rows, ", "), "")
		got := must(s.why(s.answer("c", "March?", "SELECT sum(amount) FROM sales WHERE day LIKE '2024-03%'"), 0, 0,
			false))
		if first := got.Splits[0]; first.By != "sale "+columns[planted] || first.Parts[0].Label != "g1" {
			t.Errorf("seed %d planted %s: %s", seed, columns[planted], sketch(got))
		}
	}
}

func TestTwoTotalsAreBridged(t *testing.T) {
	const germans = allTakings + " JOIN customers c ON c.id = customer_id" + inMarch + " AND c.country = 'DE'"
	for name, c := range map[string]struct {
		first, second []llmtest.Reply
		meanwhile     string
		want          []float64
		label         string
	}{
		"a filter and a join": {asking(allTakings + inMarch), asking(germans), "", []float64{-22},
			"Keeping only rows where"},
		"the other way": {asking(germans), asking(allTakings + inMarch), "", []float64{22}, "No longer keeping"},
		"a period and a measure": {asking(allTakings + inMarch),
			asking("SELECT sum(quantity) FROM lines JOIN orders ON orders.id = order_id WHERE day LIKE '2024-02%'"), "",
			[]float64{34, -78}, "in place of"},
		"new rows": {asking(allTakings), asking(allTakings), "INSERT INTO lines VALUES (4, 1, 1, 2)", []float64{2},
			"since"},
		"a metric": {metric(`{"metrics": ["takings"], "period": "2024-03"}`), asking(germans), "", []float64{-22},
			"DE"},
	} {
		t.Run(name, func(t *testing.T) {
			s := openScript(t, grocerScript, grocerMetrics)
			s.reply("First?", c.first...)
			if c.meanwhile != "" {
				change(t, s.database.Path, c.meanwhile)
			}
			s.reply("Second?", c.second...)
			s = s.restart(s.database.Path)
			answer := s.reply("Why do they differ?", llmtest.Call("about_answer", `{"topic": "difference"}`))
			if answer.Waterfall == nil {
				t.Fatalf("got %+v", answer)
			}
			checkSums(t, answer.Waterfall)
			var steps []float64
			for _, part := range answer.Waterfall.Splits[0].Parts {
				steps = append(steps, part.Difference)
			}
			if has(t, sketch(answer.Waterfall), c.label); !slices.Equal(steps, c.want) {
				t.Errorf("got %s", sketch(answer.Waterfall))
			}
		})
	}
}
