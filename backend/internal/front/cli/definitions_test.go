package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/sql/review"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

const firmScript = `
CREATE TABLE accounts(id INTEGER PRIMARY KEY, country TEXT, is_test INTEGER NOT NULL);
CREATE TABLE orders(id INTEGER PRIMARY KEY, account_id INTEGER REFERENCES accounts, day DATE, amount_cents INTEGER);
INSERT INTO accounts VALUES (1, 'US', 0), (2, 'usa', 0), (3, 'US', 1), (4, 'Peru', 0);
INSERT INTO orders VALUES (1, 1, '2026-01-31', 10000), (2, 2, '2026-03-31', 2050), (3, 3, '2026-01-05', 99900),
	(4, 4, '2026-04-01', 500);`

const firmDefinitions = `version: 1
tables:
  accounts:
    always: is_test = 0
    columns: {country: {same: {US: [usa]}}}
metrics:
  revenue: {table: orders, value: sum(amount_cents) / 100.0, date: day}
`

// defined makes a database, with a file of definitions beside it unless they are empty.
func defined(t *testing.T, yaml string) (database, file string) {
	t.Helper()
	database = testkit.Database(t, firmScript)
	file = strings.TrimSuffix(database, filepath.Ext(database)) + ".definitions.yaml"
	if yaml != "" {
		if err := os.WriteFile(file, []byte(yaml), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return database, file
}

func TestCommandsFollowTheDefinitions(t *testing.T) {
	const count = "SELECT count(*) FROM orders"
	for _, c := range []struct {
		name, yaml string
		// FILE stands for the path of the definitions.
		args   []string
		status int
		want   string
	}{
		{"groups", firmDefinitions, []string{"metric", "revenue", "--by", "accounts.country"}, 0, `["US",120.5]`},
		{
			"an empty month, and both ends of a period", firmDefinitions,
			[]string{"metric", "revenue", "--by", "month", "--from", "2026-01-31", "--to", "2026-03-31"}, 0,
			`"rows":[["2026-01",100],["2026-02",0],["2026-03",20.5]]`,
		},
		{"everything", firmDefinitions, []string{"metric", "revenue", "--include-all"}, 0, `[[1124.5]]`},
		{"a misspelt metric", firmDefinitions, []string{"metric", "revnue"}, 1, "Did you mean revenue?"},
		{"a query as it stands", firmDefinitions, []string{"query", count}, 0, `[[4]]`},
		{"a query with definitions", firmDefinitions, []string{"query", count, "--definitions", "FILE"}, 0, `[[3]]`},
		{"a missing file", "", []string{"query", count, "--definitions", "FILE"}, 2, "definitions.yaml"},
		{
			"a misspelt key", strings.Replace(firmDefinitions, "always", "alway", 1), []string{"metric", "revenue"}, 2,
			"line 4",
		},
		{
			"a column that has gone", strings.Replace(firmDefinitions, "(amount_cents)", "(amount_cent)", 1),
			[]string{"metric", "revenue"}, 2, "amount_cents",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			setUp(t)
			database, file := defined(t, c.yaml)
			args := append(slices.Clone(c.args), "--json", "--db", database)
			if at := slices.Index(args, "FILE"); at >= 0 {
				args[at] = file
			}
			if got := run(t, args...); got.status != c.status || !strings.Contains(got.stdout, c.want) {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestASmallModelPicksAMetricInAConstrainedReply(t *testing.T) {
	server := setUp(t, llmtest.Text(
		`{"metrics":["revenue"],"filters":["accounts.country = US"],"period":"all time","by":[],"show":"all"}`))
	server.Respond(func(llmtest.Request) llmtest.Reply { return llmtest.Text("Here it is.") })
	database, _ := defined(t, firmDefinitions)
	got := run(t, "ask", "--mode", "direct", "--db", database, "How much revenue came from the US?")
	if !strings.Contains(got.stdout, "120.5") || !strings.Contains(got.stdout, "Uses your definition of revenue") ||
		strings.Contains(got.stdout, "Warning") {
		t.Errorf("got %+v", got)
	}
	if first := server.Requests()[0].Body; !strings.Contains(first, `"json_schema"`) {
		t.Errorf("the first request was %s", first)
	}
}

func TestWhatAReviewProposesCanBeSavedAsItStands(t *testing.T) {
	server := setUp(t)
	database, file := defined(t, "")
	look := func() (kinds []string, proposed string) {
		var object struct {
			Findings    []review.Finding
			Definitions string
		}
		if got := run(t, "review", "--json", "--db", database); json.Unmarshal([]byte(got.stdout), &object) != nil {
			t.Fatalf("got %+v", got)
		}
		for _, finding := range object.Findings {
			kinds = append(kinds, finding.Kind)
		}
		return kinds, object.Definitions
	}
	kinds, proposed := look()
	if !slices.Equal(kinds, []string{review.TestRows, review.Cents, review.Spellings, review.Metric}) {
		t.Errorf("found %v", kinds)
	}
	if _, err := os.Stat(file); err == nil || len(server.Requests()) > 0 {
		t.Error("the review saved something, or asked a model")
	}
	if err := os.WriteFile(file, []byte(proposed), 0o600); err != nil {
		t.Fatal(err)
	}
	if kinds, _ = look(); len(kinds) > 0 {
		t.Errorf("with\n%s\nit still finds %v", proposed, kinds)
	}
}
