package planner

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/calendar"
	"sqlqueryagent/backend/internal/base/words"
)

// claim is a model's statement that the goal asks why a figure changed. Every field is in the model's
// own words, and before may be empty. Code never makes a claim out of the goal itself.
type claim struct{ measure, after, direction, before string }

// premise is a claim whose periods are dates.
type premise struct {
	measure string
	// direction is -1 for a fall, 1 for a rise and 0 for any change.
	direction     int
	before, after period
}

// directions holds the three words that a model is offered, and others that small models write instead.
var directions = map[string]int{
	"fell": -1, "fall": -1, "dropped": -1, "drop": -1, "declined": -1, "decreased": -1, "down": -1,
	"rose": 1, "rise": 1, "grew": 1, "increased": 1, "up": 1,
	"changed": 0, "change": 0,
}

// resolve turns the claim's periods into dates. A month or quarter with no year is the latest one in the
// data's span. The error is worded for the model, and reveals nothing of the data.
func (c claim) resolve(by calendar.Calendar, today time.Time, data span) (premise, error) {
	p := premise{measure: strings.Join(strings.Fields(c.measure), " ")}
	if len(words.Tokens(p.measure)) == 0 {
		return p, errors.New("measure must name the figure, such as total revenue")
	}
	var ok bool
	if p.direction, ok = directions[words.Fold(c.direction)]; !ok {
		return p, errors.New("direction must be fell, rose or changed")
	}
	if p.after, ok = parsePeriod(by, c.after, today, data.latest(today)); !ok {
		return p, errors.New("after must be a period such as " + periodForms)
	}
	if p.before = p.after.previous(); strings.TrimSpace(c.before) == "" {
		return p, nil
	}
	if p.before, ok = parsePeriod(by, c.before, today, p.after.start.AddDate(0, 0, -1)); !ok {
		return p, errors.New("before must be left out, or be a period such as " + periodForms)
	}
	if p.before.end.After(p.after.start) {
		return p, errors.New("the period in before must end before the period in after begins")
	}
	// The margin lets February be compared with March, but not a month with a quarter.
	if a, b := p.before.days(), p.after.days(); 4*max(a, b) > 5*min(a, b) {
		return p, errors.New("before and after must be about equally long")
	}
	return p, nil
}

// question asks for the measure in a period, for each of a grouping unless that is empty.
func (p premise) question(in period) string {
	measure := "the " + strings.TrimPrefix(strings.TrimPrefix(p.measure, "the "), "The ")
	return fmt.Sprintf("What was %s in %s?", measure, in)
}

// changeHeader matches the line in which a model without tools makes its claim, with any list mark or
// emphasis around it.
var changeHeader = regexp.MustCompile(`(?i)^[\s\d.)*_#>•` + "`" + `-]*change[\s*_]*[:：](.*)$`)

// claimIn reads the first line of the form "CHANGE: measure | period | direction | earlier period". The
// last two fields may be missing, and the direction may stand anywhere after the measure.
func claimIn(lines []string) (claim, bool) {
	for _, line := range lines {
		header := changeHeader.FindStringSubmatch(line)
		if header == nil {
			continue
		}
		var fields []string
		for field := range strings.SplitSeq(header[1], "|") {
			if field = strings.Trim(field, " \t\r*_`\"“”<>.?"); field != "" {
				fields = append(fields, field)
			}
		}
		if len(fields) < 2 {
			continue
		}
		c, periods := claim{measure: fields[0], direction: "changed"}, fields[1:]
		if at := slices.IndexFunc(periods, isDirection); at >= 0 {
			c.direction = periods[at]
			periods = slices.Delete(periods, at, at+1)
		} else if len(periods) > 1 && !isPeriod(periods[1]) {
			// This is a direction in unknown words. Without it, the report still says which way the figure moved.
			periods = slices.Delete(periods, 1, 2)
		}
		periods = append(periods, "", "")
		c.after, c.before = periods[0], periods[1]
		return c, true
	}
	return claim{}, false
}

func isDirection(text string) bool {
	_, known := directions[words.Fold(text)]
	return known
}

func isPeriod(text string) bool {
	_, ok := parsePeriod(calendar.Default, text, time.Time{}, time.Time{})
	return ok
}
