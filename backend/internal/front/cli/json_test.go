package cli_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// The fields that the documentation shows. One that ends in [] is a list, also when it is empty.
const (
	schemaFields = "tables[] notes[] error"
	tableFields  = " tables.0.name tables.0.view tables.0.columns[] tables.0.foreign_keys[] tables.0.error"
	columnFields = " tables.0.columns.0.name tables.0.columns.0.type tables.0.columns.0.primary_key " +
		"tables.0.columns.0.not_null"
	queryFields = "sql columns[] rows[] row_count truncated error warnings[] caveats[] checked"
	askFields   = "status answer queries[] final warnings[] steps[] caveats[] figures[] explanation[] choices[] " +
		"notes[] skills[] statistics error error_kind model usage.model_calls usage.input_tokens " +
		"usage.output_tokens usage.tool_calls usage.valid_tool_calls"
	answeredFields = " statistics.rows statistics.whole statistics.columns[] statistics.columns.0.commonest[] " +
		"figures.0.text figures.0.source figures.0.cells[] steps.0.index steps.0.kind steps.0.label " +
		"steps.0.reason steps.0.status steps.0.input steps.0.output steps.0.recipient steps.0.sql " +
		"steps.0.error steps.0.duration_ms steps.0.input_tokens steps.0.output_tokens"
)

func TestDocumentedFieldsArePrintedAlsoWhenEmpty(t *testing.T) {
	const brokenView = "CREATE TABLE gone(a); CREATE VIEW v AS SELECT a FROM gone; DROP TABLE gone"
	db, empty, broken := testkit.Database(t, numbers), testkit.Database(t, ""), testkit.Database(t, brokenView)
	for name, c := range map[string]struct {
		args   []string
		fields string
	}{
		"a schema":                  {[]string{"schema", "--db", db}, schemaFields + tableFields + columnFields},
		"a schema with no tables":   {[]string{"schema", "--db", empty}, schemaFields},
		"a table that is not read":  {[]string{"schema", "--db", broken}, schemaFields + tableFields},
		"a schema that fails":       {[]string{"schema", "--db", "none.db"}, schemaFields},
		"a query with no rows":      {[]string{"query", "--db", db, "SELECT id FROM t WHERE 0"}, queryFields},
		"a query that fails":        {[]string{"query", "--db", db, "SELECT"}, queryFields},
		"an answer":                 {[]string{"ask", "--db", db, "How many?"}, askFields + answeredFields},
		"a question that fails":     {[]string{"ask", "--db", db, " "}, askFields},
		"a question with no source": {[]string{"ask", "--db", "none.db", "How many?"}, askFields},
	} {
		t.Run(name, func(t *testing.T) {
			setUp(t, llmtest.Query("SELECT count(*) AS n FROM t"), llmtest.Text("There are 3."))
			printed := run(t, append(c.args, "--json")...).stdout
			for field := range strings.FieldsSeq(c.fields) {
				path, isList := strings.CutSuffix(field, "[]")
				if got := gjson.Get(printed, path); !got.Exists() || got.IsArray() != isList {
					t.Errorf("%s is %q", field, got.Raw)
				}
			}
		})
	}
}
