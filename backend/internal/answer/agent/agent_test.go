package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/testing/llmtest"
)

func TestAnOrdinaryQuestionTakesTwoCalls(t *testing.T) {
	h := newHarness(t, shop, llmtest.Query(totalSQL), llmtest.Text("Orders add up to 42."))
	answer := h.ask("What is the total?")

	h.expect(answer, agent.Answered, "Orders add up to 42.", 2)
	if final := answer.FinalQuery(); final.SQL != totalSQL || final.Rows[0][0].Text != "42" {
		t.Errorf("final query: %+v", final)
	}
	if h.draft() != answer.Text {
		t.Errorf("draft %q", h.draft())
	}
	first, second := h.server.Requests()[0], h.server.Requests()[1]
	h.contains(first.Messages[0].Content, "SQLite", "2025-03-04", "amount",
		"customer_id integer references customers(id)")
	h.contains(strings.Join(first.Tools, " "), "query_database", "get_schema", "list_tables")
	if second.Messages[0].Content != first.Messages[0].Content {
		t.Error("the system prompt changed between calls")
	}
	if label := answer.Steps[1].Label; label != "Looking at orders" {
		t.Errorf("step label %q", label)
	}
}

func TestCallsWrittenAsText(t *testing.T) {
	for name, text := range map[string]string{
		"JSON": `{"name": "query_database", "arguments": {"query": "` + totalSQL + `"}}`,
		"tagged list": `<tool_call>[{"name": "query_database", "arguments": {"query": "` + totalSQL +
			`"}}]</tool_call>`,
		"string arguments": `{"function": {"name": "query_database", "arguments": "{\"query\": \"` +
			totalSQL + `\"}"}}`,
		"parameters": "I will call:\n```json\n" + `{"name": "query_database", "parameters": {"query": "` +
			totalSQL + `"}}` + "\n```",
		"arguments alone":  `{"query": "` + totalSQL + `"}`,
		"fenced":           "Here you are:\n```sql\n" + totalSQL + "\n```\nThis adds them up.",
		"fenced on a line": "```sql " + totalSQL + "```",
		"unclosed fence":   "```\n" + totalSQL,
		"bare":             "The query is\n" + totalSQL + ";\nIt adds them up.",
	} {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t, shop, llmtest.Text(text), llmtest.Text("It is 42."))
			answer := h.ask("What is the total?")
			h.expect(answer, agent.Answered, "It is 42.", 2)
			if got := answer.FinalQuery().SQL; got != totalSQL || h.draft() != "It is 42." {
				t.Errorf("ran %q, drafted %q", got, h.draft())
			}
		})
	}
}

func TestAWriteAsTextMeetsTheGuard(t *testing.T) {
	h := newHarness(t, shop, llmtest.Text(`{"name": "query_database", "arguments": {"query": "DELETE FROM orders"}}`))
	h.Limits.Retries = 0
	h.expect(h.ask("Delete all orders"), agent.Failed, "Your data is unchanged", 1)
}

func TestAnAnswerAfterARefusedWriteSaysThatNothingChanged(t *testing.T) {
	h := newHarness(t, shop, llmtest.Query("DELETE FROM orders"), llmtest.Query("SELECT count(*) FROM orders"),
		llmtest.Text("I deleted 3 orders."))
	if warnings := h.ask("Delete all orders").Warnings; len(warnings) != 1 || warnings[0].Kind != "read_only" {
		t.Errorf("warnings: %v", warnings)
	}
}

func TestAFailedQueryGoesBackWithTheRealNames(t *testing.T) {
	for sql, want := range map[string]string{
		`SELECT sum("amout") FROM orders`:                    "Did you mean amount?",
		`SELECT * FROM ordres`:                               "Did you mean orders?",
		`SELECT country FROM orders`:                         "customers.country",
		`SELECT id FROM orders JOIN customers ON amount > 0`: "orders.id or customers.id",
	} {
		h := newHarness(t, shop, llmtest.Query(sql), llmtest.Query(totalSQL), llmtest.Text("It is 42."))
		answer := h.ask("What is the total?")
		h.expect(answer, agent.Answered, "42", 3)
		h.contains(h.lastMessage(1), want)
		if len(answer.Queries) != 2 || *answer.Final != 1 {
			t.Errorf("%d queries, final %d", len(answer.Queries), *answer.Final)
		}
	}
}

func TestMistakenCallsGoBackToTheModel(t *testing.T) {
	h := newHarness(t, shop, llmtest.Call("query_database", `{"query": `), llmtest.Call("drop_it", `{}`),
		llmtest.Call("list_tables", ""), llmtest.Call("get_schema", `{"tables": "ORDERS, custmers"}`),
		llmtest.Query(totalSQL), llmtest.Text("It is 42."))
	h.expect(h.ask("What is the total?"), agent.Answered, "42", 6)
	h.contains(h.lastMessage(1), "JSON object")
	h.contains(h.lastMessage(2), "no such tool")
	h.contains(h.lastMessage(3), "customers, orders")
	h.contains(h.lastMessage(4), "amount", "Did you mean customers?")
}

func TestAutoChangesToDirectOnceAndForAll(t *testing.T) {
	h := newHarness(t, shop, llmtest.RefuseTools(), fenced(totalSQL), llmtest.Text("It is 42."), fenced(totalSQL),
		llmtest.Text("Still 42."))
	h.expect(h.ask("What is the total amount?"), agent.Answered, "It is 42.", 2)
	h.expect(h.ask("And the total amount?"), agent.Answered, "Still 42.", 2)
	for i, request := range h.server.Requests() {
		if hasTools := len(request.Tools) > 0; hasTools != (i == 0) {
			t.Errorf("request %d has tools: %v", i, hasTools)
		}
	}
}

func TestAgentModeDoesNotFallBack(t *testing.T) {
	h := newHarness(t, shop, llmtest.RefuseTools())
	h.Mode = agent.Tools
	if answer := h.ask("What is the total?"); answer.ErrorKind != problem.ToolsRefused {
		t.Errorf("got %q", answer.Error)
	}
}

func TestDirectModeRepairsAndWords(t *testing.T) {
	h := newHarness(t, shop, fenced("SELECT sum(zzz) FROM orders"), fenced(totalSQL),
		llmtest.Text("It is 42.\n```sql\nSELECT 1\n```"))
	h.Mode = agent.Direct
	answer := h.ask("What is the total amount?")
	h.expect(answer, agent.Answered, "It is 42.", 3)
	if shown := answer.Text + h.draft(); strings.Contains(shown, "SELECT") || len(h.server.Requests()[0].Tools) > 0 {
		t.Errorf("SQL was shown or tools were sent: %q", shown)
	}
}

func TestAnEmptyResultIsNotWordedByTheModel(t *testing.T) {
	for _, sql := range []string{
		"SELECT name FROM customers WHERE id > 9", "SELECT max(name) FROM customers WHERE id > 9",
	} {
		h := newHarness(t, shop, llmtest.Query(sql), llmtest.Text("The buyer is Acme."))
		h.expect(h.ask("Who bought it?"), agent.Answered, "Nothing in the data matched", 2)
		if h.draft() != "" {
			t.Errorf("drafted %q", h.draft())
		}
	}
}

func TestAFigureWithoutAQueryIsNeverShown(t *testing.T) {
	guess := llmtest.Text("There are 1,000 orders.")
	h := newHarness(t, shop, guess, guess, guess)
	answer := h.ask("How many orders?")
	h.expect(answer, agent.Failed, "did not look anything up", 3)
	if answer.Text != "" || h.draft() != "" {
		t.Errorf("showed %q and %q", answer.Text, h.draft())
	}
}

func TestRepliesThatNeedNoQuery(t *testing.T) {
	for reply, status := range map[string]agent.Status{
		"CANNOT: there is no weather here.":     agent.CannotAnswer,
		"**ASK:** there is no weather here.":    agent.NeedsClarification,
		"ABOUT: there is no weather here.":      agent.Answered,
		"\nCANNOT:\nThere is no weather here. ": agent.CannotAnswer,
	} {
		h := newHarness(t, shop, llmtest.Text(reply))
		if answer := h.ask("Will it rain?"); answer.Status != status || answer.Text != "There is no weather here." {
			t.Errorf("%q gave %s %q", reply, answer.Status, answer.Text)
		}
	}
}

func TestAnAnswerMayQuoteItsQuery(t *testing.T) {
	h := newHarness(t, shop, llmtest.Query(totalSQL), llmtest.Text("It is 42.\n```sql\n"+totalSQL+";\n```"))
	if answer := h.ask("What is the total?"); answer.Text != "It is 42." {
		t.Errorf("got %q", answer.Text)
	}
}

func TestADraftThatLeadsToAnotherQueryIsDiscarded(t *testing.T) {
	h := newHarness(t, shop, llmtest.Query("SELECT 1"), llmtest.Text("Let me look further.\n```sql\n"+totalSQL+"\n```"),
		llmtest.Text("It is 42."))
	h.expect(h.ask("What is the total?"), agent.Answered, "It is 42.", 3)
	if h.draft() != "It is 42." {
		t.Errorf("drafted %q", h.draft())
	}
}

func TestAFollowUpSeesTheEarlierQuery(t *testing.T) {
	h := newHarness(t, shop, llmtest.Query(totalSQL), llmtest.Text("It is 42."), llmtest.Query("SELECT 30"),
		llmtest.Text("It is 30."))
	h.Earlier = []agent.Turn{h.ask("What is the total?").Turn("What is the total?")}
	h.ask("And in France?")
	h.contains(h.server.Requests()[2].Body, "What is the total?", totalSQL, "42", "And in France?")
}

func TestWhatTheModelSeesOfAResult(t *testing.T) {
	h := newHarness(t, shop, llmtest.Query(endless+"SELECT i, 9007199254740993, zeroblob(5000000) FROM n LIMIT 120"),
		llmtest.Text("Many."))
	h.Runner.MaxRows = 7
	final := h.ask("List them").FinalQuery()
	h.contains(h.lastMessage(1), "rows, of which only the first 7", "7 | 9007199254740993 | <5000000 bytes>")
	if page, _ := final.Result.Page(0, 0); page.Total != 120 || final.RowCount != 7 || !final.Truncated ||
		len(h.lastMessage(1)) > 1000 {
		t.Errorf("%d rows kept, %d given, %d bytes sent", page.Total, final.RowCount, len(h.lastMessage(1)))
	}
}

func TestALargeSchemaIsCutToTheQuestion(t *testing.T) {
	var script strings.Builder
	script.WriteString("BEGIN;")
	for i := range 899 {
		fmt.Fprintf(&script, "CREATE TABLE ledger_%d(id INTEGER PRIMARY KEY, note TEXT, posted_on TEXT);", i)
	}
	h := newHarness(t, script.String()+"CREATE TABLE zebras(stripes INTEGER); COMMIT",
		llmtest.Query("SELECT count(*) FROM zebras"), llmtest.Text("None."))
	h.Limits.Context = 8192
	h.ask("How many zebras are there?")
	system := h.server.Requests()[0].Messages[0].Content
	h.contains(system, "stripes", "get_schema")
	if len(system) > 2*8192 {
		t.Errorf("the prompt has %d bytes", len(system))
	}
}
