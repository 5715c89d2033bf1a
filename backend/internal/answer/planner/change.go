package planner

import (
	"cmp"
	"math"
	"slices"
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
	// remarks are sentences on how the periods were chosen, and on any split that is not there.
	remarks []string
}

// Split is a Change by one grouping. Its Parts, the largest movers first, and its Remainder add up to the total.
type Split struct {
	By    string `json:"by"`
	Parts []Part `json:"parts"`
	// Remainder is what Parts leave of the total: the smaller groups, plus Unexplained, which is in no group.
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
	maxParts = 6
	// minCovered is the least share of a total that its parts must hold. Any less, and they measure something else.
	minCovered = 0.9
)

func (c *Change) remark(sentence string) { c.remarks = append(c.remarks, sentence) }

// split shares the change out between the groups of two findings. It reports false if their figures do
// not add up to the totals.
func (c *Change) split(by string, earlier, later *Finding) (Split, bool) {
	labels, before, _ := earlier.groups()
	laterLabels, after, _ := later.groups()
	var parts []Part
	var sumBefore, sumAfter float64
	for _, label := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(labels, laterLabels)))) {
		parts = append(parts, newPart(label, before[label], after[label]))
		sumBefore, sumAfter = sumBefore+before[label], sumAfter+after[label]
	}
	covers := func(sum, total float64) bool { return sum == total || sum/total >= minCovered && sum/total <= 1.001 }
	if !covers(sumBefore, c.Total.Before) || !covers(sumAfter, c.Total.After) {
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
