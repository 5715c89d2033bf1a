// Package planner works towards a broad goal by asking the agent questions, and reports
// what they showed. Its model never sees or writes SQL.
package planner

import (
	"context"
	"slices"
	"sync"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/base/calendar"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/sql/query"
)

// Goal is what to look into, with the model, schema and limits to use.
type Goal struct {
	Text string
	// Earlier holds the conversation so far, oldest first.
	Earlier []agent.Turn
	Today   time.Time
	Schema  schema.Schema
	// Runner reads the rows behind a change, to split it. It sees only what a model may.
	Runner *query.Runner
	Notes  []knowledge.Entry
	// Defined holds the definitions that a model may use. It may be nil.
	Defined *definitions.Bound
	Gate    agent.Gate
	Mode    agent.Mode
	// MaxSteps caps the number of questions, and AtOnce the number that are asked side by side.
	MaxSteps, AtOnce int
	// Announce is told of a question, counted from 1, before it waits its turn. It returns the
	// function that asks it, which must be called once, and may be on another goroutine.
	Announce func(number int, question string) (ask func(ctx context.Context, earlier []agent.Turn) *agent.Answer)
}

func (g Goal) calendar() calendar.Calendar {
	if g.Defined == nil {
		return calendar.Default
	}
	return g.Defined.Calendar
}

// Report is how a goal ended. Its Answer has the summary, and no query of its own. Scripts depend on its JSON.
type Report struct {
	*agent.Answer
	Findings []*Finding `json:"findings"`
	// Change is set if the model said that the goal asks why a figure changed, and both figures were found.
	Change *Change `json:"change"`
}

// Finding is a question and its answer. A report's text cites it as [Number].
type Finding struct {
	Number   int    `json:"number"`
	Question string `json:"question"`
	*agent.Answer

	// after is the finding that this one follows on from, if any.
	after *Finding
	// missed is set if code asked this question for figures, and the answer did not give them.
	missed bool
}

// Failure is the Report on a goal that could not be begun.
func Failure(err error) *Report { return &Report{Answer: agent.Failure(err), Findings: []*Finding{}} }

// Close frees the findings' whole results.
func (r *Report) Close() {
	for _, finding := range r.Findings {
		finding.Close()
	}
}

// investigation is the state of one goal.
type investigation struct {
	Goal
	agent.Journal
	report *Report
	// capped is set once a question has gone unasked because MaxSteps was reached.
	capped bool
	// obstacle tells the user why the change that the model named could not be worked out.
	obstacle string
}

// Investigate reports its own steps to emit on the calling goroutine. A goal that
// is stopped or fails keeps what it had found. The caller closes the Report.
func Investigate(ctx context.Context, goal Goal, emit func(agent.Event)) *Report {
	report := &Report{Answer: agent.NewAnswer(), Findings: []*Finding{}}
	v := &investigation{Goal: goal, Journal: agent.Journal{Answer: report.Answer, Emit: emit}, report: report}
	summary, err := v.investigate(ctx)
	v.conclude(summary, err)
	return report
}

// investigate returns the model's summary, which is empty if code is to write the report.
func (v *investigation) investigate(ctx context.Context) (summary string, err error) {
	if v.Mode != agent.Direct {
		summary, err = v.converse(ctx)
		gaveUp := err == nil && len(v.report.Findings) == 0 || problem.Is(err, problem.ToolsRefused)
		if !gaveUp || v.Mode == agent.Tools {
			return summary, err
		}
	}
	return v.listAndAsk(ctx)
}

// ask puts questions to the agent, side by side. It leaves nil for any past the cap, and
// gives the earlier finding for one that was asked before. Its error ends the investigation.
func (v *investigation) ask(ctx context.Context, questions ...*Finding) ([]*Finding, error) {
	findings := make([]*Finding, len(questions))
	var work []func()
	ctx, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	for i, finding := range questions {
		same := slices.IndexFunc(v.report.Findings, func(f *Finding) bool {
			return words.Fold(f.Question) == words.Fold(finding.Question)
		})
		switch {
		case same >= 0:
			findings[i] = v.report.Findings[same]
		case v.stepsLeft() == 0:
			v.capped = true
		default:
			v.report.Findings, findings[i] = append(v.report.Findings, finding), finding
			finding.Number = len(v.report.Findings)
			ask := v.Announce(finding.Number, finding.Question)
			work = append(work, func() {
				if finding.settle(ctx, ask); endsAll(finding.Answer) {
					abandon(&problem.Problem{Kind: finding.ErrorKind, Message: finding.Error})
				}
			})
		}
	}
	var running sync.WaitGroup
	slots := make(chan struct{}, v.AtOnce)
	for _, do := range work {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			defer applog.Recover(nil)
			do()
		})
	}
	running.Wait()
	return findings, context.Cause(ctx)
}

// settle gives the finding its answer. A panic on the way fails this finding alone.
func (f *Finding) settle(ctx context.Context, ask func(context.Context, []agent.Turn) *agent.Answer) {
	var panicked error
	defer func() {
		if panicked != nil {
			f.Answer = agent.Failure(panicked)
		}
	}()
	defer applog.Recover(&panicked)
	f.Answer = ask(ctx, f.earlier())
}

func (v *investigation) stepsLeft() int { return v.MaxSteps - len(v.report.Findings) }

func (f *Finding) earlier() []agent.Turn {
	if f.after == nil {
		return nil
	}
	return []agent.Turn{f.after.Turn(f.after.Question)}
}

// endsAll reports whether an answer failed in a way in which every other question would fail too.
func endsAll(answer *agent.Answer) bool {
	return slices.Contains([]problem.Kind{
		problem.NoModel, problem.WrongKey, problem.NoCredit, problem.Unreachable, problem.UnknownModel,
		problem.ToolsRefused, problem.BadFile, problem.BadSetting,
	}, answer.ErrorKind)
}

// found lists the findings that rest on a query.
func (v *investigation) found() []*Finding {
	return slices.DeleteFunc(slices.Clone(v.report.Findings), func(f *Finding) bool {
		return f.Status != agent.Answered || f.Final == nil
	})
}
