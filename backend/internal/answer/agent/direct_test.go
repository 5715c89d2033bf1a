package agent_test

import (
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/testing/llmtest"
)

func TestAQueryThatDoesNotFitTheQuestionIsUnsure(t *testing.T) {
	h := newHarness(t, shop, fenced("SELECT name FROM customers"), llmtest.Text("Acme and Bolt."))
	h.Mode, h.Limits.Retries = agent.Direct, 0
	h.warns(h.ask("What is the average amount of orders?"), agent.LowConfidence)
}

func TestAnOrderIsNoRequestToSort(t *testing.T) {
	h := newHarness(t, shop, fenced("SELECT avg(amount) FROM orders"), llmtest.Text("It is 14."))
	h.Mode = agent.Direct
	h.expect(h.ask("What is the average order amount?"), agent.Answered, "It is 14.", 2)
}

func TestABetterCandidateWins(t *testing.T) {
	h := newHarness(t, shop, fenced("SELECT name FROM customers"), fenced("SELECT avg(amount) FROM orders"),
		llmtest.Text("It is 14."))
	h.Mode = agent.Direct
	answer := h.ask("What is the average amount of orders?")
	h.expect(answer, agent.Answered, "It is 14.", 3)
	h.warns(answer)
}

func TestDecliningSaysWhatTheDataHolds(t *testing.T) {
	h := newHarness(t, shop, llmtest.Text("CANNOT: there is no weather here."))
	h.Mode = agent.Direct
	h.expect(h.ask("Will it rain in the morning?"), agent.CannotAnswer, "customers and orders", 1)
}

func hesitant(sql string) llmtest.Reply {
	return llmtest.Events(`{"choices": [{"delta": {"content": "` + sql + `"}, "finish_reason": "stop", ` +
		`"logprobs": {"content": [{"logprob": -4}, {"logprob": -3}]}}]}`)
}

func TestAQueryOverWhichASmallModelHesitatedNeedsASecondThatAgrees(t *testing.T) {
	for second, warnings := range map[string][]string{
		"SELECT total(amount) FROM orders":          nil,
		"SELECT sum(amount) + count(*) FROM orders": {agent.LowConfidence},
	} {
		h := newHarness(t, shop, hesitant(totalSQL), fenced(second), llmtest.Text("It is 42."))
		h.Limits.Retries = 1
		h.Mode, h.Limits.Context = agent.Direct, 8192
		answer := h.ask("What is the total amount?")
		h.expect(answer, agent.Answered, "It is 42.", 3)
		h.warns(answer, warnings...)
	}
}

func TestAServerMayRefuseToScore(t *testing.T) {
	h := newHarness(t, shop, llmtest.Fail(400, `{"error": {"message": "logprobs is not supported"}}`), fenced(totalSQL),
		llmtest.Text("It is 42."))
	h.Mode, h.Limits.Context = agent.Direct, 8192
	h.expect(h.ask("What is the total amount?"), agent.Answered, "It is 42.", 2)
	if requests := h.server.Requests(); !strings.Contains(requests[0].Body, "logprobs") ||
		strings.Contains(requests[1].Body, "logprobs") {
		t.Errorf("the second request should leave logprobs out: %s", requests[1].Body)
	}
}

func TestCodeWordsAListForASmallModel(t *testing.T) {
	const towns = `CREATE TABLE people(town TEXT, age REAL);
		INSERT INTO people VALUES ('A', 1), ('B', 1), ('C', 20.126), ('C', 20), ('D', 1), ('E', 1), ('F', 1)`
	const aboveAverage = "SELECT town, age FROM people WHERE age > (SELECT avg(age) FROM people)"
	for sql, want := range map[string]string{
		"SELECT count(*), town FROM people GROUP BY town": "The number of people, highest first: " +
			"C (2), A (1), B (1) and 3 more.",
		aboveAverage: "The result lists 2 rows: C (20.13) and C (20).",
	} {
		h := newHarness(t, towns, fenced(sql))
		h.Mode, h.Limits.Context, h.Limits.Retries = agent.Direct, 8192, 0
		if answer := h.ask("What about the people?"); answer.Text != want {
			t.Errorf("%s gave %q", sql, answer.Text+answer.Error)
		}
	}
}

func TestASmallModelsWordsMustGiveTheResult(t *testing.T) {
	h := newHarness(t, shop, fenced(totalSQL), llmtest.Text("The total is the sum of the amounts."))
	h.Mode, h.Limits.Context = agent.Direct, 8192
	h.expect(h.ask("What is the total amount?"), agent.Answered, "The total is 42.", 2)
}

func TestASmallModelThatChangesItsResultIsUnsure(t *testing.T) {
	h := newHarness(t, shop, fenced("SELECT name FROM customers"), fenced("SELECT avg(amount) FROM orders"),
		llmtest.Text("It is 14."))
	h.Mode, h.Limits.Context = agent.Direct, 8192
	h.warns(h.ask("What is the average amount of orders?"), agent.LowConfidence)
}
