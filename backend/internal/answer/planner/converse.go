package planner

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/llm"
)

const askTool = "ask_sql_agent"

var tools = []llm.Tool{{
	Name: askTool, Description: "Ask the database one question in plain words.",
	Parameters: []llm.Parameter{{Name: "question", Description: "The question. No SQL."}},
}}

const (
	// maxIdleRounds is how often a model may call without asking anything new.
	maxIdleRounds = 2
	// maxListed and maxListedBySmall cap a list of questions that is asked for as text.
	maxListed        = 8
	maxListedBySmall = 4
)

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
		if err != nil || v.Gate.IsBlind() && len(v.report.Findings) > 0 {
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

// serve asks the calls' questions, and returns a message for each call.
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
		if question := strings.TrimSpace(gjson.Get(call.Arguments, "question").Str); call.Name == askTool &&
			question != "" {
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

// listAndAsk is for a model that cannot call tools: it lists its questions as text, and then reports on the answers.
func (v *investigation) listAndAsk(ctx context.Context) (summary string, err error) {
	most := maxListed
	if v.Gate.IsSmall() {
		most = maxListedBySmall
	}
	if v.stepsLeft() > 0 {
		reply, err := v.consult(ctx,
			agent.Step{Label: "Planning what to ask", Reason: "The goal has to become questions."},
			llm.Request{Messages: v.listRequest(min(most, v.stepsLeft()))})
		if err != nil {
			return "", err
		}
		questions := questionsIn(reply)
		if len(questions) == 0 && len(v.report.Findings) == 0 {
			questions = []*Finding{{Question: v.Text}}
		}
		if _, err := v.ask(ctx, questions[:min(len(questions), most)]...); err != nil {
			return "", err
		}
	}
	if v.Gate.IsSmall() || v.Gate.IsBlind() || len(v.found()) == 0 {
		return "", nil
	}
	request := llm.Request{Messages: v.opening(reportRules, "Write the report.")}
	reply, err := v.consult(ctx,
		agent.Step{Label: "Writing the report", Reason: "All questions have been asked."}, request)
	if err != nil {
		return "", err
	}
	return v.checked(ctx, request, reply)
}

// listRequest shows a small model what a question looks like, from this database's own names.
func (v *investigation) listRequest(most int) []llm.Message {
	messages := v.opening(fmt.Sprintf(listPrompt, most), "")
	if examples := v.Schema.Suggest(); v.Gate.IsSmall() && len(examples) > 0 {
		return slices.Insert(messages, 1,
			llm.Message{Role: llm.User, Parts: llm.Tagged(llm.Words, "Goal: Get an overview of the data.\n")},
			llm.Message{Role: llm.Assistant, Parts: llm.Tagged(llm.Schema, strings.Join(examples, "\n"))})
	}
	return messages
}

var listMark = regexp.MustCompile(`^\s*(?:[-*•]|\d+[.)])\s+`)

// questionsIn takes the lines that end in a question mark or, if none does, the items of a list.
func questionsIn(reply llm.Reply) []*Finding {
	var asked, listed []*Finding
	lines := strings.Split(reply.Text, "\n")
	if reply.Truncated {
		lines = lines[:len(lines)-1]
	}
	for _, line := range lines {
		question := &Finding{Question: strings.Trim(listMark.ReplaceAllString(line, ""), "*\"“” \r")}
		switch {
		case len(words.Tokens(question.Question)) == 0:
		case strings.ContainsAny(question.Question, "?？؟"):
			asked = append(asked, question)
		case listMark.MatchString(line):
			listed = append(listed, question)
		}
	}
	if len(asked) > 0 {
		return asked
	}
	return listed
}
