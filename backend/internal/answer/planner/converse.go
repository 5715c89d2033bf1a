package planner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/llm"
)

const (
	askTool    = "ask_sql_agent"
	changeTool = "explain_change"
)

var tools = []llm.Tool{{
	Name: askTool, Description: "Ask the database one question in plain words.",
	Parameters: []llm.Parameter{{Name: "question", Description: "The question. No SQL."}},
}, {
	Name: changeTool,
	Description: "For a goal that asks why a figure changed. " +
		"Finds the figure in two periods, and splits the change into parts that add up.",
	Parameters: []llm.Parameter{
		{Name: "measure", Description: "The figure in plain words, with any condition but no period: " +
			"total revenue in France, average order value."},
		{Name: "before", Optional: true, Description: "The period to compare with, written like after. " +
			"Leave it out for the period just before."},
		{Name: "after", Description: "The period in which the figure changed: " + periodForms + "."},
		{Name: "direction", Description: "What the goal says that the figure did.",
			OneOf: []string{"fell", "rose", "changed"}},
	},
}}

// maxIdleRounds is how many rounds of calls a model may make without asking anything new.
const maxIdleRounds = 2

// converse lets a model that calls tools ask until it writes its report.
func (v *investigation) converse(ctx context.Context) (summary string, err error) {
	messages := v.opening(fmt.Sprintf(toolsPrompt, v.MaxSteps), "")
	for idle := 0; idle <= maxIdleRounds; {
		step := agent.Step{Label: "Planning what to ask", Reason: "The goal has to become questions."}
		if len(v.report.Findings) > 0 {
			step = agent.Step{
				Label:  "Weighing what was found",
				Reason: "The findings may call for more questions, or be enough for a report.",
			}
		}
		reply, err := v.consult(ctx, step, llm.Request{Messages: messages, Tools: tools})
		if err != nil {
			return "", err
		}
		if len(reply.Calls) == 0 {
			return v.checked(ctx, llm.Request{Messages: messages, Tools: tools}, reply)
		}
		left := v.stepsLeft()
		results, err := v.serve(ctx, reply.Calls)
		// A model that may not see results cannot weigh them, and a small one adds nothing to a change.
		if err != nil || v.Gate.IsBlind() && len(v.report.Findings) > 0 || v.Gate.IsSmall() && v.report.Change != nil {
			return "", err
		}
		if v.stepsLeft() == left {
			idle++
		}
		messages = slices.Concat(messages, []llm.Message{
			{Role: llm.Assistant, Parts: v.Gate.Said(reply.Text), Calls: reply.Calls, Replay: reply.Replay},
		}, results)
	}
	return "", nil
}

func (v *investigation) consult(ctx context.Context, step agent.Step, request llm.Request) (llm.Reply, error) {
	request.MaxTokens = min(max(v.Gate.Context/40, 200), 2000)
	_, reply, err := v.Gate.Send(ctx, v.Journal, step, request, func(string) {})
	return reply, err
}

// serve carries out the calls, and returns a message for each. A change is explained before any question
// is asked, so that the questions cannot use up its steps.
func (v *investigation) serve(ctx context.Context, calls []llm.ToolCall) ([]llm.Message, error) {
	results := make([]llm.Message, len(calls))
	var questions []*Finding
	var places []int
	for i, call := range calls {
		v.Answer.Usage.ToolCalls++
		results[i] = llm.Message{
			Role: llm.ToolResult, CallID: call.ID,
			Parts: llm.Tagged(llm.Words, `Call `+askTool+` with {"question": "…"}, in plain words.`),
		}
		switch question := strings.TrimSpace(gjson.Get(call.Arguments, "question").Str); {
		case call.Name == changeTool:
			if err := v.serveChange(ctx, call, &results[i]); err != nil {
				return nil, err
			}
		case call.Name == askTool && question != "":
			v.Answer.Usage.ValidToolCalls++
			questions, places = append(questions, &Finding{Question: question}), append(places, i)
		}
	}
	findings, err := v.ask(ctx, questions...)
	for i, finding := range findings {
		result := &results[places[i]]
		if result.Parts = llm.Tagged(llm.Words, "This was not asked.\n"); finding != nil {
			result.Parts, result.Gist = v.told(finding), finding.gist()
		}
	}
	if last := &results[len(results)-1]; v.stepsLeft() == 0 {
		last.Parts = append(last.Parts, llm.Part{Text: "No more questions can be asked. Write the report now."})
	}
	return results, err
}

// serveChange carries out a call of changeTool, and puts what came of it into result.
func (v *investigation) serveChange(ctx context.Context, call llm.ToolCall, result *llm.Message) error {
	argument := func(name string) string { return gjson.Get(call.Arguments, name).String() }
	c := claim{
		measure: argument("measure"), before: argument("before"), after: argument("after"),
		direction: argument("direction"),
	}
	if refusal := v.admit(c); refusal != nil {
		result.Parts = llm.Tagged(llm.Words, "This was not done: "+refusal.Error()+".\n")
		return nil //nolint:nilerr // The model is told, and may call again.
	}
	v.Answer.Usage.ValidToolCalls++
	known := len(v.report.Findings)
	if err := v.explainChange(ctx, c); err != nil {
		return err
	}
	whole, gist := v.allTold(v.report.Findings[known:])
	result.Parts, result.Gist = slices.Concat(whole, v.outcomeTold()), slices.Concat(gist, v.outcomeTold())
	return nil
}
