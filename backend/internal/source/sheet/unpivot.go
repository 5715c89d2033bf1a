package sheet

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source/sheet/cell"
)

var (
	numberedPeriod = regexp.MustCompile(
		`(?i)^(?:(?:FY ?)?(?:19|20)\d\d(?:[-/ ](?:0\d|1[0-2]|[QH][1-4]))?|[QH][1-4](?:[-/ ](?:19|20)?\d\d)?)$`)
	namedMonth = regexp.MustCompile(`^(\pL+)\.?(?:[-/' ]+(\d\d))?$`)
)

// periodIn returns the period that a heading names, as an ISO month or day if it can. It is empty for any other
// heading.
func periodIn(heading string) string {
	if d, ok := cell.ParseDate(heading); ok {
		// Where either could come first, the heading is taken for the first of a month.
		day := d.DayFirst
		if day == 0 || d.MonthFirst%100 == 1 {
			day = d.MonthFirst
		}
		return cell.ISO(day)
	}
	parts := namedMonth.FindStringSubmatch(heading)
	switch isMonth := parts != nil && cell.Month(parts[1]) > 0; {
	case isMonth && parts[2] != "":
		year, _ := strconv.Atoi(parts[2])
		return fmt.Sprintf("%d-%02d", 2000+year-100*one(2000+year > cell.LatestShortYear()), cell.Month(parts[1]))
	case isMonth, numberedPeriod.MatchString(heading):
		return heading
	}
	return ""
}

// unpivot finds the columns of figures that are named as periods and, if that is wanted, turns them into rows.
func (t *Table) unpivot(isWanted bool, taken map[string]bool) {
	isFigure := func(c Column) bool { return c.Type == "INTEGER" || c.Type == "REAL" }
	var periods, others []Column
	sum := 0.0
	for _, column := range t.Columns {
		period := periodIn(column.Key)
		switch {
		case period == "" || !isFigure(column) && t.Evidence[column.from].filled() > 0:
			others = append(others, column)
		case isFigure(column):
			column.Name, sum = period, sum+t.Evidence[column.from].Sum
			periods = append(periods, column)
		}
	}
	if t.CanUnpivot = len(periods) > 1; !t.CanUnpivot || !isWanted {
		return
	}
	if !slices.ContainsFunc(periods, func(c Column) bool {
		return len(c.Name) != len("2006-01-02") || !strings.HasSuffix(c.Name, "-01")
	}) {
		for i := range periods {
			periods[i].Name = periods[i].Name[:len("2006-01")]
		}
	}
	t.Columns, t.periods = nil, periods
	for _, column := range others {
		switch {
		case !isFigure(column):
		case isLabel(column.Key, totalWords) || math.Abs(t.Evidence[column.from].Sum-sum) <= 1e-6*math.Abs(sum):
			t.Notes = append(t.Notes, "The column "+words.Quoted(column.Name)+" is left out, since it holds a total.")
			continue
		default:
			column.Comment = strings.TrimPrefix(column.Comment+"; repeated for each period, so it must not be added up",
				"; ")
		}
		t.Columns = append(t.Columns, column)
	}
	value := Column{Name: Unique("value", taken), Type: "REAL", Aside: true, partOf: -1, Comment: periods[0].Comment}
	t.Columns = append(t.Columns, Column{Name: Unique("period", taken), Type: "TEXT", Aside: true, partOf: -1}, value)
}
