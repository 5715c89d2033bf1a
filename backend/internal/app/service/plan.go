package service

import (
	"context"
	"fmt"
	"iter"
	"strings"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/answer/planner"
	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/llm/localmodel"
	"sqlqueryagent/backend/internal/llm/provider"
)

// questionsAtOnce is how many questions a hosted provider is asked side by side. A local server takes one
// request at a time.
const questionsAtOnce = 4

// Plan starts to investigate a goal, and returns events as Ask does. Among them are
// those of each question, as the run "<run>/<number>". The reader closes the Report.
func (s *Service) Plan(ctx context.Context, run string, conversation *Conversation, goal string) iter.Seq[Event] {
	return s.stream(run, goalRun, func(send func(Event)) {
		report, err := s.investigate(ctx, run, conversation, strings.TrimSpace(goal), send)
		if err != nil {
			report = planner.Failure(err)
		}
		send(Event{Run: run, What: agent.Ended{Answer: report.Answer}, Report: report})
	})
}

func (s *Service) investigate(
	ctx context.Context, run string, conversation *Conversation, goal string, send func(Event),
) (report *planner.Report, err error) {
	defer applog.Recover(&err)
	defer conversation.database.beginQuestion()()
	// A change is split by the categories that the profile finds, and a goal can afford to wait for them.
	conversation.database.Study(ctx)()
	asking, err := s.prepare(ctx, conversation, goal)
	if err != nil {
		return nil, err
	}
	endpoint, err := s.config.PlannerEndpoint(ctx, asking.model.endpoint)
	if err != nil {
		return nil, err
	}
	planning, atOnce := asking.model, questionsAtOnce
	// Only one built-in model can run at a time, so a built-in planner shares the one that answers.
	if endpoint.Provider != provider.Builtin || planning.endpoint.Provider != provider.Builtin {
		if planning, err = s.modelAt(ctx, endpoint); err != nil {
			return nil, err
		}
	}
	if asking.model.isLocal() {
		atOnce = 1
	}
	mode := asking.Mode
	if planning != asking.model {
		// The mode setting describes the model that answers, and says nothing about this one.
		mode = agent.Auto
	}
	if mode == agent.Auto && planning.endpoint.Provider == provider.Builtin &&
		localmodel.PrefersDirect(planning.endpoint.Model) {
		mode = agent.Direct
	}
	ctx, endTrace := asking.trace(ctx, "planner", planning)
	report = planner.Investigate(ctx, planner.Goal{
		Text: goal, Earlier: asking.Earlier, Today: asking.Today, Schema: asking.Runner.Schema, Runner: asking.Runner,
		Notes: asking.Knowledge.Entries, Defined: asking.Runner.Defined(),
		Gate: planning.agent.Gate(asking.Share, planning.contextSize(ctx)), Mode: mode,
		MaxSteps: s.config.Planner().MaxSteps, AtOnce: atOnce,
		Announce: func(number int, question string) func(context.Context, []agent.Turn) *agent.Answer {
			emit := func(what agent.Event) {
				send(Event{Run: fmt.Sprintf("%s/%d", run, number), Parent: run, What: what})
			}
			emit(agent.Asked{Question: question})
			return func(ctx context.Context, earlier []agent.Turn) *agent.Answer {
				answer, err := asking.instead(ctx, question, earlier, emit)
				if err != nil {
					answer = agent.Failure(err)
				}
				emit(agent.Ended{Answer: answer})
				return answer
			}
		},
	}, func(what agent.Event) { send(Event{Run: run, What: what}) })
	report.Model = planning.endpoint.Model
	endTrace(report.Answer)
	if report.Status != agent.Failed {
		conversation.add(Recap{agent.Turn{Question: goal, Rows: report.Text}, run, asking.policy})
	}
	asking.tellOfDoubts(report.Answer)
	return report, nil
}

// instead asks another question with the same model, database and settings.
func (a *asking) instead(
	ctx context.Context, question string, earlier []agent.Turn, emit func(agent.Event),
) (answer *agent.Answer, err error) {
	defer applog.Recover(&err)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	other := *a
	other.Text, other.Earlier, other.IsFinding = question, earlier, true
	return other.ask(ctx, emit), nil
}
