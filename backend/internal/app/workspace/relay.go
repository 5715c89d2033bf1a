package workspace

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/app/history"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/sql/query"
)

// asking is a request on its way to an answer. It stores the turns and passes the events on to the screen.
type asking struct {
	*Workspace
	Request
	*run
	conversation *service.Conversation
	started      time.Time
	// told holds what the screen has been sent.
	told *Underway
	// unended holds the runs whose end the screen still waits for, each with the number of its next event.
	// A goal comes before its questions.
	unended []RunEvent
	// unsaved is the first failure to store the turn.
	unsaved error
}

// guarded does some work, and returns a panic in it as an error. The stack goes to the log.
func guarded(work func()) (err error) {
	defer applog.Recover(&err)
	work()
	return nil
}

// serve relays the events that ask returns. Even after a panic, the screen gets exactly one end for each run.
func (a *asking) serve(ask func() iter.Seq[service.Event]) {
	a.started, a.unended = time.Now(), []RunEvent{{Run: a.Run}}
	var failure error
	escaped := guarded(func() {
		for event := range ask() {
			if failure == nil {
				failure = guarded(func() { a.relay(event) })
			}
			if failure != nil {
				a.discard(event)
			}
		}
	})
	if failure = cmp.Or(failure, escaped); failure != nil {
		a.abandon(failure)
	}
}

// discard stops the agent, and frees the result of an answer that will never be shown.
func (a *asking) discard(event service.Event) {
	a.cancel()
	if ended, is := event.What.(agent.Ended); is {
		ended.Answer.Close()
	}
}

// abandon ends as failed every run that has not ended. A goal ends after its questions.
func (a *asking) abandon(cause error) {
	for _, event := range slices.Backward(a.unended) {
		event.Type, event.Answer = EndEvent, a.run.database.answerView(agent.Failure(cause), chart.Wish{},
			time.Since(a.started))
		// Storing may be what panicked, and must not keep the screen from hearing of the failure.
		_ = guarded(func() {
			a.amend(event.Run, func(turn *history.Turn) { turn.Answer = optional(event.Answer, storedAnswer) })
		})
		a.tell(event)
	}
}

func (a *asking) add(turn history.Turn) {
	turn.AskedAt = time.Now().UnixMilli()
	place := a.run.database.place(a.Conversation)
	place.Title = titleOf(a.Question)
	a.unsaved = cmp.Or(a.unsaved, a.history.Add(place, turn))
}

func (a *asking) relay(event service.Event) {
	view := RunEvent{Run: event.Run, Parent: event.Parent, Sequence: event.Sequence}
	switch what := event.What.(type) {
	case agent.Asked:
		view.Type, view.Text = AskedEvent, what.Question
		a.add(history.Turn{Run: event.Run, Parent: event.Parent, Question: what.Question})
	case agent.StepChanged:
		view.Type, view.Step = StepEvent, &what.Step
	case agent.Drafted:
		view.Type, view.Text = TextEvent, what.Text
	case agent.DraftDiscarded:
		view.Type = DiscardEvent
	case agent.Found:
		view.Type = ResultEvent
		if view.Result, view.Chart = a.run.database.present(what.Query, what.Chart); view.Result == nil {
			return // The agent has already closed this result, and the next one is on its way.
		}
		a.mu.Lock()
		a.found[event.Run] = what.Query.Result
		a.mu.Unlock()
	case agent.Ended:
		a.relayParts(event.Run, what.Answer)
		view.Type, view.Answer = EndEvent, a.end(event, what.Answer)
	}
	a.send(view)
}

// relayParts gives each part of an answer a run of its own, so that it is stored, pinned and checked as an answer is.
func (a *asking) relayParts(run string, answer *agent.Answer) {
	for i, part := range answer.Parts {
		event := service.Event{Run: fmt.Sprintf("%s/%d", run, i+1), Parent: run,
			What: agent.Asked{Question: part.Title}}
		a.relay(event)
		event.Sequence, event.What = 1, agent.Ended{Answer: part.Answer}
		a.relay(event)
	}
}

// send passes an event to the screen, and notes whether its run has ended.
func (a *asking) send(view RunEvent) {
	a.tell(view)
	next := RunEvent{Run: view.Run, Parent: view.Parent, Sequence: view.Sequence + 1}
	switch at := slices.IndexFunc(a.unended, func(other RunEvent) bool { return other.Run == view.Run }); {
	case view.Type == EndEvent:
		a.unended = slices.DeleteFunc(a.unended, func(other RunEvent) bool { return other.Run == view.Run })
	case at < 0:
		a.unended = append(a.unended, next)
	default:
		a.unended[at] = next
	}
}

// end stores an answer before the screen hears of it, and takes over its result, which outlasts the run.
func (a *asking) end(event service.Event, answer *agent.Answer) *Answer {
	d, started, wanted := a.run.database, a.started, answer.Intent.Wish()
	if event.Parent != "" && len(answer.Steps) > 0 {
		// A goal's question may have waited for others, which is not its own time.
		started = answer.Steps[0].Started
	}
	view := d.answerView(answer, wanted, time.Since(started))
	if answer.ErrorKind == problem.Stopped {
		view.Problem = cmp.Or(a.interruption(), view.Problem)
	}
	if view.Result != nil && !suits(wanted.Kind, view.Result) {
		view.Caveats = append(slices.Clip(view.Caveats), unsuited(wanted.Kind))
	}
	_, err := a.store(event.Run, answer, view, func(turn *history.Turn) {
		turn.Intent = storedIntent(answer.Intent)
		turn.Recap = optional(a.conversation.Recap(event.Run), storedRecap)
	})
	if err = cmp.Or(a.unsaved, err); err != nil {
		view.Warnings = append(slices.Clip(view.Warnings), query.Warning{
			Kind: "not_saved", Message: "This answer will be lost when the app closes. " + problem.From(err).Message,
		})
	}
	if final := answer.FinalQuery(); final != nil && !view.HasParts {
		d.results.Keep(final.Result)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if event.Parent == "" && answer.Usage.ModelCalls > 0 && answer.Teaches() {
		d.teaching[event.Run] = answer
	}
	return view
}

// interruption says why the run was cut short. It is nil if the user stopped it.
func (a *asking) interruption() *problem.Problem {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case a.stopped:
		return nil
	case a.databases[a.Database] == nil:
		return problem.New(problem.Interrupted,
			"This was not answered, because the page, the app or the database was closed first.")
	}
	return problem.New(problem.Interrupted, "This was not answered, because the privacy choices changed meanwhile.")
}
