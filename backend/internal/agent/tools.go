package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/query"
	"sqlqueryagent/backend/internal/source"
)

const (
	queryTool  = "query_database"
	schemaTool = "get_schema"
	listTool   = "list_tables"
)

var tools = []llm.Tool{
	{Name: queryTool, Description: "Run one read-only SQL query.", Parameters: []llm.Parameter{{Name: "query", Description: "The SQL."}}},
	{Name: schemaTool, Description: "Get the columns and joins of tables.", Parameters: []llm.Parameter{{Name: "tables", Description: "Table names.", List: true}}},
	{Name: listTool, Description: "List all tables."},
}

// countingGrace is how long a large result may take to finish, so that the model can be told its size.
const countingGrace = 500 * time.Millisecond

// carryOut makes a call and returns what to tell the model. A mistake in the
// call is for the model to hear; only what ends the question is an error.
func (r *run) carryOut(ctx context.Context, call llm.ToolCall, cutOff bool) ([]llm.Part, error) {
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
	case queryTool:
		sql := sqlArgument(call)
		if sql == "" {
			r.failures++
			return tagged(llm.Words, `The arguments must be a JSON object: {"query": "SELECT …"}`), nil
		}
		outcome, err := r.tryQuery(ctx, sql, cutOff)
		if err != nil {
			return nil, err
		}
		r.made[key] = outcome
		return r.report(outcome), nil
	case schemaTool:
		return tagged(llm.Schema, r.describeTables(tablesArgument(call))), nil
	case listTool:
		defer r.begin(Step{Kind: SchemaStep, Label: "Looking through the tables"})("")
		return tagged(llm.Schema, r.Runner.Schema.Names(r.Runner.Schema.Readable(), r.schemaBudget()/2)), nil
	}
	r.failures++
	return tagged(llm.Words, fmt.Sprintf("There is no such tool. Use %s.", queryTool)), nil
}

func (r *run) tryQuery(ctx context.Context, sql string, cutOff bool) (*query.Outcome, error) {
	end := r.begin(Step{Kind: QueryStep, Label: lookingAt(r.Runner.Schema.Mentioned(sql)), SQL: sql})
	// Half a query may run, and give a wrong result.
	outcome := query.Failure(sql, source.Failed, "The query was too long and was cut off.")
	if !cutOff {
		var err error
		if outcome, err = r.Runner.Run(ctx, sql); err != nil {
			end(reason(err))
			return nil, err
		}
	}
	r.answer.Queries = append(r.answer.Queries, outcome)
	if outcome.Error != "" {
		r.failures++
		end(outcome.Error)
		return outcome, nil
	}

	r.answer.Close()
	r.answer.Final = new(len(r.answer.Queries) - 1)
	grace, cancel := context.WithTimeout(ctx, countingGrace)
	defer cancel()
	outcome.Result.Wait(grace)
	end("")
	r.emit(Found{outcome})
	return outcome, nil
}

func (r *run) describeTables(names []string) string {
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
	if len(names) == 0 {
		return `The arguments must be a JSON object: {"tables": ["name"]}`
	}
	for len(tables) > 1 && llm.EstimateTokens(schema.Describe(tables)) > r.schemaBudget()/2 {
		tables = tables[:len(tables)/2]
		if unknown.Len() == 0 {
			unknown.WriteString("The others did not fit. Ask for fewer at a time.")
		}
	}
	return schema.Describe(tables) + unknown.String()
}

func sqlArgument(call llm.ToolCall) string {
	var arguments struct{ Query, SQL string }
	_ = json.Unmarshal([]byte(call.Arguments), &arguments)
	sql := arguments.Query + arguments.SQL
	if fenced, found := fencedSQL(sql); found && strings.HasPrefix(strings.TrimSpace(sql), fence) {
		return fenced
	}
	return strings.TrimSpace(sql)
}

// tablesArgument also takes the comma-separated string that models send in place of a list.
func tablesArgument(call llm.ToolCall) []string {
	var list struct{ Tables []string }
	if json.Unmarshal([]byte(call.Arguments), &list) == nil {
		return list.Tables
	}
	var text struct{ Tables string }
	_ = json.Unmarshal([]byte(call.Arguments), &text)
	return slices.DeleteFunc(strings.Split(text.Tables, ","), func(name string) bool { return name == "" })
}

// callKey is the same for calls that differ only in how they are written down.
func callKey(call llm.ToolCall) string {
	switch call.Name {
	case queryTool:
		return call.Name + " " + strings.TrimRight(sqlArgument(call), "; \n")
	case schemaTool:
		return call.Name + " " + strings.Join(tablesArgument(call), ",")
	}
	return call.Name
}
