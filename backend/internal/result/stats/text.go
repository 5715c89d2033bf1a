package stats

import (
	"fmt"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

const maxValueLength = 40

// String describes the column on one line.
func (c Column) String() string {
	facts := []string{
		fmt.Sprintf("%s, %s missing, %s distinct", words.Count(c.Count, "value"), words.Number(c.Missing),
			words.Number(c.Distinct)),
	}
	switch {
	case c.Mean.Kind != source.Null:
		facts = append(facts,
			fmt.Sprintf("min %s, quartiles %s / %s / %s, max %s, mean %s", c.Min, c.Q1, c.Median, c.Q3, c.Max, c.Mean))
	case c.Min.Kind != source.Null:
		facts = append(facts, fmt.Sprintf("from %s to %s", brief(c.Min), brief(c.Max)))
	}
	var commonest []string
	for _, frequency := range c.Commonest {
		commonest = append(commonest,
			fmt.Sprintf("%s (%s)", brief(frequency.Value), words.Count(frequency.Count, "time")))
	}
	if len(commonest) > 0 {
		facts = append(facts, "commonest "+strings.Join(commonest, ", "))
	}
	return c.Name + ": " + strings.Join(facts, "; ")
}

func brief(value source.Value) string {
	return strings.Join(strings.Fields(words.Clip(value.String(), maxValueLength)), " ")
}

// Numbers lists each number that String gives.
func (c Column) Numbers() []float64 {
	numbers := []float64{float64(c.Count), float64(c.Missing), float64(c.Distinct)}
	for _, value := range []source.Value{c.Min, c.Q1, c.Median, c.Mean, c.Q3, c.Max} {
		if f, isNumber := value.Float(); isNumber {
			numbers = append(numbers, f)
		}
	}
	for _, frequency := range c.Commonest {
		numbers = append(numbers, float64(frequency.Count))
	}
	return numbers
}
