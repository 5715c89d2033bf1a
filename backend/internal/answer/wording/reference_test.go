package wording_test

import (
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/answer/wording"
)

func TestReferencesAreFilledIn(t *testing.T) {
	run := evidenceOf(t)
	for _, c := range []struct{ sql, text, want string }{
		{byRegion, "{top: revenue} made €{revenue@top}, {share: revenue@North} of €{total: revenue}.",
			"North made €60,250.40, 60.3% of €99,880.75."},
		{byRegion, "Next came {revenue@south}.", "Next came 33,500.25 EUR (South)."},
		{byRegion, "{bottom: orders} has {share: orders@North East}% of orders.", "North East has 16.7% of orders."},
		{byRegion, "South erzielte {revenue@South} €, also {share: revenue@South}. {language: de}",
			"South erzielte 33.500,25 €, also 33,5\u00a0%."},
		{twoLast, "Revenue {change: revenue@2024-02 | revenue@2024-03 | rose by | fell by} in March.",
			"Revenue fell by 38.8% in March."},
		{twoLast, "Im März ist er {change: revenue@2024-02 | revenue@2024-03 | um # gestiegen | um # " +
			"gesunken}.{language: de}",
			"Im März ist er um 38,8\u00a0% gesunken."},
		{variance, "{count: actual > budget} of {count} teams are over budget, and {count: variance <= 0} are not.",
			"3 of 5 teams are over budget, and 2 are not."},
		{variance, "G&A is {difference: budget@G&A | actual@G&A | # over | # under} budget.",
			"G&A is 24,562.79 under budget."},
		{"SELECT sum(fee_cents) AS total, avg(status = 'void') AS void FROM sales",
			"Fees are €{total}; {void} is void.",
			"Fees are €46.75; 16.7% is void."},
	} {
		if got := check(t, c.text, run("", c.sql)); got.Text != c.want || len(got.Faults) > 0 {
			t.Errorf("%s\ngave %q, with %q", c.text, got.Text, got.Faults)
		}
	}
}

func TestAMistakenReferenceSaysWhatIsWrong(t *testing.T) {
	run := evidenceOf(t)
	for _, c := range []struct{ sql, text, want string }{
		{byRegion, "South made {revenue@North}.", "does not bear out 60,250.40"},
		{byRegion, "North made ${revenue@North}.", "does not bear out"},
		{byRegion, "It made {revenue}.", "fits 3 rows"},
		{byRegion, "It made {sales@North}.", "only region, revenue, orders"},
		{byRegion + " LIMIT 2", "North has {share: revenue@North}.", "do not add up to a whole"},
		{"SELECT region, avg(amount) AS mean FROM sales GROUP BY 1", "In all {total: mean}.", "does not add up"},
		{twoLast, "It {change: revenue@2024-02 | revenue@2024-03 | fell by | rose by}.", "rise must come first"},
		{twoLast, "It {change: revenue@2024-03 | revenue@2024-02 | rose by | fell by}.",
			"earlier period must come first"},
		{variance, "G&A is {variance@G&A} over budget.", "does not bear out"},
	} {
		if got := strings.Join(check(t, c.text, run("", c.sql)).Faults, " "); !strings.Contains(got, c.want) {
			t.Errorf("%s drew %q", c.text, got)
		}
	}
}

func TestCodeSaysWhatWasMeasuredAndWhichRowsLead(t *testing.T) {
	run := evidenceOf(t)
	for sql, want := range map[string]string{
		"SELECT count(*) FROM sales WHERE region = 'North'": "Where region is “North”, the number of sales is 3.",
		"SELECT avg(amount) a, max(day) FROM sales":         "For 20 March 2024, the average amount is 16,646.79.",
		"SELECT strftime('%Y', day) + 0 AS y, sum(amount) FROM sales GROUP BY 1 ORDER BY 2 DESC LIMIT 1": "For 2024, " +
			"the total amount is 93,750.65.",
		byRegion: "The revenue, highest first: North (60,250.40), South (33,500.25) and North East (6,130.10).",
		byMonth: "The revenue went from 6,130.10 in December 2023 to 24,100 in March 2024, " +
			"and peaked at 39,400.25 in February 2024.",
		"SELECT id, amount FROM sales ORDER BY amount": "The amount, lowest first: id 6 (6,130.10), id 4 (9,000), " +
			"id 5 (15,100) and 3 more.",
		"SELECT DISTINCT status FROM sales": "The result lists 2 statuses: paid and void.",
		"SELECT region FROM sales":          "The result lists 6 rows, beginning with North, North and South.",
	} {
		got := wording.Describe(t.Context(), run("", sql).Tables[0])
		if got.Text != want || len(got.Figures) == 0 {
			t.Errorf("%s\ngave %q, with %+v", sql, got.Text, got.Figures)
		}
	}
}
