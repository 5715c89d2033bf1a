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

// Incomplete is the kind of warning for a report that ended early, or lacks an answer. Scripts depend on it.
const Incomplete = "incomplete"

var (
	citation = regexp.MustCompile(`\s?\[(\d+(?:,\s*\d+)*)\]`)
	sentence = regexp.MustCompile(`(?m)[^\s*#-].*?(?:[.!?](?:\s?\[[\d, ]+\])*(?:\s|$)|$)`)
	causal   = regexp.MustCompile(
		`(?i)\b(?:because|due to|caused?|causes|owing to|thanks to|a result of|driven by|reason|explained by|led to)\b`)
	hedged = regexp.MustCompile(
		`(?i)\b(?:guess|may|might|could|perhaps|possibl[ey]|not show|cannot|unknown|unclear)\b`)
)

// checked returns the model's report. It has the model rewrite it once if it has a number that no finding
// shows, or seems to state a cause that none shows. The report of a small or blind model is not used.
func (v *investigation) checked(ctx context.Context, request llm.Request, reply llm.Reply) (string, error) {
	if v.Gate.IsSmall() || v.Gate.IsBlind() || len(v.found()) == 0 {
		return "", nil
	}
	var doubts string
	if untraced := wording.Untraced(v.trace(reply.Text)); len(untraced) > 0 {
		doubts = "The findings that you cite do not show " + words.List(untraced, "and") + ". "
	}
	for _, said := range v.bareCauses(reply.Text) {
		doubts += "This seems to state a cause, with no figure from a finding: “" + said + "” "
	}
	if doubts != "" {
		request.Messages = slices.Concat(request.Messages, v.Gate.Exchange(reply.Text,
			llm.Part{Tag: llm.Result, Text: doubts},
			llm.Part{Text: "Write the report again. Use only numbers that findings show, and call a guess a guess."}))
		again, err := v.consult(ctx, agent.Step{
			Label: "Checking the figures", Reason: "The report had a number or a cause that is in no finding.",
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
		evidence.Given = append(evidence.Given, v.report.Change.periods()...)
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

// periods lists the years in a finding's question, which a report may repeat. No other number in the
// question counts as evidence, because the model wrote it and could have put any number in.
func (f *Finding) periods() []string { return year.FindAllString(f.Question, -1) }

// maxCompared caps how many single figures are compared with each other. Among more, almost any number
// would turn up as a difference by chance.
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

// cited lists the findings that a text cites, leaving out any that rest on no query.
func (v *investigation) cited(text string) []*Finding {
	var numbers []string
	for _, match := range citation.FindAllStringSubmatch(text, -1) {
		numbers = append(numbers, words.Tokens(match[1])...)
	}
	return slices.DeleteFunc(v.found(), func(f *Finding) bool {
		return !slices.Contains(numbers, strconv.Itoa(f.Number))
	})
}

// bareCauses lists the sentences that seem to state a cause as fact, and give no figure from a finding
// that they cite. It goes by English words, so it may only raise a doubt and never changes the text.
func (v *investigation) bareCauses(text string) (doubted []string) {
	isShown := func(figure wording.Figure) bool {
		return figure.Source == wording.FromCell || figure.Source == wording.FromArithmetic
	}
	for _, said := range sentence.FindAllString(text, -1) {
		// With a capital, "May" is the month.
		asFact := causal.MatchString(said) && !hedged.MatchString(strings.ReplaceAll(said, "May", ""))
		if asFact && (len(v.cited(said)) == 0 || !slices.ContainsFunc(v.trace(said), isShown)) {
			doubted = append(doubted, strings.TrimSpace(said))
		}
	}
	return doubted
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
	if outcome := v.outcome(); outcome != "" {
		paragraphs = append(paragraphs, outcome)
	}
	if summary != "" {
		summary = citation.ReplaceAllStringFunc(summary, func(cite string) string {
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
	for _, said := range v.bareCauses(summary) {
		report.Warn(agent.LowConfidence,
			"No figure from a finding is given for this, so treat it as a guess: “"+said+"”")
	}
	v.warn(found, err)
}

func (v *investigation) whyNothing(err error) error {
	if err != nil {
		return err
	}
	return problem.New(problem.NoQuery,
		"No question towards this goal could be answered from the data. "+
			"Make the goal narrower, or choose a more capable model.")
}

func listFindings(found []*Finding) string {
	var lines []string
	for _, finding := range found {
		answer := strings.Join(strings.Fields(finding.Text), " ")
		lines = append(lines, fmt.Sprintf("- %s %s [%d]", finding.Question, answer, finding.Number))
	}
	return strings.Join(lines, "\n")
}

func (v *investigation) warn(found []*Finding, err error) {
	report := v.report
	if untraced := wording.Untraced(report.Figures); len(untraced) > 0 {
		report.Warn(agent.UnverifiedNumber, "The report has "+words.List(untraced, "and")+
			", which could not be traced to the data. Rely on the findings instead.")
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
	if missed := v.missedNumbers(); err == nil && len(missed) > 0 {
		report.Warn(Incomplete,
			"This report is incomplete: no usable answer was found to question "+words.List(missed, "and")+".")
	}
	switch {
	case errors.Is(err, context.Canceled):
		report.Warn(Incomplete, "This investigation was stopped. The report has what was found until then.")
	case err != nil:
		report.Warn(Incomplete, "The investigation ended early. "+agent.Failure(err).Error)
	case v.capped:
		report.Warn(Incomplete,
			"The investigation stopped at its limit of "+words.Count(v.MaxSteps, "question")+", with more to ask.")
	}
}
