package release_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/testing/llmtest"
)

// invocation is a command line, with its input and the model that answers it.
type invocation struct {
	name  string
	args  []string
	input string
	model script
}

func invocations() []invocation {
	shop := func(args ...string) []string { return append(args, "--json", "--db", "shop.db") }
	counting := llmtest.Answering(countSales, "There are 72 sales.")
	const (
		everyKindOfCell = "SELECT 1 AS a, 1.5 AS b, 'x' AS c, NULL AS d, x'00' AS e"
		byRegionAgain   = "SELECT DISTINCT region, sum(revenue) OVER (PARTITION BY region) FROM sales"
	)
	return []invocation{
		{name: "ask", args: shop("ask", "What is the revenue of each region?", "--double-check"),
			model: doubleChecked(byRegion, "There are 3 regions.", byRegionAgain)},
		{name: "ask with notes", args: shop("ask", "How many sales are there?", "--memory-file", "notes.md"),
			model: counting},
		{name: "ask with a card", args: shop("ask", "What are the takings?", "--mode", "direct"),
			model: always(llmtest.Text("SELECT sum(revenue) FROM sales"))},
		{name: "ask with a warning", args: shop("ask", "What is the average number of units?"),
			model: llmtest.Answering(roundedDown, "Here it is.")},
		{name: "ask unclearly", args: shop("ask", "Which region is best?"), model: clarifying()},
		{name: "ask in vain", args: shop("ask", "Will it rain?"), model: declining()},
		{name: "ask with a wrong key", args: shop("ask", "How many sales are there?"), model: refusingTheKey()},
		{name: "ask nothing", args: shop("ask")},
		{name: "ask with a bad setting", args: shop("ask", "How many?", "--mode", "other")},
		{name: "chat", args: shop("chat"), input: "How many sales are there?\n/new\nHow many sales?\n/quit\n",
			model: counting},
		{name: "plan", args: shop("plan", whyItFell), model: askingByRegionToo},
		{name: "plan with a wrong key", args: shop("plan", "Size up the shop"), model: refusingTheKey()},
		{name: "query", args: shop("query", everyKindOfCell)},
		{name: "query with statistics", args: shop("query", "SELECT region, units FROM sales", "--stats")},
		{name: "query with a warning", args: shop("query", roundedDown)},
		{name: "query that writes", args: shop("query", "DELETE FROM sales")},
		{name: "query with an unknown flag", args: shop("query", "SELECT 1", "--other")},
		{name: "schema", args: shop("schema")},
		{name: "schema of a spreadsheet", args: []string{"schema", "--json", "--db", "totals.csv"}},
		{name: "schema of no file", args: []string{"schema", "--json", "--db", "absent.db"}},
		{name: "bench", args: []string{"bench", "set", "--json"}, model: counting},
		{name: "bench of no set", args: []string{"bench", "absent", "--json"}},
		{name: "ui on a bad port", args: []string{"ui", "--json", "--no-open", "--port", "-1"}},
		{name: "init-sample", args: []string{"init-sample", "--kind", "company", "--db", "new.db"}},
		{name: "init-sample over a file", args: []string{"init-sample", "--db", "shop.db"}},
		{name: "version", args: []string{"--version"}},
		{name: "an unknown command", args: []string{"other"}},
	}
}

// TestExitStatusesAndJSON holds each field with its type, and the values of those that scripts branch on.
func TestExitStatusesAndJSON(t *testing.T) {
	model := isolate(t)
	layOutFiles(t, ".")
	write(t, "notes.md", "- Every row of sales is one sale.\n")
	write(t, "totals.csv", "item,amount\nTea,1\nJam,2\nTotal,3\n")
	write(t, "set/db/shop.sqlite", read(t, "shop.db"))
	write(t, "set/questions.jsonl", encode(object{"id": "1", "db": "shop", "question": "How many?", "sql": countSales}))

	var facts []string
	for _, given := range invocations() {
		model.Respond(given.model)
		got := run(t, given.input, given.args...)
		facts = append(facts, fmt.Sprintf("%s: exits with %d", given.name, got.status))
		if slices.Contains(given.args, "--json") {
			facts = append(facts, linesOfJSON(t, given.name, got.stdout)...)
		}
	}
	hold(t, "output.txt", facts)
}

func TestAuditLog(t *testing.T) {
	isolate(t).Respond(llmtest.Answering(countSales, "There are 72 sales."))
	layOutFiles(t, ".")
	var facts []string
	for name, args := range map[string][]string{
		"query":   {"query", countSales},
		"refusal": {"query", "DELETE FROM sales"},
		"mistake": {"query", "SELECT absent FROM sales"},
		"ask":     {"ask", "How many sales are there?"},
		"dry run": {"ask", "How many sales are there?", "--dry-run"},
	} {
		run(t, "", append(args, "--db", "shop.db", "--audit-log", "audit.jsonl")...)
		facts = append(facts, linesOfJSON(t, name, read(t, "audit.jsonl"))...)
		check(t, os.Remove("audit.jsonl"))
	}
	hold(t, "audit.txt", facts)
}

func linesOfJSON(t *testing.T, name, lines string) []string {
	t.Helper()
	facts := []string{fmt.Sprintf("%s: lines of JSON: %d", name, strings.Count(lines, "\n"))}
	for line := range strings.Lines(lines) {
		value := decode(t, line)
		facts = append(facts, shape(name+": $", value)...)
		for _, path := range []string{"status", "error_kind", "error_type", "double_check.agreement"} {
			if word := text(value, strings.Split(path, ".")...); word != "" {
				facts = append(facts, fmt.Sprintf("%s: $.%s is %s", name, path, word))
			}
		}
		for _, warning := range list(value, "warnings") {
			facts = append(facts, name+": warns of "+text(warning, "kind"))
		}
	}
	return facts
}
