package planner

import (
	"context"
	"testing"

	"sqlqueryagent/backend/internal/answer/agent"
)

func TestAPanicFailsOneQuestionAndFreesItsTurn(t *testing.T) {
	v := &investigation{report: &Report{}, Goal: Goal{MaxSteps: 2, AtOnce: 1}}
	v.Announce = func(number int, _ string) func(context.Context, []agent.Turn) *agent.Answer {
		return func(context.Context, []agent.Turn) *agent.Answer {
			if number == 1 {
				panic("a bug")
			}
			return &agent.Answer{Status: agent.Answered}
		}
	}
	findings, err := v.ask(t.Context(), &Finding{Question: "First?"}, &Finding{Question: "Second?"})
	if err != nil || findings[0].Status != agent.Failed || findings[1].Status != agent.Answered {
		t.Errorf("got %+v and %+v (%v)", findings[0].Answer, findings[1].Answer, err)
	}
}
