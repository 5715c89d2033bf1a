package agent

import (
	"context"

	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/sql/reconcile"
)

func (r *run) mayReconcile() bool {
	return reconcile.Supports(r.Runner.Schema.Dialect) && len(r.Runner.Schema.Readable()) > 1
}

// reconcile serves the tool of that name. Code writes the query and words its result, which ends the
// question. If the call cannot be carried out, it returns what to tell the model.
func (r *run) reconcile(ctx context.Context, call llm.ToolCall) ([]llm.Part, error) {
	side := func(name string) reconcile.Side {
		return reconcile.Side{Table: textArgument(call, name), Key: textArgument(call, name+"_key")}
	}
	comparison, err := reconcile.New(r.Runner.Schema, side("left"), side("right"))
	if err != nil {
		r.failures++
		return llm.Tagged(llm.Schema, err.Error()), nil
	}
	step := r.queryStep(comparison.SQL())
	step.Reason = "The model asked for two tables to be compared, row for row."
	outcome, err := r.tryQuery(ctx, step, false)
	if err != nil {
		return nil, err
	}
	if outcome.Error != "" {
		r.failures++
		return failure(outcome), nil
	}
	r.Answer.Intent.Chart = chart.None
	r.restOn(&attempt{Outcome: outcome})
	if outcome.DryRun {
		r.answerInOwnWords(ctx)
		return nil, nil
	}
	sentence, err := comparison.Sentence(ctx, outcome.Result.Feed)
	if err != nil {
		return nil, err
	}
	r.answerWith(sentence)
	r.comparison = comparison
	return nil, nil
}
