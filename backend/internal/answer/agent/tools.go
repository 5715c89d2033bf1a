package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

const (
	queryTool     = "query_database"
	schemaTool    = "get_schema"
	listTool      = "list_tables"
	valuesTool    = "find_values"
	skillTool     = "load_skill"
	askTool       = "ask_user"
	reconcileTool = "reconcile"
	metricsTool   = "query_metrics"
	rememberTool  = "remember"
	aboutTool     = "about_answer"
	draftTool     = "draft_review"
)

var allTools = []llm.Tool{
	{
		Name: queryTool, Description: "Run one read-only SQL query.",
		Parameters: append([]llm.Parameter{{Name: "query", Description: "The SQL."}, partParameter},
			intentParameters...),
	},
	{
		Name: metricsTool, Description: "Work out the user’s metrics, for any groups, filters and period.",
		Parameters: slices.Concat(metricsParameters, []llm.Parameter{partParameter}, slices.DeleteFunc(
			slices.Clone(intentParameters), func(p llm.Parameter) bool {
				return p.Name == "period" || p.Name == "moves"
			})),
	},
	{
		Name: rememberTool, Parameters: rememberParameters,
		Description: "Propose to keep a lasting rule that the user has stated, or anything that they ask you to " +
			"remember.",
	},
	{
		Name: schemaTool, Description: "Get the columns and joins of tables.",
		Parameters: []llm.Parameter{{Name: "tables", Description: "Table names.", List: true}},
	},
	{Name: listTool, Description: "List all tables."},
	{
		Name: valuesTool, Description: "Find how and where a value is stored, forgiving case, accents and typos.",
		Parameters: []llm.Parameter{{Name: "text", Description: "The value, or a part of it."}},
	},
	{
		Name: skillTool, Description: "Get a subject’s tables, rules and example queries.",
		Parameters: []llm.Parameter{{Name: "name", Description: "The subject."}},
	},
	{
		Name: askTool, Description: "Ask the user which reading of the question is meant.",
		Parameters: []llm.Parameter{
			{Name: "question", Description: "In plain words."},
			{Name: "choices", Description: "Two to four short readings.", List: true},
		},
	},
	{
		Name: reconcileTool,
		Description: "Find out why two tables that should hold the same things do not agree: pair their rows, and " +
			"show the user a bridge from one total to the other. What you leave out is proposed from the values. " +
			"This ends the question. To compare figures, write a query instead.",
		Parameters: reconcileParameters,
	},
	{
		Name: aboutTool, Description: "Have the app speak of earlier answers. This ends the question.",
		Parameters: []llm.Parameter{{
			Name: "topic", OneOf: aboutTopics[:2],
			Description: "How the last was worked out, or why the last two totals differ.",
		}},
	},
	{Name: draftTool, Description: "Offer to draft a monthly review, if asked for a whole report. This ends the " +
		"question."},
}

// tools lists the tools that are of use on this database, with this level of privacy.
func (r *run) tools() []llm.Tool {
	return slices.DeleteFunc(slices.Clone(allTools), func(tool llm.Tool) bool {
		return tool.Name == skillTool && len(r.Knowledge.Cards) == 0 ||
			tool.Name == valuesTool && r.gate.Share < llm.Sample ||
			tool.Name == metricsTool && !r.hasMetrics() || tool.Name == rememberTool && r.Runner.Definitions == nil ||
			tool.Name == reconcileTool && !r.mayReconcile() || tool.Name == draftTool && !r.mayDraft()
	})
}

func isTool(name string) bool {
	return slices.ContainsFunc(allTools, func(tool llm.Tool) bool { return tool.Name == name })
}

// carryOut makes a call and returns what to tell the model. A mistake in the
// call is for the model to hear; only what ends the question is an error.
func (r *run) carryOut(ctx context.Context, call llm.ToolCall, cutOff bool) ([]llm.Part, error) {
	r.Answer.Usage.ToolCalls++
	mistake := mistakeIn(call)
	if call.Name == metricsTool && !r.hasMetrics() {
		mistake = "No metric has been defined. Use " + queryTool + "."
	}
	if mistake != "" {
		r.failures++
		return llm.Tagged(llm.Words, mistake), nil
	}
	r.Answer.Usage.ValidToolCalls++
	key := callKey(call)
	r.takeIntent(call)
	if earlier, repeated := r.made[key]; repeated {
		r.repeats++
		switch {
		case earlier != nil && earlier.Error != "":
			return append(failure(earlier),
				llm.Part{Text: "\nThat same query has already failed. Write a different one."}), nil
		case earlier == nil || earlier == r.Answer.FinalQuery():
			return llm.Tagged(llm.Words, "That was done already, and its result is above. Go on from there."), nil
		}
		// The model has gone back to an earlier query. That one's rows were freed, so it runs again.
	}
	r.made[key] = nil

	s := r.Runner.Schema
	switch call.Name {
	case schemaTool:
		names := listArgument(call, "tables")
		return r.lookUp(lookingAt(s.Mentioned(strings.Join(names, " "))), call, func() []llm.Part {
			return r.describeTables(names)
		}), nil
	case listTool:
		return r.lookUp("Looking through the tables", call, func() []llm.Part {
			return llm.Tagged(llm.Schema, s.Names(s.Readable(), r.schemaBudget()/2))
		}), nil
	case valuesTool:
		text := textArgument(call, "text")
		return r.lookUp("Looking for "+words.Quoted(text), call, func() []llm.Part { return r.findValues(ctx, text) }),
			nil
	case skillTool:
		name := textArgument(call, "name")
		return r.lookUp("Reading the card on "+words.Quoted(name), call, func() []llm.Part {
			return r.loadSkill(name)
		}), nil
	case reconcileTool:
		return r.reconcile(ctx, call)
	case aboutTool:
		return r.about(ctx, call)
	case draftTool:
		r.offerReview()
		return nil, nil
	case metricsTool:
		return r.queryMetrics(ctx, call)
	case rememberTool:
		told, proposed, err := r.remember(ctx, call)
		if !proposed {
			r.failures++
		}
		return told, err
	case askTool:
		r.decline(NeedsClarification, textArgument(call, "question"), listArgument(call, "choices"))
		return nil, nil
	}
	return r.queryDatabase(ctx, call, cutOff)
}

// lookUp serves a tool that runs no query of the model's, as a step.
func (r *run) lookUp(label string, call llm.ToolCall, look func() []llm.Part) []llm.Part {
	step, end := r.begin(Step{
		Kind: SchemaStep, Label: label, Reason: "The model asked for this before writing a query.",
		Input: call.Name + " " + call.Arguments,
	})
	parts := look()
	step.Output = llm.Shared(parts, llm.Result)
	end(step)
	return parts
}

func (r *run) describeTables(names []string) []llm.Part {
	schema := r.Runner.Schema
	var tables []*source.Table
	var unknown strings.Builder
	for _, name := range names {
		if table := schema.Table(strings.NewReplacer(`"`, "", "`", "").Replace(strings.TrimSpace(name))); table != nil {
			tables = append(tables, table)
		} else if unknown.Len() == 0 {
			unknown.WriteString(schema.Explain("",
				&source.QueryError{Fault: source.UnknownTable, Name: name, Message: "no such table: " + name}))
		}
	}
	for len(tables) > 1 && words.ModelTokens(schema.Describe(tables)) > r.schemaBudget()/2 {
		tables = tables[:len(tables)/2]
		if unknown.Len() == 0 {
			unknown.WriteString("The others did not fit. Ask for fewer at a time.")
		}
	}
	return slices.Concat(llm.Tagged(llm.Schema, schema.Describe(tables)), r.notes(tables),
		llm.Tagged(llm.Schema, unknown.String()))
}

func (r *run) findValues(ctx context.Context, text string) []llm.Part {
	found, everywhere := r.Runner.FindValues(ctx, text)
	var lines []string
	for _, stored := range found {
		lines = append(lines, fmt.Sprintf("%s = %s", r.Runner.Schema.Qualified(
			stored.Table, stored.Column), sqltoken.Quote(words.Clip(stored.Value, maxCellLength))))
	}
	if len(found) == 0 {
		lines = append(lines, "No stored value like that was found.")
	}
	if !everywhere {
		lines = append(lines, "There was no time to search all the data.")
	}
	return []llm.Part{
		{Tag: llm.Sample, Text: strings.Join(lines, "\n"), Instead: "The user does not share stored values."},
	}
}
