package agent

import (
	"context"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/sql/query"
	"sqlqueryagent/backend/internal/sql/reconcile"
)

var reconcileParameters = []llm.Parameter{
	{Name: "left", Description: "One table."},
	{Name: "right", Description: "The other table."},
	{Name: "left_key", Optional: true, Description: "Its column that identifies a row. Separate several with commas."},
	{Name: "right_key", Optional: true, Description: "The column that holds the same key, or has it within a text."},
	{Name: "left_amount", Optional: true, Description: "A column, or two as in “debit - credit”."},
	{Name: "right_amount", Optional: true, Description: "The same for the other table."},
	{Name: "tolerance", Optional: true, Description: "How far two amounts may be apart, if the user says."},
	{Name: "days", Optional: true, Description: "How many days two dates may be apart, if the user says."},
}

func (r *run) mayReconcile() bool { return len(r.Runner.Schema.Readable()) > 1 }

// reconcile serves the tool of that name. Code completes the pairing, and works out and words the bridge, which ends
// the question. If the call cannot be carried out, it returns what to tell the model.
func (r *run) reconcile(ctx context.Context, call llm.ToolCall) ([]llm.Part, error) {
	side := func(name string) reconcile.Spelled {
		return reconcile.Spelled{
			Table: textArgument(call, name), Key: textArgument(call, name+"_key"),
			Amount: textArgument(call, name+"_amount"),
		}
	}
	pairing, err := reconcile.Draft(r.Runner.Schema, side("left"), side("right"))
	if err != nil {
		r.failures++
		return llm.Tagged(llm.Schema, err.Error()), nil
	}
	if pairing.Tolerance = argument(call, "tolerance").Float(); argument(call, "days").String() != "" {
		pairing.Days = int(argument(call, "days").Int())
	}
	if pairing, err = r.Runner.ProposePairing(ctx, pairing); err == nil {
		err = r.answerByPairing(ctx, pairing, "The model asked for two tables to be compared, row for row.")
	}
	if problem.Is(err, problem.BadInput) {
		r.failures++
		return llm.Tagged(llm.Schema, problem.From(err).Message), nil
	}
	return nil, err
}

func (r *run) answerByPairing(ctx context.Context, pairing reconcile.Pairing, reason string) error {
	step := Step{Label: "Pairing the rows of " + pairing.Left.Table + " and " + pairing.Right.Table, Reason: reason}
	outcome, err := r.runStep(ctx, step, func() (*query.Outcome, error) { return r.Runner.Reconcile(ctx, pairing) })
	if err != nil {
		return err
	}
	r.Answer.Intent.Chart = chart.None
	if r.restOn(&attempt{Outcome: outcome}); outcome.DryRun {
		r.answerInOwnWords(ctx)
		return nil
	}
	r.Answer.Bridge = outcome.Bridge
	r.answerWith(outcome.Sentence)
	return nil
}
