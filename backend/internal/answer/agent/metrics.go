package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/calendar"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/metrics"
	"sqlqueryagent/backend/internal/sql/query"
)

var metricsParameters = []llm.Parameter{
	{Name: "metrics", List: true, Description: "Their names."},
	{
		Name: "by", List: true, Optional: true,
		Description: "Groups: table.column, and at most one of day, week, month, quarter and year.",
	},
	{
		Name: "filters", List: true, Optional: true,
		Description: "Each like “table.column = value”, with =, !=, <, <=, >, >=, in or not in. " +
			"A metric may stand in place of the column.",
	},
	{Name: "period", Optional: true, Description: "Such as " + calendar.Forms + "."},
	{Name: "from", Optional: true, Description: "In place of a period: the first day, as YYYY-MM-DD."},
	{Name: "to", Optional: true, Description: "In place of a period: the last day, which is included."},
	{
		Name: "compare", Optional: true, OneOf: []string{"previous", "year"},
		Description: "Adds the period before, or the same one a year before, and the change.",
	},
	{Name: "share", Optional: true, OneOf: []string{"yes", "no"}, Description: "Adds each group’s share of the total."},
	{Name: "order", Optional: true, Description: "A metric or a group, and then asc or desc."},
	{Name: "limit", Optional: true, Description: "How many rows to keep."},
}

func requestIn(call llm.ToolCall) metrics.Request {
	request := metrics.Request{
		Metrics: listArgument(call, "metrics"), By: listArgument(call, "by"), Filters: listArgument(call, "filters"),
		Period: textArgument(call, "period"), From: textArgument(call, "from"), To: textArgument(call, "to"),
		Compare: textArgument(call, "compare"), Share: choiceArgument(call, "share", []string{"yes", "true"}) != "",
		Order: textArgument(call, "order"), Limit: int(argument(call, "limit").Int()),
	}
	// A single filter may have commas of its own.
	if text := textArgument(call, "filters"); text != "" && !strings.HasPrefix(text, "[") {
		request.Filters = []string{text}
	}
	return request
}

// metricsCall is the call that makes a request.
func metricsCall(request metrics.Request) llm.ToolCall {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(request) // Strings, numbers and lists of them always encode.
	return llm.ToolCall{Name: metricsTool, Arguments: strings.TrimSpace(encoded.String())}
}

// tryMetrics compiles a request and runs its SQL. A request that cannot be compiled gives a failed Outcome.
func (r *run) tryMetrics(ctx context.Context, request metrics.Request) (outcome *query.Outcome, err error) {
	compiled, err := r.Runner.Compile(ctx, request, r.Today)
	failed, isFailure := errors.AsType[*source.QueryError](err)
	switch {
	case isFailure:
		outcome = query.Failure("", failed.Fault, "The dates and joins of these metrics could not be read.")
	case errors.As(err, &metrics.Mistake{}):
		outcome = query.Mistaken(err)
	case err != nil:
		return nil, err
	}
	step := Step{
		Label:  "Working out " + words.Clip(words.List(request.Metrics, "and"), 80),
		Reason: "The app wrote this query from your definitions.",
	}
	if outcome != nil {
		step.Kind, step.Input = QueryStep, metricsCall(request).Arguments
		step, end := r.begin(step)
		step.Error, r.Answer.Queries = outcome.Error, append(r.Answer.Queries, outcome)
		end(step)
		return outcome, nil
	}
	step.SQL = compiled.SQL
	return r.runStep(ctx, step, func() (*query.Outcome, error) { return r.Runner.RunCompiled(ctx, compiled) })
}

// queryMetrics serves the tool of that name.
func (r *run) queryMetrics(ctx context.Context, call llm.ToolCall) ([]llm.Part, error) {
	outcome, err := r.tryMetrics(ctx, requestIn(call))
	if err != nil {
		return nil, err
	}
	if r.made[callKey(call)] = outcome; outcome.Error != "" {
		r.failures++
		return failure(outcome), nil
	}
	return r.takeResult(ctx, &attempt{Outcome: outcome, call: call}), nil
}

// pick has a model with no tools choose among the user's metrics, which is far easier than writing SQL. It returns
// nil if the model chose none. A model that writes SQL instead is taken at its word.
func (r *run) pick(ctx context.Context, hints ...llm.Part) (*attempt, error) {
	menu := r.aids().Menu(r.Runner.Defined(), r.gate.Share >= llm.Sample)
	if menu == nil || r.callsLeft() <= 2 {
		return nil, nil
	}
	// The menu is made only from what may be shared.
	request := llm.Request{Shape: menu.Shape, Messages: []llm.Message{
		{Role: llm.System, Parts: llm.Tagged(r.gate.Share, menu.Instructions)},
	}}
	for _, example := range menu.Examples {
		request.Messages = append(request.Messages, r.exampleMessages(example)...)
	}
	asked := append(r.recap(r.gate.Context/8), llm.Part{Text: r.Text})
	request.Messages = append(request.Messages, llm.Message{Role: llm.User, Parts: append(asked, hints...)})
	reply, err := r.consult(ctx, request)
	if err != nil {
		return nil, err
	}
	picked, found := menu.Read(reply.Text)
	call, isCall := callInText(reply.Text)
	switch {
	case found:
		call = metricsCall(picked)
		r.takeIntent(llm.ToolCall{Arguments: reply.Text})
	case isCall && call.Name == queryTool:
		return r.try(ctx, r.opening(nil), call, reply.Truncated)
	case isCall && call.Name == metricsTool:
		picked = requestIn(call)
	default:
		return nil, nil
	}
	outcome := r.made[callKey(call)]
	if outcome == nil {
		if outcome, err = r.tryMetrics(ctx, picked); err != nil {
			return nil, err
		}
		r.made[callKey(call)] = outcome
	}
	return &attempt{Outcome: outcome, prompt: request.Messages, call: call, doubts: menu.Doubts(picked)}, nil
}

// picks lets the model pick, and pick again if there is a doubt that it could settle. It returns those that ran.
func (r *run) picks(ctx context.Context) (ran []*attempt, err error) {
	tried, err := r.pick(ctx)
	if tried == nil || tried.Error != "" {
		return nil, err
	}
	if advice := hints(tried); advice != nil && tried.Compiled != nil {
		again, err := r.pick(ctx, advice...)
		if err != nil || again != nil && again.Error == "" && again.flaws() < tried.flaws() {
			return []*attempt{again}, err
		}
	}
	return []*attempt{tried}, nil
}

// noteDefinitions says on the answer how the user's definitions bear on its final query.
func (r *run) noteDefinitions(final *query.Outcome) {
	a := r.Answer
	a.Definitions, a.Caveats = append(a.Definitions, final.Uses...), slices.Insert(a.Caveats, 0, final.LeftOut...)
	if a.IncludesAll = final.IncludesAll; a.IncludesAll {
		a.Caveats = append([]string{"This includes the rows that your rules usually leave out."}, a.Caveats...)
	}
	compiled := final.Compiled
	if compiled == nil {
		// If a metric that was named changes, this answer may no longer be right.
		for _, m := range r.Runner.Defined().NamedIn(r.Text) {
			a.Definitions = append(a.Definitions, metrics.UseOf(r.Runner.Defined(), m))
		}
		return
	}
	a.Metrics = &compiled.Request
	if a.Intent.FirstDay, a.Intent.LastDay, a.Intent.Moves = "", "", ""; compiled.FirstDay != "" &&
		compiled.LastDay != "" {
		a.Intent.FirstDay, a.Intent.LastDay = compiled.FirstDay, compiled.LastDay
		a.Intent.Moves = cmp.Or(string(compiled.Moves), "never")
	}
}
