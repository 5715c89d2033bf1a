// Package change works out why a figure moved between two periods, and why two totals differ. It calls no model. The
// parts that it gives always add up to the difference.
package change

import (
	"fmt"
	"math"

	"sqlqueryagent/backend/internal/base/words"
)

// Change is the way from one figure to another. It is stored, and scripts depend on its JSON.
type Change struct {
	Measure string `json:"measure"`
	// From and To name the two figures, as by their periods.
	From  string `json:"from"`
	To    string `json:"to"`
	Total Part   `json:"total"`
	// Splits are ways to take the difference apart, the most telling first.
	Splits []Split `json:"splits"`
	// Fraction says that 1 stands for 100%.
	Fraction bool   `json:"fraction"`
	Summary  string `json:"summary"`
	// Remarks say what was assumed, and what was not tried.
	Remarks []string `json:"remarks"`
}

// Split is a difference in parts, which add up to it together with the Remainder.
type Split struct {
	By    string `json:"by"`
	Parts []Part `json:"parts"`
	// Remainder holds the smaller groups.
	Remainder Part `json:"remainder"`
}

// Part is one step of the way. Before and After are a group's own figures, and are zero for a part that is no group.
type Part struct {
	Label      string  `json:"label"`
	Before     float64 `json:"before"`
	After      float64 `json:"after"`
	Difference float64 `json:"difference"`
}

// NewPart is a figure before and after, without the noise of floating point.
func NewPart(label string, before, after float64) Part {
	return Part{label, tidy(before), tidy(after), tidy(after - before)}
}

func tidy(f float64) float64 { return math.Round(f*1e6)/1e6 + 0 }

// Signed writes a difference with its sign.
func Signed(difference float64) string {
	switch {
	case difference < 0:
		return "−" + words.Amount(-difference)
	case difference > 0:
		return "+" + words.Amount(difference)
	}
	return "0"
}

func (c *Change) amount(f float64) string {
	if c.Fraction {
		return fmt.Sprintf("%.1f%%", 100*f)
	}
	return words.Amount(f)
}

func (c *Change) difference(f float64) string {
	if c.Fraction {
		return Signed(math.Round(1000*f)/10) + " points"
	}
	return Signed(f)
}

// summary says how a figure moved between two periods, and where most of that lies.
func (c *Change) summary() string {
	total, moved := c.Total, "rose"
	if total.Difference == 0 {
		return fmt.Sprintf("%s was %s in both %s and %s.", c.Measure, c.amount(total.After), c.From, c.To)
	} else if total.Difference < 0 {
		moved = "fell"
	}
	text := fmt.Sprintf("%s %s from %s (%s) to %s (%s), a change of %s", c.Measure, moved, c.amount(total.Before),
		c.From, c.amount(total.After), c.To, c.difference(total.Difference))
	if total.Before > 0 && !c.Fraction {
		text += fmt.Sprintf(" or %.1f%%", 100*math.Abs(total.Difference)/total.Before)
	}
	if len(c.Splits) == 0 {
		return text + "."
	}
	var largest Part
	for _, part := range c.Splits[0].Parts {
		if part.Difference*total.Difference > largest.Difference*total.Difference {
			largest = part
		}
	}
	if largest.Label == "" {
		return text + "."
	}
	return fmt.Sprintf("%s. By %s, the largest part is %s, with %s.", text, c.Splits[0].By, largest.Label,
		c.difference(largest.Difference))
}
