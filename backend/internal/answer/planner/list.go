package planner

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/llm"
)

// maxListed and maxListedBySmall cap a list of questions that is asked for as text.
const (
	maxListed        = 8
	maxListedBySmall = 4
)

// listAndAsk is for a model that cannot call tools. The model gives its plan as text, and then reports
// on the answers.
func (v *investigation) listAndAsk(ctx context.Context) (summary string, err error) {
	if v.stepsLeft() > 0 {
		if err := v.followList(ctx); err != nil {
			return "", err
		}
	}
	if v.Gate.IsSmall() || v.Gate.IsBlind() || len(v.found()) == 0 {
		return "", nil
	}
	request := llm.Request{Messages: v.opening(reportRules, "Write the report.")}
	step := agent.Step{Label: "Writing the report", Reason: "All questions have been asked."}
	reply, err := v.consult(ctx, step, request)
	if err != nil {
		return "", err
	}
	return v.checked(ctx, request, reply)
}

// followList asks the model for its plan, explains the change that it names, if any, and asks its questions.
func (v *investigation) followList(ctx context.Context) error {
	most := maxListed
	if v.Gate.IsSmall() {
		most = maxListedBySmall
	}
	step := agent.Step{Label: "Planning what to ask", Reason: "The goal has to become questions."}
	reply, err := v.consult(ctx, step, llm.Request{Messages: v.listRequest(min(most, v.stepsLeft()))})
	if err != nil {
		return err
	}
	lines := strings.Split(reply.Text, "\n")
	if reply.Truncated {
		lines = lines[:len(lines)-1]
	}
	if c, found := claimIn(lines); found && v.admit(c) == nil {
		err := v.explainChange(ctx, c)
		// More questions help only if there is a change to explain, and the model can write about the answers.
		if change := v.report.Change; err != nil || change == nil || !change.Confirmed || v.Gate.IsSmall() {
			return err
		}
	}
	questions := questionsIn(lines)
	if len(questions) == 0 && len(v.report.Findings) == 0 {
		questions = []*Finding{{Question: v.Text}}
	}
	_, err = v.ask(ctx, questions[:min(len(questions), most)]...)
	return err
}

// listRequest asks for a plan as text. A small model learns only from worked examples, so it is shown one
// goal that is about a change and one that is not, both made from this database's own names.
func (v *investigation) listRequest(most int) []llm.Message {
	instructions := fmt.Sprintf(listPrompt, most)
	if !v.Gate.IsSmall() {
		return v.opening(instructions+headerDetails, "")
	}
	messages, questions := v.opening(instructions, ""), v.Schema.Suggest()
	if len(questions) == 0 {
		return messages
	}
	example := func(goal, reply string) []llm.Message {
		return []llm.Message{
			{Role: llm.User, Parts: llm.Tagged(llm.Schema, "Goal: "+goal+"\n")},
			{Role: llm.Assistant, Parts: llm.Tagged(llm.Schema, reply)},
		}
	}
	count := "number of " + words.Plural(words.Plain(v.Schema.Main()[0].Name))
	return slices.Insert(messages, 1, slices.Concat(
		example("Why did the "+count+" rise in June?", "CHANGE: "+count+" | June | rose"),
		example("Get an overview of the data.", strings.Join(questions, "\n")),
	)...)
}

var listMark = regexp.MustCompile(`^\s*(?:[-*•]|\d+[.)])\s+`)

// questionsIn takes the lines that have a question mark or, if none does, the items of a list.
func questionsIn(lines []string) []*Finding {
	var asked, listed []*Finding
	for _, line := range lines {
		question := &Finding{Question: strings.Trim(listMark.ReplaceAllString(line, ""), "*\"“” \r")}
		switch {
		case len(words.Tokens(question.Question)) == 0, changeHeader.MatchString(line):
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
