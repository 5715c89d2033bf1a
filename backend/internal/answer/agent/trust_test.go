package agent_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/sql/verify"
	"sqlqueryagent/backend/internal/testing/llmtest"
)

const multipliedSQL = "SELECT sum(o.amount) FROM orders o JOIN orders other ON other.customer_id = o.customer_id"

func (h *harness) warns(answer *agent.Answer, kinds ...string) {
	h.Helper()
	var got []string
	for _, warning := range answer.Warnings {
		got = append(got, warning.Kind)
	}
	if !slices.Equal(got, kinds) {
		h.Errorf("want warnings %v, got %v", kinds, answer.Warnings)
	}
}

func TestAFindingGoesBackToTheModelFirst(t *testing.T) {
	h := newHarness(t, shop, llmtest.Query(multipliedSQL), llmtest.Query(totalSQL), llmtest.Text("It is 42."))
	answer := h.ask("What is the total?")
	h.contains(h.lastMessage(1), "A check found")
	h.expect(answer, agent.Answered, "It is 42.", 3)
	h.warns(answer)
}

func TestAFindingThatStandsIsShown(t *testing.T) {
	h := newHarness(t, shop, llmtest.Query(multipliedSQL), llmtest.Text("It is 72."))
	h.warns(h.ask("What is the total?"), verify.FanOut)
}

func TestAFigureFromAnEarlierQueryKeepsItsWarning(t *testing.T) {
	h := newHarness(t, shop, llmtest.Query(multipliedSQL), llmtest.Query("SELECT count(*) FROM orders"),
		llmtest.Text("The 3 orders come to 72."))
	h.warns(h.ask("What is the total?"), verify.FanOut)
}

func TestALimitIsNotACount(t *testing.T) {
	h := newHarness(t, shop, llmtest.Query("SELECT id FROM orders LIMIT 2"), llmtest.Text("There are 2 orders."))
	h.warns(h.ask("How many orders are there?"), verify.Truncated)
}

func TestANumberFromNowhereIsRewrittenOnce(t *testing.T) {
	h := newHarness(t, shop, llmtest.Query(totalSQL), llmtest.Text("It is 57."), llmtest.Text("It is 42."))
	answer := h.ask("What is the total?")
	h.expect(answer, agent.Answered, "It is 42.", 3)
	h.warns(answer)
	if h.draft() != "It is 42." || len(answer.Figures) != 1 || len(answer.Figures[0].Cells) != 1 {
		t.Errorf("drafted %q, traced %+v", h.draft(), answer.Figures)
	}

	h.server.Script(llmtest.Query(totalSQL), llmtest.Text("It is 57."), llmtest.Text("It is 58."))
	answer = h.ask("What is the total?")
	h.expect(answer, agent.Answered, "The total is 42.", 3)
	h.contains(remarks(answer), "did not agree with the data")
}

func TestAskUserOffersChoices(t *testing.T) {
	h := newHarness(t, shop,
		llmtest.Call("ask_user", `{"question": "Best by what?", "choices": ["By amount", "By orders"]}`))
	answer := h.ask("Who is the best customer?")
	h.expect(answer, agent.NeedsClarification, "Best by what?", 1)
	if !slices.Equal(answer.Choices, []string{"By amount", "By orders"}) {
		t.Errorf("choices: %q", answer.Choices)
	}

	h.Earlier = []agent.Turn{answer.Turn("Who is the best customer?")}
	h.server.Script(llmtest.Query(totalSQL), llmtest.Text("It is 42."))
	h.ask("The second one")
	h.contains(h.lastMessage(1), "Choice 1 that you offered: By amount", "Choice 2 that you offered: By orders")
}

func TestChoicesThatComeAsOneTextAreSplitOnlyBetweenChoices(t *testing.T) {
	h := newHarness(t, shop)
	for given, want := range map[string][]string{
		"Over 1,000 dollars":                    {"Over 1,000 dollars"},
		"Over 1,000,000 dollars, Over 2,5 tons": {"Over 1,000,000 dollars", "Over 2,5 tons"},
		"By amount,By orders":                   {"By amount", "By orders"},
		"2023,2024, 2025":                       {"2023", "2024", "2025"},
		"Lost (cancelled, refunded), All":       {"Lost (cancelled, refunded)", "All"},
		"Paris, France\nParis, Texas":           {"Paris, France", "Paris, Texas"},
		"Paris, France; Paris, Texas":           {"Paris, France", "Paris, Texas"},
		`["Paris, France", "Over 1,000"]`:       {"Paris, France", "Over 1,000"},
	} {
		h.server.Script(llmtest.Call("ask_user", `{"question": "Which?", "choices": `+strconv.Quote(given)+"}"))
		if got := h.ask("Who is the best customer?").Choices; !slices.Equal(got, want) {
			t.Errorf("%q gave %q", given, got)
		}
	}
}

func TestFindValues(t *testing.T) {
	h := newHarness(t, shop, llmtest.Call("find_values", `{"text": "FRANC"}`), llmtest.Query(totalSQL),
		llmtest.Text("It is 42."))
	h.ask("What is the total?")
	h.contains(h.lastMessage(1), "country", "France")
}

func TestTheExplanationComesFromTheQuery(t *testing.T) {
	h := newHarness(t, shop,
		llmtest.Query("SELECT c.name, sum(o.amount) AS spent FROM orders o JOIN customers c ON c.id = o.customer_id "+
			"WHERE c.country = 'France' GROUP BY c.name ORDER BY spent DESC LIMIT 1"), llmtest.Text("Acme."))
	explanation := strings.Join(h.ask("Who spent most in France?").Explanation, " ")
	h.contains(explanation, "Uses orders and customers.", "France", "highest first", "Keeps only the first 1.")
}

func TestTheOneRowOfACountIsNotTheCount(t *testing.T) {
	h := newHarness(t, shop, llmtest.Query("SELECT count(*) FROM customers"), llmtest.Text("There is 1 customer."),
		llmtest.Text("There are 2."))
	h.expect(h.ask("How many customers are there?"), agent.Answered, "There are 2.", 3)
}
