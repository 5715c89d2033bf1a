package planner

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// premise is what a goal such as "why did revenue fall in March?" takes for granted.
type premise struct {
	measure string
	// direction is -1 for a fall, 1 for a rise and 0 for any change.
	direction     int
	before, after period
}

// period is a run of whole months.
type period struct {
	start  time.Time
	months int
}

const (
	falls = `fall|fell|fallen|drop|dropped|decline|declined|decrease|decreased|dip|dipped|shrink|shrank|go down|went down|down|lower|low`
	rises = `rise|rose|risen|grow|grew|grown|increase|increased|jump|jumped|spike|spiked|go up|went up|up|higher|high`
)

var (
	whyChanged = regexp.MustCompile(`(?i)^(?:explain )?why (?:(?:did|has|have|was|were|is|are) )?(?:our |the |my )?(.+?) (?:so )?(?:(` + falls + `)|(` + rises + `)|changed?)` +
		`(?: so much| sharply)? (?:(?:from|between) (.+?) (?:to|and) (.+?)|(?:in |during )?(.+?)(?:,? (?:compared (?:with|to)|versus|vs\.?|than in|than|from) (.+?))?)[?.! ]*$`)
	namesOperation = regexp.MustCompile(`(?i)^(?:total|number|average|count|sum|share) `)
	relativePeriod = regexp.MustCompile(`^(this|last) (month|quarter|year)$`)
	namedPeriod    = regexp.MustCompile(`^(?:q([1-4])|([a-z]{3,9}))?,? ?(?:of )?(\d{4})?$`)
)

// readPremise understands English, and periods that are a month, a quarter or a year.
func readPremise(goal string, today time.Time) (p premise, ok bool) {
	parts := whyChanged.FindStringSubmatch(strings.Join(strings.Fields(goal), " "))
	if parts == nil {
		return p, false
	}
	p.measure = parts[1]
	if parts[2] != "" {
		p.direction = -1
	} else if parts[3] != "" {
		p.direction = 1
	}
	if p.after, ok = readPeriod(parts[5]+parts[6], today, today); !ok {
		return p, false
	}
	p.before = period{p.after.start.AddDate(0, -p.after.months, 0), p.after.months}
	if named := parts[4] + parts[7]; named != "" {
		p.before, ok = readPeriod(named, today, p.after.start.AddDate(0, 0, -1))
	}
	return p, ok && p.before.months == p.after.months && p.before.start.Before(p.after.start)
}

// readPeriod takes a month or quarter with no year for the last one that had begun by latest.
func readPeriod(text string, today, latest time.Time) (period, bool) {
	text = strings.ToLower(text)
	first := func(year, month int) time.Time {
		return time.Date(year, time.Month(month), 1, 0, 0, 0, 0, today.Location())
	}
	if parts := relativePeriod.FindStringSubmatch(text); parts != nil {
		months := map[string]int{"month": 1, "quarter": 3, "year": 12}[parts[2]]
		month := (int(today.Month())-1)/months*months + 1
		if parts[1] == "last" {
			month -= months
		}
		return period{first(today.Year(), month), months}, true
	}
	parts := namedPeriod.FindStringSubmatch(text)
	if parts == nil {
		return period{}, false
	}
	month, months := 1, 12
	if quarter, err := strconv.Atoi(parts[1]); err == nil {
		month, months = 3*quarter-2, 3
	} else if parts[2] != "" {
		for months = 1; !strings.HasPrefix(strings.ToLower(time.Month(month).String()), parts[2]); month++ {
			if month == 12 {
				return period{}, false
			}
		}
	}
	year, err := strconv.Atoi(parts[3])
	if err != nil {
		if year = latest.Year(); first(year, month).After(latest) {
			year--
		}
	}
	return period{first(year, month), months}, err == nil || months < 12
}

func (p period) end() time.Time { return p.start.AddDate(0, p.months, 0) }

func (p period) String() string {
	switch p.months {
	case 1:
		return p.start.Format("January 2006")
	case 3:
		return fmt.Sprintf("%s to %s", p.start.Month(), p.end().AddDate(0, -1, 0).Format("January 2006"))
	}
	return p.start.Format("2006")
}

// question asks for the measure in a period, for each of a grouping unless that is empty.
func (p premise) question(in period, grouping string) string {
	measure := "the total " + p.measure
	if namesOperation.MatchString(p.measure) {
		measure = "the " + p.measure
	}
	if grouping != "" {
		measure += " for each " + grouping
	}
	return fmt.Sprintf("What was %s in %s?", measure, in)
}
