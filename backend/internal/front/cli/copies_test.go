package cli_test

import (
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// lateFaults has more rows than the checks and the review read of a table without a copy. Only its last rows have a
// second spelling of a town, and a duplicate.
const lateFaults = `CREATE TABLE sales(invoice TEXT, town TEXT, amount INTEGER);
	WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 210000)
	INSERT INTO sales SELECT 'R' || i, iif(i % 2, 'Bern', 'Oslo'), 2 FROM n;
	INSERT INTO sales VALUES ('R1', 'Bern', 2), ('S1', 'BERN', 5);`

func TestAPreparedFileIsReadWhole(t *testing.T) {
	const total = "SELECT sum(amount) AS total FROM sales"
	testkit.WithDuckDB(t)
	setUp(t, llmtest.Query("SELECT town, count(*) AS sales FROM sales GROUP BY 1"), llmtest.Text("Here they are."))
	t.Setenv("DATABASE_FILE", testkit.Database(t, lateFaults))
	contains(t, run(t, "query", "--json", total).stdout, "[[420007]]", `"checked":false`, `"engine":"SQLite"`)

	contains(t, run(t, "prepare").stdout, "The fast copy of", "is ready")
	contains(t, run(t, "query", "--json", total).stdout, "[[420007]]", `"kind":"duplicate_rows"`, `"engine":"DuckDB"`)
	contains(t, run(t, "ask", "--json", "How many sales has each town?").stdout, `["BERN",1]`, `"engine":"DuckDB"`)
	review := run(t, "review", "--json").stdout
	if contains(t, review, "BERN"); strings.Contains(review, `"sampled":true`) {
		t.Errorf("the review read a sample: %s", review)
	}

	t.Setenv("SQL_AGENT_FAST_COPIES", "false")
	contains(t, run(t, "query", "--json", total).stdout, `"engine":"SQLite"`)
	contains(t, run(t, "prepare", "--json").stdout, `{"copies":[],"error":"Fast copies are turned off.`)
}

func TestAChangedSpreadsheetOutdatesItsCopy(t *testing.T) {
	const total = "SELECT sum(amount) FROM a"
	testkit.WithDuckDB(t)
	setUp(t)
	t.Setenv("DATABASE_FILE", "a.csv")
	writeFiles(t, map[string]string{"a.csv": "k,amount\nx,0.10\ny,0.20\n"})
	contains(t, run(t, "prepare", "--json").stdout, `a.csv"]`, `"error":""`)
	contains(t, run(t, "query", "--json", total).stdout, "[[0.3]]", `"engine":"DuckDB"`)
	writeFiles(t, map[string]string{"a.csv": "k,amount\nx,0.10\ny,0.70\n"})
	contains(t, run(t, "query", "--json", total).stdout, "[[0.8]]", `"engine":"SQLite"`)
}

func TestTwoDatabasesAreJoined(t *testing.T) {
	testkit.WithDuckDB(t)
	setUp(t)
	first, second := testkit.Database(t, numbers), testkit.Database(t, firmScript)
	both := func(args ...string) outcome { return run(t, append(args, "--db", first, "--db", second)...) }
	const joined = "SELECT country, sum(amount) FROM t JOIN accounts USING (id) WHERE country = 'US' GROUP BY 1"
	contains(t, both("query", "--json", joined).stdout, `[["US",4.5]]`, `"engine":"DuckDB"`)
	contains(t, both("schema").stdout, "accounts\n", "\nt\n")
	if got := both("query", "DELETE FROM t"); got.status != 1 {
		t.Errorf("a write gave %+v", got)
	}
}
