package agent_test

import (
	"fmt"
	"testing"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/testing/llmtest"
)

const books = `
CREATE TABLE orders(id INTEGER PRIMARY KEY, cents INTEGER);
INSERT INTO orders VALUES (1, 120), (2, 340), (3, 900), (4, 50);
CREATE TABLE refunds(id INTEGER PRIMARY KEY, order_id INTEGER REFERENCES orders, cents INTEGER);
INSERT INTO refunds VALUES (1, 2, 10), (2, 4, 50);
CREATE TABLE GL(Department TEXT, "Invoice No" TEXT, Amount REAL);
INSERT INTO GL VALUES ('Sales', 'A1', 700), ('Sales', 'A2', 548), ('Support', 'A3', 300);
CREATE TABLE Budget(Department TEXT, "FY Total" REAL);
INSERT INTO Budget VALUES ('Sales', 1000), ('Support', 900);
CREATE TABLE bank(Reference TEXT, Amount REAL);
INSERT INTO bank VALUES ('A1', 700), ('A2', 533);`

func reconcilingGL(leftKey, right, rightKey string) llmtest.Reply {
	return llmtest.Call("reconcile",
		fmt.Sprintf(`{"left": "GL", "left_key": %q, "right": %q, "right_key": %q}`, leftKey, right, rightKey))
}

func TestAQuestionThatComparesReachesTheModel(t *testing.T) {
	const sql = "SELECT count(*) FROM orders"
	runner := newHarness(t, books).Runner
	for _, question := range []string{
		"Compare orders with refunds", "What is the difference between orders and refunds?",
		"compare GL with budget", "Compare these two files", "compare GL with bank by Invoice No",
	} {
		inEachWay(t, runner, func(h *harness) {
			h.insistOn(sql)
			h.restsOn(h.ask(question), sql, "[[4]]")
			h.contains(h.lastMessage(0), question)
		})
	}
}

func TestReconcilePairsByTheKeysThatTheModelNames(t *testing.T) {
	const withBank = "The total is 1,548 in GL and 1,233 in bank. Paired by “Invoice No” against “Reference”: " +
		"1 is only in GL, 1 differs in amount and 1 agrees in “Amount”."
	for _, c := range []struct {
		mode  agent.Mode
		reply llmtest.Reply
		want  string
	}{
		{agent.Tools, reconcilingGL("Invoice No", "bank", "Reference"), withBank},
		{agent.Tools, reconcilingGL("", "bank", ""), withBank},
		{agent.Direct, llmtest.Text(`-- reconcile: gl."Invoice No" = bank.reference;`), withBank},
		{agent.Direct, llmtest.Text(`-- reconcile: GL = bank`), withBank},
		{
			agent.Tools, reconcilingGL("Department", "Budget", "Department"),
			"The total is 1,548 in GL and 1,900 in Budget. Paired by “Department”: 2 differ in amount.",
		},
	} {
		h := newHarness(t, books, c.reply)
		h.Mode = c.mode
		answer := h.ask("Vergleiche die beiden")
		if h.expect(answer, agent.Answered, "", 1); answer.Text != c.want {
			t.Errorf("got %q, want %q", answer.Text, c.want)
		}
		h.warns(answer)
	}
}

func TestAMistakenReconcileGoesBackToTheModel(t *testing.T) {
	h := newHarness(t, books, reconcilingGL("Invoice", "bank", "Reference"),
		reconcilingGL("Amount", "gl", "Amount"),
		reconcilingGL("Department, Amount", "bank", "Amount"), reconcilingGL("InvoiceNo", "bank", "Reference"))
	h.expect(h.ask("Compare them"), agent.Answered, "1 is only in GL", 4)
	h.contains(h.lastMessage(1), "GL has no column called “Invoice”")
	h.contains(h.lastMessage(2), "two different tables")
	h.contains(h.lastMessage(3), "as many key columns")
}
