package agent

import (
	"context"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/query"
)

// queryDatabase serves the tool of that name. Where the model is not to see the result, it ends the question.
func (r *run) queryDatabase(ctx context.Context, call llm.ToolCall, cutOff bool) ([]llm.Part, error) {
	outcome, err := r.runOnce(ctx, r.queryStep(sqlArgument(call)), cutOff)
	if err != nil {
		return nil, err
	}
	if outcome.Error != "" {
		r.failures++
		return r.report(ctx, outcome), nil
	}
	tried := &attempt{Outcome: outcome, call: call}
	// A model that cannot see how values are stored cannot correct their letter case either.
	if r.gate.IsBlind() && tried.faults() > 0 {
		if tried, err = r.try(ctx, nil, call, cutOff); err != nil {
			return nil, err
		}
	}
	return r.takeResult(ctx, tried), nil
}

// takeResult rests the answer on what a tool found, and returns what to tell the model.
func (r *run) takeResult(ctx context.Context, tried *attempt) []llm.Part {
	isPart := r.titleIn(tried.call) != ""
	if intent := &r.Answer.Intent; isPart {
		// Each part has a period and a chart of its own.
		*intent = Intent{FollowsOn: intent.FollowsOn, Standalone: intent.Standalone}
	}
	r.restOn(tried)
	if !r.mayWord() && !isPart && (tried.faults() == 0 || r.advised) {
		r.answerInOwnWords(ctx)
	}
	r.advised = true
	return append(r.report(ctx, tried.Outcome), r.partTold(tried)...)
}

func (r *run) queryStep(sql string) Step {
	return Step{Label: lookingAt(r.Runner.Schema.Mentioned(sql)), Reason: "The model wrote this query.", SQL: sql}
}

// countingGrace is how long a large result may take to finish, so that the model can be told its size.
const countingGrace = 500 * time.Millisecond

// tryQuery runs a step's query, and records it in the answer.
func (r *run) tryQuery(ctx context.Context, step Step, cutOff bool) (*query.Outcome, error) {
	return r.runStep(ctx, step, func() (*query.Outcome, error) {
		// Half a query might still run, and would give a wrong result.
		if cutOff {
			return r.Runner.Refuse(step.SQL, source.Failed, "The query was too long and was cut off.")
		}
		return r.Runner.Run(ctx, step.SQL, r.asked()...)
	})
}

func (r *run) runStep(ctx context.Context, step Step, run func() (*query.Outcome, error)) (*query.Outcome, error) {
	step.Kind, step.Input = QueryStep, step.SQL
	step, end := r.begin(step)
	defer func() { end(step) }()
	outcome, err := run()
	if err != nil {
		step.Error = reason(err)
		return nil, err
	}
	r.Answer.Queries = append(r.Answer.Queries, outcome)
	if step.Error = outcome.Error; outcome.Error == "" {
		step.Engine, step.Reason = outcome.Engine, strings.TrimSpace(step.Reason+" "+outcome.Route)
		grace, cancel := context.WithTimeout(ctx, countingGrace)
		defer cancel()
		outcome.Result.Wait(grace)
		step.Output = strings.TrimSpace(DescribeResult(outcome, turnRowsBudget))
	}
	return outcome, nil
}

// asked is all that the user has said, since a follow-up leans on what came before.
func (r *run) asked() []string {
	var said []string
	for _, turn := range r.Earlier {
		said = append(said, turn.Question)
	}
	return append(said, r.Text)
}

// restOn makes a query the one that the answer rests on, and frees the whole results that cannot become parts.
func (r *run) restOn(tried *attempt) {
	r.Answer.Final, r.Answer.written = new(slices.Index(r.Answer.Queries, tried.Outcome)), tried.written()
	r.mends = tried.mendsSaid()
	r.takeIntent(tried.call)
	r.keep(tried)
	r.Emit(Found{Query: tried.Outcome, Chart: r.Answer.Intent.Wish()})
}
