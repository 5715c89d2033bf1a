package planner

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/answer/wording"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/llm"
)

// Incomplete is the kind of warning for a report that ended early. Scripts depend on it.
const Incomplete = "incomplete"

var (
	citation = regexp.MustCompile(`\s?\[(\d+(?:,\s*\d+)*)\]`)
	sentence = regexp.MustCompile(`(?m)[^\s*#-].*?(?:[.!?](?:\s?\[[\d, ]+\])*(?:\s|$)|$)`)
	causal   = regexp.MustCompile(
		`(?i)\b(?:because|due to|caused?|causes|owing to|thanks to|a result of|driven by|reason|explained by|led to)\b`)
	hedged = regexp.MustCompile(
		`(?i)\b(?:guess|may|might|could|perhaps|possibl[ey]|not show|cannot|unknown|unclear)\b`)
)

// checked has a report with a number from nowhere rewritten once.
func (v *investigation) checked(ctx context.Context, request llm.Request, reply llm.Reply) (string, error) {
	if v.Gate.IsSmall() || v.Gate.IsBlind() || len(v.found()) == 0 {
		return "", nil
	}
	if untraced := wording.Untraced(v.trace(reply.Text)); len(untraced) > 0 {
		request.Messages = slices.Concat(request.Messages, v.Gate.Exchange(reply.Text,
			llm.Part{Tag: llm.Result, Text: "The findings that you cite do not show " + words.List(untraced, "and")},
			llm.Part{Text: ". Write the report again, using only numbers that they show."}))
		again, err := v.consult(ctx, agent.Step{
			Label: "Checking the figures", Reason: "The report had a number that is in no finding.",
		}, request)
		if err != nil {
			return "", err
		}
		if again.Text != "" && len(again.Calls) == 0 {
			reply = again
		}
	}
	if reply.Truncated {
		return agent.WholeSentences(reply.Text), nil
	}
	return strings.TrimSpace(reply.Text), nil
}

// trace looks for each sentence's numbers in the findings that it cites or, if it cites none, in all.
func (v *investigation) trace(text string) (traced []wording.Figure) {
	for _, said := range sentence.FindAllString(listMarks.ReplaceAllString(text, ""), -1) {
		evidence := wording.Evidence{Question: v.Text, Today: v.Today}
		cited := v.cited(said)
		if len(cited) == 0 {
			cited = v.found()
		}
		for _, finding := range cited {
			agent.AddEvidence(&evidence, finding.FinalQuery())
			evidence.Given = append(evidence.Given, finding.periods()...)
		}
		evidence.Statistics = append(v.report.Change.numbers(), comparisons(cited)...)
		for _, figure := range wording.Trace(citation.ReplaceAllString(said, ""), evidence) {
			figure.Cells = []wording.Cell{}
			traced = append(traced, figure)
		}
	}
	return traced
}

var (
	listMarks = regexp.MustCompile(`(?m)^\s*\d+[.)]\s`)
	year      = regexp.MustCompile(`\b(?:19|20)\d\d\b`)
)

// periods is all that a question may vouch for: the model wrote it, and could have put any number in.
func (f *Finding) periods() []string { return year.FindAllString(f.Question, -1) }

// maxCompared bounds the single figures that are set against each other. Among more, almost any number turns up by chance.
const maxCompared = 4

// comparisons are the differences between findings that are one figure each, also in per cent.
func comparisons(findings []*Finding) (numbers []float64) {
	var singles []float64
	for _, finding := range findings {
		if figure, ok := finding.figure(); ok {
			singles = append(singles, figure)
		}
	}
	for i, a := range singles {
		for _, b := range singles[i+1:] {
			if len(singles) <= maxCompared {
				numbers = slices.Concat(numbers, movement(a, b), movement(b, a))
			}
		}
	}
	return numbers
}

func (v *investigation) cited(text string) []*Finding {
	var numbers []string
	for _, match := range citation.FindAllStringSubmatch(text, -1) {
		numbers = append(numbers, words.Tokens(match[1])...)
	}
	return slices.DeleteFunc(v.found(), func(f *Finding) bool {
		return !slices.Contains(numbers, strconv.Itoa(f.Number))
	})
}

// markGuesses labels a cause that is stated as fact, unless its sentence cites a finding and gives a figure from it.
func (v *investigation) markGuesses(text string) string {
	return sentence.ReplaceAllStringFunc(text, func(said string) string {
		shown := len(v.cited(said)) > 0 && slices.ContainsFunc(v.trace(said), func(figure wording.Figure) bool {
			return figure.Source == wording.FromCell || figure.Source == wording.FromArithmetic
		})
		if shown || !causal.MatchString(said) || hedged.MatchString(strings.ReplaceAll(said, "May", "")) {
			return said
		}
		return "A guess, which the data does not show: " + said
	})
}

// conclude fills in the report from the model's summary, if there is one, and from why the work ended.
func (v *investigation) conclude(summary string, err error) {
	report, found := v.report, v.found()
	for _, finding := range report.Findings {
		report.Usage.Add(finding.Usage)
	}
	if len(found) == 0 {
		report.Fail(v.whyNothing(err))
		return
	}
	var paragraphs []string
	if report.Change != nil {
		paragraphs = append(paragraphs, report.Change.String())
	}
	if summary != "" {
		summary = citation.ReplaceAllStringFunc(v.markGuesses(summary), func(cite string) string {
			if len(v.cited(cite)) == 0 {
				return ""
			}
			return cite
		})
		report.Figures, paragraphs = append(report.Figures, v.trace(summary)...), append(paragraphs, summary)
	} else if report.Change == nil {
		paragraphs = append(paragraphs, listFindings(found))
	}
	report.Status, report.Text = agent.Answered, strings.Join(paragraphs, "\n\n")
	v.warn(found, err)
}

func (v *investigation) whyNothing(err error) error {
	if err != nil {
		return err
	}
	return problem.New(problem.NoQuery,
		"No question towards this goal could be answered from the data. Make the goal narrower, or choose a more "+
			"capable model.")
}

func listFindings(found []*Finding) string {
	var lines []string
	for _, finding := range found {
		lines = append(lines, fmt.Sprintf(
			"- %s %s [%d]", finding.Question, strings.Join(strings.Fields(finding.Text), " "), finding.Number))
	}
	return strings.Join(lines, "\n")
}

func (v *investigation) warn(found []*Finding, err error) {
	report := v.report
	if untraced := wording.Untraced(report.Figures); len(untraced) > 0 {
		report.Warn(agent.UnverifiedNumber, "The report has "+words.List(
			untraced, "and")+", which could not be traced to the data. Rely on the findings instead.")
	}
	used := v.cited(report.Text)
	if len(used) == 0 {
		used = found
	}
	var doubtful []string
	for _, finding := range used {
		if len(finding.Warnings) > 0 {
			doubtful = append(doubtful, strconv.Itoa(finding.Number))
		}
	}
	if len(doubtful) > 0 {
		report.Warn(agent.LowConfidence,
			"Read the warning on finding "+words.List(doubtful, "and")+" before you rely on this report.")
	}
	switch {
	case errors.Is(err, context.Canceled):
		report.Warn(Incomplete, "You stopped this investigation. The report has what was found until then.")
	case err != nil:
		report.Warn(Incomplete, "The investigation ended early. "+agent.Failure(err).Error)
	case v.capped:
		report.Warn(Incomplete,
			"The investigation stopped at its limit of "+words.Count(v.MaxSteps, "question")+", with more to ask.")
	}
}
