package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/query"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sqltoken"
	"sqlqueryagent/backend/internal/words"
)

const (
	queryTool  = "query_database"
	schemaTool = "get_schema"
	listTool   = "list_tables"
	valuesTool = "find_values"
	askTool    = "ask_user"
)

var tools = []llm.Tool{
	{Name: queryTool, Description: "Run one read-only SQL query.", Parameters: []llm.Parameter{{Name: "query", Description: "The SQL."}}},
	{Name: schemaTool, Description: "Get the columns and joins of tables.", Parameters: []llm.Parameter{{Name: "tables", Description: "Table names.", List: true}}},
	{Name: listTool, Description: "List all tables."},
	{Name: valuesTool, Description: "Find how and where a value is stored, forgiving case, accents and typos.",
		Parameters: []llm.Parameter{{Name: "text", Description: "The value, or a part of it."}}},
	{Name: askTool, Description: "Ask the user which reading of the question is meant.", Parameters: []llm.Parameter{
		{Name: "question", Description: "In plain words."}, {Name: "choices", Description: "Two to four short readings.", List: true}}},
}

func isTool(name string) bool {
	return slices.ContainsFunc(tools, func(tool llm.Tool) bool { return tool.Name == name })
}

// carryOut makes a call and returns what to tell the model. A mistake in the
// call is for the model to hear; only what ends the question is an error.
func (r *run) carryOut(ctx context.Context, call llm.ToolCall, cutOff bool) ([]llm.Part, error) {
	r.answer.Usage.ToolCalls++
	if mistake := mistakeIn(call); mistake != "" {
		r.failures++
		return tagged(llm.Words, mistake), nil
	}
	r.answer.Usage.ValidToolCalls++
	key := callKey(call)
	if earlier, repeated := r.made[key]; repeated {
		r.repeats++
		if earlier != nil && earlier.Error != "" {
			return tagged(llm.Result, "That same query has already failed: "+earlier.Error+"\nWrite a different one."), nil
		}
		return tagged(llm.Words, "That was done already, and its result is above. Go on from there."), nil
	}
	r.made[key] = nil

	switch call.Name {
	case schemaTool:
		return r.describeTables(listArgument(call, "tables")), nil
	case listTool:
		defer r.begin(Step{Kind: SchemaStep, Label: "Looking through the tables"})("")
		return tagged(llm.Schema, r.Runner.Schema.Names(r.Runner.Schema.Readable(), r.schemaBudget()/2)), nil
	case valuesTool:
		return r.findValues(ctx, textArgument(call, "text")), nil
	case askTool:
		r.decline(NeedsClarification, textArgument(call, "question"), listArgument(call, "choices"))
		return nil, nil
	}
	sql := sqlArgument(call)
	outcome, err := r.tryQuery(ctx, sql, lookingAt(r.Runner.Schema.Mentioned(sql)), cutOff)
	if err != nil {
		return nil, err
	}
	if r.made[key] = outcome; outcome.Error == "" {
		r.restOn(outcome)
	} else {
		r.failures++
	}
	return r.report(outcome), nil
}

// countingGrace is how long a large result may take to finish, so that the model can be told its size.
const countingGrace = 500 * time.Millisecond

// tryQuery runs a query as a step, and records it in the answer.
func (r *run) tryQuery(ctx context.Context, sql, label string, cutOff bool) (*query.Outcome, error) {
	end := r.begin(Step{Kind: QueryStep, Label: label, SQL: sql})
	// Half a query may run, and give a wrong result.
	outcome := query.Failure(sql, source.Failed, "The query was too long and was cut off.")
	if !cutOff {
		var err error
		if outcome, err = r.Runner.Run(ctx, sql, r.asked()); err != nil {
			end(reason(err))
			return nil, err
		}
	}
	r.answer.Queries = append(r.answer.Queries, outcome)
	if outcome.Error == "" {
		grace, cancel := context.WithTimeout(ctx, countingGrace)
		defer cancel()
		outcome.Result.Wait(grace)
	}
	end(outcome.Error)
	return outcome, nil
}

// asked is all that the user has said, since a follow-up leans on what came before.
func (r *run) asked() string {
	var said []string
	for _, turn := range r.Earlier {
		said = append(said, turn.Question)
	}
	return strings.Join(append(said, r.Text), " ")
}

// restOn makes a query the one that the answer rests on, and frees the whole results of all others.
func (r *run) restOn(outcome *query.Outcome) {
	r.answer.Final = new(slices.Index(r.answer.Queries, outcome))
	r.answer.closeOthers()
	r.emit(Found{outcome})
}

func (r *run) describeTables(names []string) []llm.Part {
	schema := r.Runner.Schema
	var tables []*source.Table
	var unknown strings.Builder
	for _, name := range names {
		if table := schema.Table(strings.Trim(name, "\"` ")); table != nil {
			tables = append(tables, table)
		} else if unknown.Len() == 0 {
			unknown.WriteString(schema.Explain("", &source.QueryError{Fault: source.UnknownTable, Name: name, Message: "no such table: " + name}))
		}
	}
	defer r.begin(Step{Kind: SchemaStep, Label: lookingAt(tables)})("")
	for len(tables) > 1 && llm.EstimateTokens(schema.Describe(tables)) > r.schemaBudget()/2 {
		tables = tables[:len(tables)/2]
		if unknown.Len() == 0 {
			unknown.WriteString("The others did not fit. Ask for fewer at a time.")
		}
	}
	return slices.Concat(tagged(llm.Schema, schema.Describe(tables)), r.notes(tables), tagged(llm.Schema, unknown.String()))
}

func (r *run) findValues(ctx context.Context, text string) []llm.Part {
	defer r.begin(Step{Kind: SchemaStep, Label: "Looking for " + words.Quoted(text)})("")
	found, everywhere := r.Runner.FindValues(ctx, text)
	var lines []string
	for _, stored := range found {
		lines = append(lines, fmt.Sprintf("%s = %s", r.Runner.Schema.Qualified(stored.Table, stored.Column), sqltoken.Quote(words.Clip(stored.Value, maxCellLength))))
	}
	if len(found) == 0 {
		lines = append(lines, "No stored value like that was found.")
	}
	if !everywhere {
		lines = append(lines, "There was no time to search all the data.")
	}
	return tagged(llm.Sample, strings.Join(lines, "\n"))
}
