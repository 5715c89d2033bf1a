package planner

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/sql/change"
)

// String tells the change, with the findings that it rests on.
func (c *Change) String() string {
	paragraphs := []string{c.headline()}
	for _, split := range c.Splits {
		paragraphs = append(paragraphs, split.String())
	}
	paragraphs = append(paragraphs, c.remarks...)
	if len(c.Splits) > 0 {
		paragraphs = append(paragraphs, "This shows where the change lies. Any cause beyond that is a guess.")
	}
	return strings.Join(paragraphs, "\n\n")
}

// headline says how the figure moved, and between which periods.
func (c *Change) headline() string {
	total, moved := c.Total, "rose"
	if total.Difference < 0 {
		moved = "fell"
	}
	by := words.Amount(math.Abs(total.Difference))
	if total.Before > 0 {
		by += fmt.Sprintf(" (%.1f%%)", 100*math.Abs(total.Difference)/total.Before)
	}
	sides := fmt.Sprintf("%s in %s [%d] to %s in %s [%d].", words.Amount(total.Before), c.From, c.Findings[0],
		words.Amount(total.After), c.To, c.Findings[1])
	subject := words.Capitalize(c.Measure)
	switch {
	case total.Difference == 0:
		return fmt.Sprintf("%s did not change: it went from %s", subject, sides)
	case !c.Confirmed:
		return fmt.Sprintf("%s did not %s. It %s by %s, from %s", subject,
			map[int]string{-1: "fall", 1: "rise"}[c.direction], moved, by, sides)
	}
	return fmt.Sprintf("%s %s by %s, from %s", subject, moved, by, sides)
}

func (s Split) String() string {
	var parts []string
	for _, part := range s.Parts {
		parts = append(parts, part.Label+" "+change.Signed(part.Difference))
	}
	text := fmt.Sprintf("By %s: %s [%d, %d].", s.By, words.List(parts, "and"), s.Findings[0], s.Findings[1])
	if s.Remainder.Difference != 0 {
		text += " The remainder is " + change.Signed(s.Remainder.Difference) + "."
	}
	return text
}

// numbers lists the differences and shares that a report may quote. A nil Change has none.
func (c *Change) numbers() (numbers []float64) {
	if c == nil {
		return nil
	}
	parts := []change.Part{c.Total}
	for _, split := range c.Splits {
		parts = slices.Concat(parts, split.Parts, []change.Part{split.Remainder})
	}
	for _, part := range parts {
		numbers = append(numbers, movement(part.Before, part.After)...)
		numbers = append(numbers, part.Before, part.After, math.Abs(part.Difference))
		if c.Total.Difference != 0 {
			numbers = append(numbers, 100*math.Abs(part.Difference/c.Total.Difference))
		}
	}
	return numbers
}

// periods names the two periods, whose dates a report may repeat. A nil Change has none.
func (c *Change) periods() []string {
	if c == nil {
		return nil
	}
	return []string{c.From, c.To}
}

// movement is the size of a change, also in per cent.
func movement(before, after float64) []float64 {
	if before == 0 {
		return []float64{math.Abs(after)}
	}
	return []float64{math.Abs(after - before), 100 * math.Abs((after-before)/before)}
}
