package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/testing/llmtest"
)

const frenchCount = "SELECT count(*) FROM customers WHERE country = 'France'"

func shopWithDepots() string {
	script := shop
	for i := range 40 {
		script += fmt.Sprintf("CREATE TABLE depot_%d(bay TEXT, crate TEXT, pallet TEXT, ramp TEXT, lorry TEXT, "+
			"driver TEXT, gate TEXT, seal TEXT);", i)
	}
	return script
}

func TestASmallModelIsAskedForANoteOnlyIfAWordWasUnknown(t *testing.T) {
	for question, want := range map[string]int{"How many customers in France?": 0, "How many clients in France?": 1} {
		h := newHarness(t, shopWithDepots(), fenced(frenchCount), llmtest.Text("There is 1."), llmtest.Text("NONE"))
		h.Mode, h.Limits.Context = agent.Direct, 8192
		answer := h.profiled().ask(question)
		if _, steps, err := h.agent.Learn(t.Context(), h.Question, answer); err != nil || len(steps) != want {
			t.Errorf("%s took %d steps (%v)", question, len(steps), err)
		}
	}
}

func TestASmallModelIsShownFewTablesOnlyWhereThoseCanDo(t *testing.T) {
	for _, c := range []struct {
		name, question string
		context        int
		replies        []llmtest.Reply
		// showsAll says, for each request for a query, whether it describes the depots.
		showsAll []bool
	}{
		{"all words are known", "How many customers are in France?", 8192, nil, []bool{false}},
		{"a word is not", "How many customers in France are loyal?", 8192, nil, []bool{true}},
		{"a large model", "How many customers are in France?", 128_000, nil, []bool{true}},
		{
			"the model declines", "How many customers are in France?", 8192,
			[]llmtest.Reply{llmtest.Text("CANNOT: there is no such table.")}, []bool{false, true},
		},
		{
			"a correction fails too", "How many customers are in France?", 8192,
			[]llmtest.Reply{fenced("SELECT 1 FROM nowhere"), fenced("SELECT 2 FROM nowhere")},
			[]bool{false, false, true},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			h := newHarness(t, shopWithDepots()).profiled()
			h.server.Script(append(c.replies, fenced(frenchCount), llmtest.Text("There is 1."))...)
			h.Mode, h.Limits.Context = agent.Direct, c.context
			if answer := h.ask(c.question); answer.Status != agent.Answered {
				t.Fatalf("got %s: %s", answer.Status, answer.Text+answer.Error)
			}
			for i, want := range c.showsAll {
				if opening := h.server.Requests()[i].Messages[0].Content; strings.Contains(opening, "pallet") != want {
					t.Errorf("request %d opens with %s", i, opening)
				}
			}
		})
	}
}
