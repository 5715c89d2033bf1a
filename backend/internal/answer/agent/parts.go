package agent

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sqlqueryagent/backend/internal/answer/wording"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/sql/query"
)

// Part is one of the results that an answer shows. Scripts depend on its JSON.
type Part struct {
	Title string `json:"title"`
	// Query is its index in the answer's Queries.
	Query int `json:"query"`
	// Answer is the part as an answer of its own, in code's words. It shares its result with the whole.
	Answer *Answer `json:"-"`
}

// found is a result that may become a part. It has no title unless the model gave it one.
type found struct {
	*query.Outcome
	title  string
	intent Intent
	mends  []string
}

var partParameter = llm.Parameter{
	Name: "part", Optional: true,
	Description: "Only if the question asks for several tables or charts: a short title for this one. " +
		"Give the same title again to correct it.",
}

const partsPrompt = "If the question asks for several tables or charts, write a query for each, under a line:\n" +
	"-- part: a short title\n"

const maxParts, maxTitleLength = 8, 120

func (r *run) titleIn(call llm.ToolCall) string {
	if r.IsFinding {
		return ""
	}
	return words.Clip(strings.Join(strings.Fields(textArgument(call, "part")), " "), maxTitleLength)
}

// keep notes a result that the answer has come to rest on. One with a title replaces any other of that title.
func (r *run) keep(tried *attempt) {
	title := r.titleIn(tried.call)
	r.found = slices.DeleteFunc(r.found, func(f found) bool {
		return f.Outcome == tried.Outcome || title != "" && strings.EqualFold(f.title, title) ||
			// A large result may still be read in the background, and is not worth keeping in case it is cited.
			f.title == "" && (f.Truncated || r.direct || r.IsFinding)
	})
	r.found = append(r.found, found{tried.Outcome, title, r.Answer.Intent, r.mends})
	r.Answer.closeExcept(func(outcome *query.Outcome) bool {
		return slices.ContainsFunc(r.found, func(f found) bool { return f.Outcome == outcome })
	})
}

// parts lists the results that are shown, or is empty if that is only the final one.
func (r *run) parts() []found {
	final := r.Answer.FinalQuery()
	shown := slices.DeleteFunc(slices.Clone(r.found), func(f found) bool {
		return f.title == "" && f.Outcome != final && !slices.Contains(r.cited, f.Outcome)
	})
	if final == nil || len(shown) < 2 {
		return nil
	}
	return shown[max(len(shown)-maxParts, 0):]
}

func (r *run) partResults() (outcomes []*query.Outcome) {
	for _, part := range r.parts() {
		outcomes = append(outcomes, part.Outcome)
	}
	return outcomes
}

// numberOf is what a reference calls a result. It is empty unless the model has given some result a title.
func (r *run) numberOf(outcome *query.Outcome) string {
	if !slices.ContainsFunc(r.found, func(f found) bool { return f.title != "" }) {
		return ""
	}
	return strconv.Itoa(slices.Index(r.Answer.Queries, outcome) + 1)
}

// partTold tells the model how to refer to a part.
func (r *run) partTold(tried *attempt) []llm.Part {
	if r.titleIn(tried.call) == "" {
		return nil
	}
	return llm.Tagged(llm.Words, fmt.Sprintf("\nThis is result #%s, and it is shown as a part of the answer. Where "+
		"several results have a column, refer to this one's as {#%[1]s column}.\n", r.numberOf(tried.Outcome)))
}

// describeParts words each part in code.
func (r *run) describeParts(ctx context.Context) string {
	var lines []string
	for _, part := range r.parts() {
		lines = append(lines, "- "+part.name()+": "+r.alone(ctx, part).Answer.Text)
	}
	return strings.Join(lines, "\n")
}

func (f found) name() string {
	if f.title != "" {
		return f.title
	}
	var titles []string
	for _, column := range chart.Describe(f.Columns, f.Rows) {
		titles = append(titles, strings.ToLower(column.Title))
	}
	return words.Clip(words.Capitalize(words.List(titles, "and")), maxTitleLength)
}

// alone is a run that has found nothing but one part, and has worded that.
func (r *run) alone(ctx context.Context, part found) *run {
	own := &run{Question: r.Question, Journal: Journal{NewAnswer(), func(Event) {}}, mends: part.mends}
	own.Text, own.Answer.Intent = part.name(), part.intent
	own.Answer.Intent.FollowsOn, own.Answer.Intent.Standalone = false, part.name()
	own.Answer.Queries, own.Answer.Final = []*query.Outcome{part.Outcome}, new(0)
	own.answerInOwnWords(ctx)
	return own
}

// finishParts gives each part its own warnings and explanation. The whole answer carries the warnings of all.
func (r *run) finishParts(ctx context.Context) {
	parts := r.parts()
	r.Answer.closeExcept(func(outcome *query.Outcome) bool {
		return outcome == r.Answer.FinalQuery() || slices.Contains(r.partResults(), outcome)
	})
	for _, part := range parts {
		own := r.alone(ctx, part)
		own.finish(ctx)
		r.Answer.Parts = append(r.Answer.Parts, Part{part.name(), slices.Index(r.Answer.Queries, part.Outcome),
			own.Answer})
		if part.Outcome != r.Answer.FinalQuery() {
			r.warnOf(part.Outcome)
		}
	}
}

// noteCited makes a part of each earlier result whose figure the text uses, and keeps that result's warnings.
func (r *run) noteCited(traced []wording.Figure) {
	read := r.readResults()
	for _, figure := range traced {
		if figure.Table > 0 {
			r.cited = append(r.cited, read[figure.Table])
			r.warnOf(read[figure.Table])
		}
	}
}

func (r *run) warnOf(earlier *query.Outcome) {
	for _, warning := range earlier.Warnings {
		if !slices.Contains(r.Answer.FinalQuery().Warnings, warning) && !slices.Contains(r.Answer.Warnings, warning) {
			r.Answer.Warn(warning.Kind, warning.Message)
		}
	}
}

var partLine = regexp.MustCompile(`(?im)^[ \t]*--[ \t]*part[ \t]*:`)

// partCalls reads a reply of direct mode that has several queries, each under its own title.
func (r *run) partCalls(reply string) (calls []llm.ToolCall) {
	reply = fenceLine.ReplaceAllString(reply, "")
	starts := partLine.FindAllStringIndex(reply, maxParts)
	for i, start := range starts {
		end := len(reply)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		if call, found := callInText(reply[start[0]:end]); found && call.Name == queryTool {
			calls = append(calls, call)
		}
	}
	if len(calls) < 2 || r.IsFinding {
		return nil
	}
	return calls
}

var fenceLine = regexp.MustCompile("(?m)^[ \t]*```\\w*[ \t]*$")

// serveParts runs the queries of such a reply, and leaves the conversation ready for their wording or correction.
func (r *run) serveParts(ctx context.Context, prompt []llm.Message, reply llm.Reply, calls []llm.ToolCall) error {
	r.messages = prompt
	if err := r.serve(ctx, reply, calls); err != nil || r.Answer.Status != "" {
		return err
	}
	last := &r.messages[len(r.messages)-1]
	last.Parts = append(last.Parts, llm.Part{Text: "\n" + wording.Guide + "\nIf a query must be corrected, write it " +
		"again under its title. Otherwise answer in a few plain sentences, with no SQL: " + r.Text})
	return nil
}
