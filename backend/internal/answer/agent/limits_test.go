package agent_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/testing/llmtest"
)

func TestRetriesAreCapped(t *testing.T) {
	h := newHarness(t, shop)
	h.Limits.Retries = 2
	for i := range 3 {
		h.server.Script(llmtest.Query(fmt.Sprintf("SELECT nothing_%d FROM orders", i)))
	}
	answer := h.ask("What is the total?")
	h.expect(answer, agent.Failed, "could not work out", 3)
	if len(answer.Queries) != 3 || answer.Final != nil {
		t.Errorf("%d queries, final %v", len(answer.Queries), answer.Final)
	}
}

func TestAtTheStepCapTheAgentSaysWhatItFound(t *testing.T) {
	h := newHarness(t, shop)
	for i := range 10 {
		h.server.Script(llmtest.Query(fmt.Sprintf("SELECT %d", i)))
	}
	answer := h.ask("Explore")
	h.expect(answer, agent.Answered, "The result is 9.", 10)
	h.contains(h.lastMessage(9), "Answer now")
	if len(answer.Warnings) != 1 || answer.Warnings[0].Kind != "low_confidence" {
		t.Errorf("warnings: %v", answer.Warnings)
	}
}

func TestARepeatedCallIsNotRunAgain(t *testing.T) {
	h := newHarness(t, shop, llmtest.Query(totalSQL), llmtest.Query(totalSQL+";"), llmtest.Query(totalSQL),
		llmtest.Query(totalSQL))
	answer := h.ask("What is the total?")
	h.expect(answer, agent.Answered, "The total is 42.", 4)
	if len(answer.Queries) != 1 {
		t.Errorf("%d queries ran", len(answer.Queries))
	}
}

func TestOutputTokensAreCapped(t *testing.T) {
	h := newHarness(t, shop, llmtest.Text(strings.Repeat("Let me think. ", 100)+"\n```sql\nSELECT nothing_here\n```"))
	h.Limits.OutputTokens = 50
	h.expect(h.ask("What is the total?"), agent.Failed, "could not work out", 1)
	h.contains(h.server.Requests()[0].Body, `"max_tokens":50`)
}

func TestCutOffRepliesAreNotTakenWhole(t *testing.T) {
	h := newHarness(t, shop, llmtest.Truncated("```sql\nSELECT sum(amount) FROM orders WHERE id < 2"), fenced(totalSQL),
		llmtest.Truncated("It is 42. The largest is 2"))
	answer := h.ask("What is the total?")
	if answer.Queries[0].Error == "" || answer.Text != "It is 42." {
		t.Errorf("first query: %q, answer: %q", answer.Queries[0].Error, answer.Text)
	}
}

func TestAtTheTimeCapTheAgentSaysWhatItFound(t *testing.T) {
	h := newHarness(t, shop, llmtest.Query(totalSQL), llmtest.Hang("It is"))
	h.Limits.Time = 3 * time.Second
	h.expect(h.ask("What is the total?"), agent.Answered, "The total is 42.", 1)
}

func TestASlowQueryGoesBackToTheModel(t *testing.T) {
	h := newHarness(t, shop, llmtest.Query(endless+"SELECT count(*) FROM n"))
	h.Runner.Timeout, h.Limits.Retries = 100*time.Millisecond, 0
	h.expect(h.ask("Count for ever"), agent.Failed, "raise the time limit", 1)
}

func TestStop(t *testing.T) {
	for name, c := range map[string]struct {
		replies []llmtest.Reply
		stopAt  func(agent.Event) bool
	}{
		"in a query": {[]llmtest.Reply{llmtest.Query(endless + "SELECT count(*) FROM n")},
			func(e agent.Event) bool { s, ok := e.(agent.StepChanged); return ok && s.Step.Kind == agent.QueryStep }},
		"in the wording": {[]llmtest.Reply{llmtest.Query(totalSQL), llmtest.Hang("It is ")},
			func(e agent.Event) bool { _, ok := e.(agent.Drafted); return ok }},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t, shop, c.replies...)
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			h.Text = "What is the total?"
			answer := h.agent.Ask(ctx, h.Question, func(event agent.Event) {
				if c.stopAt(event) {
					time.AfterFunc(50*time.Millisecond, stop)
				}
			})
			defer answer.Close()
			if last := answer.Steps[len(answer.Steps)-1]; answer.ErrorKind != problem.Stopped ||
				last.Status == agent.StepRunning {
				t.Errorf("got %q, last step %+v", answer.Error, last)
			}
		})
	}
}

func TestAProviderFailureKeepsTheResult(t *testing.T) {
	h := newHarness(t, shop, llmtest.Query(totalSQL), llmtest.Cut("It is 4"))
	if answer := h.ask("What is the total?"); answer.ErrorKind != problem.CutOff || answer.Text != "" ||
		answer.Final == nil {
		t.Errorf("got %+v", answer)
	}
}

func TestANearlyFullContextShortensOlderStepsAndKeepsTheQuestion(t *testing.T) {
	h := newHarness(t, shop)
	h.Mode, h.Limits.Context = agent.Tools, 3000
	for _, letter := range "abcdefg" {
		h.server.Script(llmtest.Query(endless + "SELECT '" + strings.Repeat(string(letter), 20) +
			"' || i AS x FROM n LIMIT 30"))
	}
	h.server.Script(llmtest.Text("Done."))
	h.expect(h.ask("Which letters are there?"), agent.Answered, "Done.", 8)
	messages := h.server.Requests()[7].Messages
	h.contains(messages[1].Content, "Which letters are there?")
	h.contains(messages[3].Content, "Shortened to save room", "30 rows")
	h.contains(h.lastMessage(7), "gggg30")
}
