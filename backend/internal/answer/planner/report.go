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
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
)

// Incomplete is the kind of warning for a report that ended early, or lacks an answer. Scripts depend on it.
const Incomplete = "incomplete"

var citation = regexp.MustCompile(`\s?\[(\d+(?:,\s*\d+)*)\]`)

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
		paragraphs = append(paragraphs, summary)
	} else if report.Change == nil {
		paragraphs = append(paragraphs, listFindings(found))
	}
	report.Status, report.Text = agent.Answered, strings.Join(paragraphs, "\n\n")
	v.warn(found, err)
	report.KeepGravest()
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
