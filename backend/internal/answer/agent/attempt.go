package agent

import (
	"context"
	"slices"

	"sqlqueryagent/backend/internal/answer/repair"
	"sqlqueryagent/backend/internal/answer/smallmodel"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/query"
	"sqlqueryagent/backend/internal/sql/verify"
)

// maxMendings is how often one query is corrected in code and run again.
const maxMendings = 5

// attempt is a query that the model wrote as text, after any corrections in code.
type attempt struct {
	*query.Outcome
	prompt []llm.Message
	// written is the query as the model wrote it.
	written string
	// mended holds the corrections, and doubts the ways in which the query does not fit the question.
	mended repair.Changes
	doubts []smallmodel.Doubt
}

// try runs a query, corrects what needs no model, and judges what is left.
func (r *run) try(ctx context.Context, prompt []llm.Message, sql string, cutOff bool) (*attempt, error) {
	var best *attempt
	var mended repair.Changes
	step, mender := r.queryStep(sql), repair.Mender{Schema: r.Runner.Schema, Reading: r.reading}
	for range 1 + maxMendings {
		outcome, err := r.runOnce(ctx, step, cutOff)
		if err != nil {
			return nil, err
		}
		current := &attempt{Outcome: outcome, prompt: prompt, written: sql, mended: mended, doubts: r.doubts(outcome)}
		if best == nil || current.Error == "" && (best.Error != "" || current.flaws() <= best.flaws()) {
			best = current
		}
		corrected, changes := mender.Mend(outcome, current.doubts)
		if cutOff || len(changes) == 0 || outcome.Fault == source.Refused {
			break
		}
		step = Step{
			Label: "Correcting the query", Reason: "The query had a mistake that code can mend.", SQL: corrected,
		}
		mended = slices.Concat(mended, changes)
	}
	return best, nil
}

func (r *run) doubts(outcome *query.Outcome) []smallmodel.Doubt {
	if !r.direct {
		return nil
	}
	subject := smallmodel.Subject{
		Schema: r.Runner.Schema, Reading: r.reading, Outcome: outcome, Earlier: r.known.text(),
	}
	for _, turn := range r.Earlier {
		subject.Earlier += turn.Question + " " + turn.SQL + " " + turn.Rows + " "
	}
	return smallmodel.Find(subject)
}

func (r *run) runOnce(ctx context.Context, step Step, cutOff bool) (outcome *query.Outcome, err error) {
	if outcome = r.made[sqlKey(step.SQL)]; outcome == nil {
		outcome, err = r.tryQuery(ctx, step, cutOff)
		r.made[sqlKey(step.SQL)] = outcome
	}
	return outcome, err
}

// replayed is the attempt as the model's turn of a conversation, and what is said back to it.
func (a *attempt) replayed(back ...llm.Part) []llm.Message {
	said := llm.Part{Tag: llm.Sample, Text: a.SQL + "\n", Instead: a.written + "\n"}
	return slices.Concat(a.prompt,
		[]llm.Message{{Role: llm.Assistant, Parts: []llm.Part{said}}, {Role: llm.User, Parts: back}})
}

// faults counts the findings that another query could avoid.
func (a *attempt) faults() (count int) {
	for _, finding := range a.Findings {
		if finding.Kind != verify.PartialPeriod {
			count++
		}
	}
	return count
}

// flaws weighs all that speaks against an attempt that ran.
func (a *attempt) flaws() int { return 2*a.faults() + 2*len(a.doubts) + a.mended.Guesses() }

// sameRows reports whether two queries found the same, though one may show more columns.
func sameRows(a, b [][]source.Value) bool { return source.Holds(a, b) || source.Holds(b, a) }
