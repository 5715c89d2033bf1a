package metrics_test

import (
	"fmt"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/metrics"
)

const shop = `
CREATE TABLE cities(id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE accounts(id INTEGER PRIMARY KEY, name TEXT, channel INT, is_test INT);
CREATE TABLE tags(name TEXT, label TEXT);
CREATE TABLE orders(id INTEGER PRIMARY KEY, account_id INT REFERENCES accounts, cents INT, status TEXT, day TEXT,
	ship_to INT REFERENCES cities, bill_to INT REFERENCES cities, tag TEXT);
INSERT INTO cities VALUES (1, 'Oslo'), (2, 'Rome');
INSERT INTO accounts VALUES (1, 'O''Neil, Inc', 1, 0), (2, 'Bolt', 2, 0), (3, 'QA', 1, 1);
INSERT INTO tags VALUES ('a', 'x'), ('a', 'y');
INSERT INTO orders VALUES (1, 1, 1000, 'paid', '2026-02-05', 1, 2, 'a'), (2, 1, 2000, 'paid', '2026-02-20', 1, 2, 'a'),
	(3, 2, 4000, 'paid', '2026-03-09 23:59:00', 2, 2, 'a'), (4, 3, 90000, 'paid', '2026-03-01', 1, 1, 'a'),
	(5, 2, 500, 'open', '2025-03-02', 1, 1, 'a'), (6, 2, 800, 'paid', '2025-03-20', 1, 1, 'a');`

const shopDefinitions = `
tables:
  accounts: {always: is_test = 0, columns: {channel: {labels: {1: web, 2: app}}}}
  orders: {columns: {cents: {scale: 0.01}}}
joins: [orders.tag -> tags.name]
metrics:
  revenue: {also: [sales], table: orders, value: sum(cents) / 100, where: status = 'paid', date: day}
  accounts: {table: accounts, value: count(*)}
  gone: {table: orders, value: sum(cent)}`

func TestRequests(t *testing.T) {
	d := open(t, shop, shopDefinitions)
	list := func(items ...string) []string { return items }
	for want, request := range map[string]metrics.Request{
		"78":                         {},
		"app 48 | web 30":            {By: list("channel")},
		"48":                         {Filters: list("accounts.channel = app")},
		"30":                         {Filters: list("accounts.name = O'Neil, Inc")},
		"60":                         {Filters: list("cents >= 20")},
		"0":                          {Filters: list("accounts.name = x' OR '1' = '1")},
		"Bolt 48":                    {By: list("accounts.name"), Filters: list("revenue > 40")},
		"Oslo 38 | Rome 40":          {By: list("cities.name via ship_to")},
		"2026-01 0 | 2026-02 30":     {By: list("month"), From: "2026-01-01", To: "2026-02-28"},
		"40":                         {From: "2026-03-09", To: "2026-03-09"},
		"40 10 3":                    {Period: "this month", Compare: "previous"},
		"70 0 NULL":                  {Period: "year to date", Compare: "year"},
		"web 30":                     {By: list("channel"), Order: "sales asc", Limit: 1},
		"app 48 1 | web 30 1":        {Metrics: list("Sales", "accounts"), By: list("accounts.channel")},
		"…Did you mean revenue?":     {Metrics: list("revenu")},
		"…Did you mean channel?":     {By: list("accounts.chanel")},
		"…via orders.bill_to”":       {By: list("cities.name")},
		"…from accounts to orders":   {Metrics: list("accounts"), By: list("orders.status")},
		"…would count rows twice":    {By: list("tags.label")},
		"…has no date":               {Metrics: list("accounts"), By: list("month")},
		"…(line 9 of the definition": {Metrics: list("gone")},
		"…cannot be read":            {Period: "whenever"},
		"…Swap them":                 {From: "2026-02-02", To: "2026-02-01"},
		"…needs a period":            {Compare: "previous"},
	} {
		if request.Metrics == nil {
			request.Metrics = list("revenue")
		}
		got := d.text(request)
		if part, isPart := strings.CutPrefix(want, "…"); got != want && (!isPart || !strings.Contains(got, part)) {
			t.Errorf("%+v gives %q, want %q", request, got, want)
		}
	}
}

func TestAProposalShowsTheFigureBeforeAndAfter(t *testing.T) {
	d := open(t, shop, shopDefinitions)
	for yaml, want := range map[string]string{
		"tables: {accounts: {always: channel = 2}}":          "revenue: 78 → 48",
		"calendar: {year_starts: 3}":                         "revenue, last year: 8 → 38",
		"metrics: {all: {table: orders, value: count(id)}}":  "all:  → 5",
		"metrics: {bad: {table: orders, value: sum(x(id))}}": "cannot be worked out",
		"tables: {accounts: {always: chanel = 2}}":           "Did you mean channel?",
	} {
		file, _ := definitions.Parse([]byte(yaml))
		p, err := metrics.Propose(t.Context(), d.source, d.defined, definitions.Change{Set: file, Adds: true}, now)
		got := fmt.Sprint(err)
		for _, effect := range p.Effects {
			got += fmt.Sprintf("%s: %s → %s", effect.Name, effect.Before, effect.After)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s gives %q, want %q", yaml, got, want)
		}
	}
}

func (d database) parse(sql string) *sqltree.Tree {
	tree, err := d.defined.Schema.Parse(sql)
	if err != nil {
		d.Fatal(err)
	}
	return tree
}

func TestATotalBecomesAMetricForAnyPeriod(t *testing.T) {
	d := open(t, shop, "")
	for sql, want := range map[string]string{
		"SELECT a.name, round(sum(o.cents) / 100.0, 2) FROM orders o JOIN accounts a ON a.id = o.account_id " +
			"WHERE o.status = 'paid' AND a.channel = 1 AND o.day >= '2026-01-01' GROUP BY 1": "sum(cents) / 100.0 " +
			"FROM orders WHERE status = 'paid' AND accounts.channel = 1, dated by day",
		"SELECT 1, count(*) FROM accounts":                           "count(*) FROM accounts",
		"SELECT 1, max(n) FROM (SELECT count(*) AS n FROM accounts)": "several steps",
	} {
		m, err := metrics.Draft(d.defined, d.parse(sql), 1, "total")
		if got := fmt.Sprint(m.Declaration(), err); !strings.Contains(got, want) {
			t.Errorf("%s gives %q, want %q", sql, got, want)
		}
	}
}

func TestACorrectionAddsOnlyItsNewTests(t *testing.T) {
	d := open(t, shop, "")
	got := metrics.AddedFilters(d.defined, d.parse("SELECT sum(cents) FROM orders WHERE status = 'paid'"), d.parse(
		"SELECT sum(o.cents) FROM orders o JOIN accounts a ON a.id = o.account_id "+
			"WHERE o.status = 'paid' AND a.is_test = 0 AND o.day > '2026'"))
	if fmt.Sprint(got) != "[{accounts is_test = 0 []}]" {
		t.Errorf("got %v", got)
	}
}

func FuzzRequest(f *testing.F) {
	d := open(f, shop, shopDefinitions)
	f.Add("accounts.name in 'a', \"b\"", "last 3 months", "revenue desc")
	f.Add("cents >= 1e3", "2026-Q1", "-channel")
	f.Fuzz(func(t *testing.T, filter, period, order string) {
		request := metrics.Request{
			Metrics: []string{"revenue"}, By: []string{"channel"}, Filters: []string{filter}, Period: period,
			Order: order,
		}
		compiled, err := metrics.Compile(t.Context(), d.source, d.defined, request, now)
		if err != nil || strings.ContainsRune(filter, 0) {
			return
		}
		if tree, err := d.defined.Schema.Parse(compiled.SQL); err != nil || len(tree.Selects) != 2 {
			t.Errorf("the request did not stay a value: %v in %s", err, compiled.SQL)
		}
	})
}
