package agent_test

import (
	"testing"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/testing/llmtest"
)

func TestTheModelSaysWhatTheQuestionMeans(t *testing.T) {
	const typed = "Und im Februar, als Torte?"
	stated := agent.Intent{
		FollowsOn: true, Standalone: "Umsatz im Februar?", FirstDay: "2025-02-01", LastDay: "2025-02-28",
		Moves: "month", Chart: chart.Pie,
	}
	const header = "-- standalone: Umsatz im Februar?\n-- period: 2025-02-01 to 2025-02-28\n" +
		"-- moves: month\n-- chart: pie\n"
	call := func(arguments string) llmtest.Reply {
		return llmtest.Call("query_database", `{"query": "`+totalSQL+`", `+arguments+`}`)
	}
	for name, c := range map[string]struct {
		mode  agent.Mode
		reply llmtest.Reply
		want  agent.Intent
	}{
		"arguments": {agent.Tools, call(`"follows_on": "yes", "standalone": "Umsatz im Februar?", ` +
			`"period": "2025-02-01 to 2025-02-28", "moves": "month", "chart": "pie"`), stated},
		"a header":            {agent.Direct, llmtest.Text(header + totalSQL), stated},
		"a header in a fence": {agent.Direct, fenced(header + totalSQL), stated},
		"a loose header": {agent.Direct, llmtest.Text("Standalone: Umsatz im Februar?\r\nCHART: Pie chart\r\n" +
			"Period: 2025-02-01/2025-02-28\nMoves: Month\n```sql\n" + totalSQL + "\n```"), stated},
		"lines after the query":       {agent.Direct, llmtest.Text(totalSQL + ";\n" + header), stated},
		"the earlier question copied": {agent.Tools, call(`"standalone": "umsatz?"`), agent.Intent{Standalone: typed}},
		"lines at the end of a fence": {agent.Direct, fenced(totalSQL + "\n" + header), stated},
		"nothing":                     {agent.Tools, llmtest.Query(totalSQL), agent.Intent{Standalone: typed}},
		"a new question": {
			agent.Tools, call(`"follows_on": false, "standalone": "Other words"`), agent.Intent{Standalone: typed},
		},
		"a follow-up with no wording": {
			agent.Tools, call(`"follows_on": true`), agent.Intent{FollowsOn: true, Standalone: typed},
		},
		"nonsense": {
			agent.Tools, call(`"period": "2025-02-30 to 2025-03-01", "moves": "often", "chart": "radar"`),
			agent.Intent{Standalone: typed},
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t, shop, c.reply, llmtest.Text("42."))
			h.Mode, h.Earlier = c.mode, []agent.Turn{{Question: "Umsatz?", SQL: totalSQL}}
			answer := h.ask(typed)
			h.restsOn(answer, totalSQL, "[[42]]")
			h.contains(h.lastMessage(0), typed)
			if answer.Intent != c.want {
				t.Errorf("got %+v, want %+v", answer.Intent, c.want)
			}
		})
	}
}

func TestAFirstQuestionFollowsOnFromNothing(t *testing.T) {
	h := newHarness(t, shop, llmtest.Text("-- standalone: Other words\n"+totalSQL), llmtest.Text("42."))
	h.Mode = agent.Direct
	if got := h.ask("What is the total amount?").Intent; got != (agent.Intent{Standalone: h.Text}) {
		t.Errorf("got %+v", got)
	}
}

func TestTextInAQueryIsNoHeader(t *testing.T) {
	const sql = "SELECT 'a\nchart: pie'"
	h := newHarness(t, shop)
	h.Mode = agent.Direct
	h.insistOn(sql)
	if answer := h.ask("?"); answer.Intent.Chart != "" || answer.FinalQuery().SQL != sql {
		t.Errorf("got %+v from %s", answer.Intent, answer.FinalQuery().SQL)
	}
}

func TestAHeaderIsNotShownToTheUser(t *testing.T) {
	h := newHarness(t, shop, llmtest.Text("-- follows_on: no\nCANNOT: there is no weather here."),
		fenced(totalSQL), llmtest.Text("-- chart: bar\nIt is 42."))
	h.Mode = agent.Direct
	h.expect(h.ask("Will it rain?"), agent.CannotAnswer, "There is no weather here.", 1)
	if answer := h.ask("What is the total amount?"); answer.Text != "It is 42." {
		t.Errorf("got %q", answer.Text)
	}
}

// A small model copies its last example, so each example must be a reply that the agent understands.
func TestTheExamplesTeachAHeaderThatIsUnderstood(t *testing.T) {
	runner := newHarness(t, takings).profiled().Runner
	for question, want := range map[string]agent.Intent{
		"How many orders last month?":            {FirstDay: "2025-02-01", LastDay: "2025-02-28", Moves: "month"},
		"How many orders by status, as a chart?": {Chart: chart.Bar},
		"And how many orders have each status?": {
			FollowsOn: true, Standalone: "For each status, how many orders are there?",
		},
	} {
		h := harnessOn(t, runner)
		h.Mode, h.Limits.Context, h.Limits.Retries = agent.Direct, 8192, 0
		if want.FollowsOn {
			h.Earlier = []agent.Turn{{Question: "How many orders are there?", SQL: "SELECT count(*) FROM orders"}}
		} else {
			want.Standalone = question
		}
		h.server.Respond(func(request llmtest.Request) llmtest.Reply {
			return llmtest.Text(request.Messages[len(request.Messages)-2].Content)
		})
		if answer := h.ask(question); answer.Intent != want || answer.Final == nil {
			t.Errorf("%s: got %+v %s", question, answer.Intent, answer.Error)
		}
	}
}
