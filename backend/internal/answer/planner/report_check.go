package planner

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/answer/wording"
	"sqlqueryagent/backend/internal/llm"
)

var (
	sentence = regexp.MustCompile(`(?m)[^\s*#-].*?(?:[.!?](?:\s?\[[\d, ]+\])*(?:\s|$)|$)`)
	causal   = regexp.MustCompile(
		`(?i)\b(?:because|due to|caused?|causes|owing to|thanks to|a result of|driven by|reason|explained by|led to)\b`)
	hedged = regexp.MustCompile(
		`(?i)\b(?:guess|may|might|could|perhaps|possibl[ey]|not show|cannot|unknown|unclear)\b`)
)

// checked returns the model's report. It has the model rewrite it once if the findings do not bear it out, or if it
// seems to state a cause that none shows. A sentence that is still false is left out. The report of a small or blind
// model is not used.
func (v *investigation) checked(ctx context.Context, request llm.Request, reply llm.Reply) (string, error) {
	if v.Gate.IsSmall() || v.Gate.IsBlind() || len(v.found()) == 0 {
		return "", nil
	}
	report, err := v.check(ctx, reply)
	if err != nil {
		return "", err
	}
	doubts := slices.Clone(report.Faults)
	for _, said := range report.bareCauses {
		doubts = append(doubts, "This seems to state a cause, with no figure from a finding: “"+said+"”")
	}
	if len(doubts) > 0 {
		request.Messages = slices.Concat(request.Messages, v.Gate.Exchange(reply.Text,
			llm.Part{Tag: llm.Result, Text: strings.Join(doubts, " ")},
			llm.Part{Text: " Write the report again. Say only what the findings show, and call a guess a guess."}))
		again, err := v.consult(ctx, agent.Step{
			Label: "Checking the figures", Reason: "The report had a figure or a cause that is in no finding.",
		}, request)
		if err == nil && again.Text != "" && len(again.Calls) == 0 {
			report, err = v.check(ctx, again)
		}
		if err != nil {
			return "", err
		}
	}
	if len(report.Faults) > 0 {
		v.report.Caveats = append(v.report.Caveats,
			"Some of the model’s report did not agree with the findings, and is left out.")
	}
	v.report.Figures = append(v.report.Figures, report.Figures...)
	for _, said := range report.bareCauses {
		v.report.Warn(agent.LowConfidence,
			"No figure from a finding is given for this, so treat it as a guess: “"+said+"”")
	}
	return strings.TrimSpace(emptyPoint.ReplaceAllString(report.Text, "")), nil
}

// checkedReport is a report with its references filled in, and without the sentences that have a fault.
type checkedReport struct {
	wording.Checked
	// bareCauses are the sentences that seem to state a cause as fact, with no figure from a finding that they cite.
	bareCauses []string
}

// check sets each sentence against the findings that it cites or, if it cites none, against all.
func (v *investigation) check(ctx context.Context, reply llm.Reply) (report checkedReport, err error) {
	text, language := wording.CutLanguage(reply.Text)
	if reply.Truncated {
		text = agent.WholeSentences(text)
	}
	report.Text = sentence.ReplaceAllStringFunc(strings.TrimSpace(text), func(said string) string {
		evidence := v.evidenceFor(said)
		evidence.Language = language
		checked, stopped := wording.Check(ctx, said, evidence)
		err, report.Faults = cmp.Or(err, stopped), append(report.Faults, checked.Faults...)
		if len(checked.Faults) > 0 {
			return said[len(strings.TrimRight(said, "\n")):]
		}
		isShown := false
		for _, figure := range checked.Figures {
			isShown = isShown || figure.Source == wording.FromCell || figure.Source == wording.FromArithmetic
			figure.Cells = []wording.Cell{}
			report.Figures = append(report.Figures, figure)
		}
		// This goes by English words, so it may only raise a doubt. With a capital, "May" is the month.
		asFact := causal.MatchString(said) && !hedged.MatchString(strings.ReplaceAll(said, "May", ""))
		if asFact && (len(v.cited(said)) == 0 || !isShown) {
			report.bareCauses = append(report.bareCauses, strings.TrimSpace(checked.Text))
		}
		return checked.Text
	})
	return report, err
}

var (
	emptyPoint = regexp.MustCompile(`(?m)^[ \t]*(?:[-*]+|\d+[.)])[ \t*]*$\n?`)
	referred   = regexp.MustCompile(`#(\d+)`)
	year       = regexp.MustCompile(`\b(?:19|20)\d\d\b`)
)

func (v *investigation) evidenceFor(said string) wording.Evidence {
	evidence := wording.Evidence{
		Question: v.Text, Today: v.Today, Profile: v.Schema.Profile,
		Facts: v.report.Change.periods(), Statistics: v.report.Change.numbers(),
	}
	cited := v.cited(referred.ReplaceAllString(said, "[$1]"))
	if len(cited) == 0 {
		cited = v.found()
	}
	for _, finding := range cited {
		table := agent.TableOf(finding.FinalQuery())
		table.Name = strconv.Itoa(finding.Number)
		// Of a finding's question only the years count, because the model wrote it and could have put any number in.
		table.Remarks = append(table.Remarks, year.FindAllString(finding.Question, -1)...)
		evidence.Tables = append(evidence.Tables, table)
	}
	for _, note := range v.Notes {
		evidence.Notes = append(evidence.Notes, note.Text)
	}
	return evidence
}
