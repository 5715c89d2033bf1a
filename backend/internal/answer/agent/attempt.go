package agent

import (
	"context"
	"slices"

	"sqlqueryagent/backend/internal/answer/smallmodel"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/query"
	"sqlqueryagent/backend/internal/sql/verify"
)

// maxMendings is how often one query is mended and run again.
const maxMendings = 3

// attempt is a query that the model wrote, after any mends.
type attempt struct {
	*query.Outcome
	// prompt is what the model was replying to, and call is its reply.
	prompt []llm.Message
	call   llm.ToolCall
	mends  []smallmodel.Mend
	doubts []smallmodel.Doubt
	// retried is set unless this was the model's first query for the question.
	retried bool
}

// try runs a call's query. Code changes it only so that it can run as the model meant it.
func (r *run) try(ctx context.Context, prompt []llm.Message, call llm.ToolCall, cutOff bool) (*attempt, error) {
	var best *attempt
	var mends []smallmodel.Mend
	step := r.queryStep(sqlArgument(call))
	for range 1 + maxMendings {
		outcome, err := r.runOnce(ctx, step, cutOff)
		if err != nil {
			return nil, err
		}
		// If no mend makes the query run, the model hears of the error in the query that it wrote.
		if best == nil || outcome.Error == "" {
			best = &attempt{Outcome: outcome, prompt: prompt, call: call, mends: mends}
		}
		mended, further := r.mend(outcome)
		if cutOff || len(further) == 0 {
			break
		}
		step = Step{Label: "Correcting the query", Reason: further[0].Said, SQL: mended}
		mends = slices.Concat(mends, further)
	}
	best.doubts = r.aids().Doubts(best.Outcome)
	return best, nil
}

// mend leaves a query that ran as it is, with one exception. A value in the wrong letter case is
// respelled if the query therefore found nothing, or if the model may not see how it is stored.
func (r *run) mend(outcome *query.Outcome) (string, []smallmodel.Mend) {
	if outcome.Error != "" {
		return r.aids().Mend(outcome)
	}
	if !outcome.FoundNothing() && r.gate.Share >= llm.Sample {
		return "", nil
	}
	var edits []sqltree.Edit
	var mends []smallmodel.Mend
	for _, finding := range outcome.Findings {
		if finding.Respelling != "" {
			edits, mends = append(edits, finding.Fix...), append(mends, smallmodel.Mend{Said: finding.Respelling})
		}
	}
	if len(mends) == 0 {
		return "", nil
	}
	return outcome.Tree.Edited(edits...), mends
}

// runOnce returns the earlier outcome of a query that has been run already.
func (r *run) runOnce(ctx context.Context, step Step, cutOff bool) (outcome *query.Outcome, err error) {
	if outcome = r.made[sqlKey(step.SQL)]; outcome == nil {
		outcome, err = r.tryQuery(ctx, step, cutOff)
		r.made[sqlKey(step.SQL)] = outcome
	}
	return outcome, err
}

// written is the query, or the request for metrics, as the model gave it.
func (a *attempt) written() string {
	if a.Compiled != nil {
		return metricsCall(a.Compiled.Request).Arguments
	}
	return sqlArgument(a.call)
}

// replayed is the conversation up to the attempt, followed by what is said back to the model.
func (a *attempt) replayed(back ...llm.Part) []llm.Message {
	said := llm.Part{Tag: llm.Sample, Text: a.SQL + "\n", Instead: a.written() + "\n"}
	if a.Compiled != nil {
		said.Text = said.Instead
	}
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

func (a *attempt) guesses() (count int) {
	for _, mend := range a.mends {
		if mend.Guess {
			count++
		}
	}
	return count
}

// flaws weighs all that speaks against an attempt that ran.
func (a *attempt) flaws() int { return 2*a.faults() + 2*len(a.doubts) + a.guesses() }

// support counts the attempts that found the same rows, this one included. The same query written
// twice counts once.
func (a *attempt) support(ran []*attempt) (count int) {
	for _, other := range ran {
		if (other == a || other.Outcome != a.Outcome) && sameRows(a.Rows, other.Rows) {
			count++
		}
	}
	return count
}

// mendsSaid lists the mends for "How this was worked out".
func (a *attempt) mendsSaid() (said []string) {
	for _, mend := range a.mends {
		if !slices.Contains(said, mend.Said) {
			said = append(said, mend.Said)
		}
	}
	return said
}

// sameRows reports whether two queries found the same, though one may show more columns.
func sameRows(a, b [][]source.Value) bool { return source.Holds(a, b) || source.Holds(b, a) }
