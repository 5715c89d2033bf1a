package planner

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/verify"
)

// Change is how a figure moved between two periods, worked out in code from findings. Scripts depend on its JSON.
type Change struct {
	Measure string `json:"measure"`
	From    string `json:"from"`
	To      string `json:"to"`
	Total   Part   `json:"total"`
	// Confirmed says that the figure moved the way that the goal said.
	Confirmed bool    `json:"confirmed"`
	Findings  [2]int  `json:"findings"`
	Splits    []Split `json:"splits"`

	direction int
	// unsplit names the groupings whose parts did not add up.
	unsplit []string
}

// Split is a Change by one grouping. Its Parts, the largest movers first, and its Remainder add up to the total.
type Split struct {
	By    string `json:"by"`
	Parts []Part `json:"parts"`
	// Remainder is all that Parts leave: the smaller groups, and Unexplained, which is in no group.
	Remainder   Part    `json:"remainder"`
	Unexplained float64 `json:"unexplained"`
	Findings    [2]int  `json:"findings"`
}

// Part is one figure in both periods.
type Part struct {
	Label      string  `json:"label"`
	Before     float64 `json:"before"`
	After      float64 `json:"after"`
	Difference float64 `json:"difference"`
}

func newPart(label string, before, after float64) Part {
	tidy := func(f float64) float64 { return math.Round(f*1e6) / 1e6 }
	return Part{label, tidy(before), tidy(after), tidy(after - before)}
}

const (
	maxSplits = 2
	maxParts  = 6
	// minCovered is the least share of a total that its parts must hold. Any less, and they measure something else.
	minCovered = 0.9
)

// explainChange confirms the change that a goal asks about, and splits it. It does nothing for any other goal.
func (v *investigation) explainChange(ctx context.Context) error {
	p, ok := readPremise(v.Text, v.Today)
	if !ok || v.stepsLeft() < 2 {
		return nil
	}
	// Each question follows on from another, so that all mean the same by the measure.
	later, err := v.ask(ctx, &Finding{Question: p.question(p.after, "")})
	after, ok := later[0].figure()
	if err != nil || !ok {
		return err
	}
	earlier, err := v.ask(ctx, &Finding{Question: p.question(p.before, ""), after: later[0]})
	before, ok := earlier[0].figure()
	if !ok {
		return err
	}
	change := &Change{
		Measure: p.measure, From: p.before.String(), To: p.after.String(), Total: newPart("Total", before, after),
		Findings: [2]int{earlier[0].Number, later[0].Number}, Splits: []Split{}, direction: p.direction,
	}
	change.Confirmed = change.Total.Difference != 0 && change.Total.Difference*float64(p.direction) >= 0
	v.report.Change = change
	v.noteLengths(p)

	groupings := v.Schema.Groupings(v.Schema.Mentioned(later[0].FinalQuery().SQL))
	for _, by := range groupings[:min(len(groupings), maxSplits)] {
		if err != nil || !change.Confirmed {
			break
		}
		if v.capped = v.stepsLeft() < 2; v.capped {
			break
		}
		var sides []*Finding
		sides, err = v.ask(ctx, &Finding{Question: p.question(p.before, by), after: earlier[0]},
			&Finding{Question: p.question(p.after, by), after: later[0]})
		if split, ok := change.split(by, sides[0], sides[1]); ok {
			change.Splits = append(change.Splits, split)
		} else if err == nil {
			change.unsplit = append(change.unsplit, by)
		}
	}
	return err
}

// noteLengths says where the calendar alone would move a total.
func (v *investigation) noteLengths(p premise) {
	days := func(p period) int { return int(math.Round(p.end().Sub(p.start).Hours() / 24)) }
	switch before, after := days(p.before), days(p.after); {
	case p.after.end().After(v.Today):
		v.Answer.Warn(verify.PartialPeriod,
			p.after.String()+" is not over yet, so it is compared with a longer period.")
	case p.after.months == 1 && before != after:
		v.Answer.Caveats = append(v.Answer.Caveats,
			fmt.Sprintf("%s has %d days, and %s has %d.", p.before, before, p.after, after))
	}
}

// groups reads a result whose last column is its only figure, by the labels in the others.
func (f *Finding) groups() (labels []string, figures map[string]float64, ok bool) {
	final := f.FinalQuery()
	if f.Status != agent.Answered || final == nil || final.Truncated || final.DryRun || final.Empty() {
		return nil, nil, false
	}
	figures = map[string]float64{}
	for _, row := range final.Rows {
		var texts []string
		var numbers []float64
		for _, value := range row {
			if number, isNumber := value.Float(); isNumber {
				numbers = append(numbers, number)
			} else if value.Kind == source.Null {
				texts = append(texts, "(none)")
			} else {
				texts = append(texts, words.Clip(strings.Join(strings.Fields(value.String()), " "), 60))
			}
		}
		label := strings.Join(texts, " ")
		if _, repeated := figures[label]; repeated || len(numbers) != 1 || math.Abs(numbers[0]) > 1<<53 {
			return nil, nil, false
		}
		labels, figures[label] = append(labels, label), numbers[0]
	}
	return labels, figures, true
}

// figure is the finding's result, if that is one number.
func (f *Finding) figure() (float64, bool) {
	labels, figures, ok := f.groups()
	if !ok || len(labels) != 1 {
		return 0, false
	}
	return figures[labels[0]], true
}

// split reports false if the parts are not parts of the total, as the averages of groups are not.
func (c *Change) split(by string, earlier, later *Finding) (Split, bool) {
	labels, before, okBefore := earlier.groups()
	laterLabels, after, okAfter := later.groups()
	var parts []Part
	var sumBefore, sumAfter float64
	for _, label := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(labels, laterLabels)))) {
		parts = append(parts, newPart(label, before[label], after[label]))
		sumBefore, sumAfter = sumBefore+before[label], sumAfter+after[label]
	}
	covers := func(sum, total float64) bool { return sum == total || sum/total >= minCovered && sum/total <= 1.001 }
	if !okBefore || !okAfter || len(parts) < 2 || !covers(sumBefore, c.Total.Before) ||
		!covers(sumAfter, c.Total.After) {
		return Split{}, false
	}
	slices.SortStableFunc(parts, func(a, b Part) int {
		return cmp.Compare(math.Abs(b.Difference), math.Abs(a.Difference))
	})
	split := Split{By: by, Parts: parts[:min(len(parts), maxParts)], Findings: [2]int{earlier.Number, later.Number}}
	rest := c.Total
	for _, part := range split.Parts {
		rest.Before, rest.After = rest.Before-part.Before, rest.After-part.After
	}
	split.Remainder = newPart("Remainder", rest.Before, rest.After)
	split.Unexplained = newPart("", sumAfter-sumBefore, c.Total.Difference).Difference
	return split, true
}
