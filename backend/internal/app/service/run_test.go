package service

import (
	"fmt"
	"slices"
	"testing"

	"sqlqueryagent/backend/internal/answer/agent"
)

// describe sums up the events of a goal, whose work is given.
func describe(work func(send func(Event))) (events []string) {
	for event := range new(Service).stream("goal", goalRun, work) {
		what := "event"
		if end, ok := event.What.(agent.Ended); ok {
			what = string(end.Answer.Status)
		}
		if event.Report != nil {
			what += " with a report"
		}
		events = append(events, fmt.Sprintf("%s #%d %s", event.Run, event.Sequence, what))
	}
	return events
}

func TestEachRunEndsOnceWhenItsWorkPanics(t *testing.T) {
	answered := agent.Ended{Answer: &agent.Answer{Status: agent.Answered}}
	for name, c := range map[string]struct {
		before []Event
		want   []string
	}{
		"before any event": {nil, []string{"goal #0 failed with a report"}},
		"after its end":    {[]Event{{Run: "goal", What: answered}}, []string{"goal #0 answered"}},
		"with a question under way": {
			[]Event{
				{Run: "goal/1", Parent: "goal", What: answered},
				{Run: "goal/2", Parent: "goal", What: agent.Asked{}},
			},
			[]string{"goal/1 #0 answered", "goal/2 #0 event", "goal/2 #1 failed", "goal #0 failed with a report"},
		},
	} {
		got := describe(func(send func(Event)) {
			for _, event := range c.before {
				send(event)
			}
			panic("a bug")
		})
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
