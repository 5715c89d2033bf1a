// Package planner works towards a broad goal by asking the agent questions, and reports
// what they showed. It never sees or writes SQL.
package planner

import (
	"context"
	"slices"
	"sync"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/schema"
)

// Goal is what to look into, and with what.
type Goal struct {
	Text string
	// Earlier holds the conversation so far, oldest first.
	Earlier []agent.Turn
	Today   time.Time
	Schema  schema.Schema
	Notes   []knowledge.Entry
	Gate    agent.Gate
	Mode    agent.Mode
	// MaxSteps caps the questions, and AtOnce those that are asked side by side.
	MaxSteps, AtOnce int
	// Announce is told of a question, counted from 1, before it waits its turn. It returns the
	// function that asks it, which must be called once, and may be on another goroutine.
	Announce func(number int, question string) (ask func(ctx context.Context, earlier []agent.Turn) *agent.Answer)
}

// Report is how a goal ended. Its Answer has the summary, and no query of its own. Scripts depend on its JSON.
type Report struct {
	*agent.Answer
	Findings []*Finding `json:"findings"`
	// Change is set for a goal that asks why a figure changed.
	Change *Change `json:"change"`
}

// Finding is a question and its answer. A report's text cites it as [Number].
type Finding struct {
	Number   int    `json:"number"`
	Question string `json:"question"`
	*agent.Answer

	// after is the finding that this one follows on from, if any.
	after *Finding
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
	// capped is set once a question was not asked, for want of steps.
	capped bool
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

// investigate returns the model's summary, or nothing where code is to write it.
func (v *investigation) investigate(ctx context.Context) (summary string, err error) {
	if err := v.explainChange(ctx); err != nil {
		return "", err
	}
	// A small model adds nothing to the figures, and with a false premise there is nothing to explain.
	if change := v.report.Change; change != nil && (v.Gate.IsSmall() || v.Gate.IsBlind() || !change.Confirmed) {
		return "", nil
	}
	if v.Mode != agent.Direct {
		summary, err = v.converse(ctx)
		if gaveUp := err == nil && len(v.report.Findings) == 0 || problem.Is(err, problem.ToolsRefused); !gaveUp ||
			v.Mode == agent.Tools {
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
				if finding.Answer = ask(ctx, finding.earlier()); endsAll(finding.Answer) {
					abandon(&problem.Problem{Kind: finding.ErrorKind, Message: finding.Error})
				}
			})
		}
	}
	var running sync.WaitGroup
	slots := make(chan struct{}, v.AtOnce)
	for _, do := range work {
		slots <- struct{}{}
		running.Go(func() { do(); <-slots })
	}
	running.Wait()
	return findings, context.Cause(ctx)
}

func (v *investigation) stepsLeft() int { return v.MaxSteps - len(v.report.Findings) }

func (f *Finding) earlier() []agent.Turn {
	if f.after == nil {
		return nil
	}
	return []agent.Turn{f.after.Turn(f.after.Question)}
}

// endsAll reports whether every other question would fail in the same way.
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
