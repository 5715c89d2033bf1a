package calendar

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Period is a run of whole days, from Start up to but not including End.
type Period struct {
	Start, End time.Time
	// Moves is the step by which the period moves with today. It is empty for fixed dates.
	Moves Grain
	// ToDate marks a period that is asked for only up to today. End is still that of the whole period.
	ToDate bool
	// Yearless marks a month or a quarter that was named without its year.
	Yearless bool
}

// Last is the period's last day.
func (p Period) Last() time.Time { return p.End.AddDate(0, 0, -1) }

// Days counts the period's days.
func (p Period) Days() int { return DaysBetween(p.Start, p.End) }

// Months counts the period's months. It is 0 unless the period is made of whole months.
func (p Period) Months() int {
	if p.Start.Day() != 1 || p.End.Day() != 1 {
		return 0
	}
	return 12*(p.End.Year()-p.Start.Year()) + int(p.End.Month()-p.Start.Month())
}

// Step is the period's length, in months if it is made of whole ones, and otherwise in days.
func (p Period) Step() (Grain, int) {
	if months := p.Months(); months > 0 {
		return Month, months
	}
	return Day, p.Days()
}

// Moved returns the period some steps later, or earlier. An end that is open stays so.
func (p Period) Moved(step Grain, count int) (moved Period) {
	if !p.Start.IsZero() {
		moved.Start = step.Add(p.Start, count)
	}
	if !p.End.IsZero() {
		moved.End = step.Add(p.Last(), count).AddDate(0, 0, 1)
	}
	return moved
}

// Forms gives examples of what Parse reads.
const Forms = "last month, this year, year to date, last 30 days, 2026, 2026-03, 2026-Q1, or 2026-03-02 to 2026-03-08"

// Pattern is a regular expression for the usual ones of those forms, to which a model's reply can be held.
const Pattern = `today|yesterday|(this|last|next) ([0-9]{1,3} )?(day|week|month|quarter|year)s?|` +
	`(week|month|quarter|year) to date|[0-9]{4}(-[0-9]{2}(-[0-9]{2})?)?( to [0-9-]{4,10})?|` +
	`(Q[1-4]|January|February|March|April|May|June|July|August|September|October|November|December)( [0-9]{4})?`

var (
	besideToday = regexp.MustCompile(
		`^(this|current|last|past|previous|next) (?:(\d{1,4}) )?(day|week|month|quarter|year)s?$`)
	toDate     = regexp.MustCompile(`^(?:this )?(week|month|quarter|year) (?:to date|so far)$`)
	fiscalYear = regexp.MustCompile(`^(?:(\d{4})/\d\d|fy ?(\d{4}))(?:[- ]q([1-4]))?$`)
	partOfYear = regexp.MustCompile(`^(?:(\d{4})(?:[- ]|$))?(?:q([1-4])|-*(\d\d?)|([a-z]{3,9}))?(?:,? (\d{4}))?$`)
	twoDays    = regexp.MustCompile(`^(\d{4}-\d\d-\d\d) ?(?:/|\.\.|–|-|to) ?(\d{4}-\d\d-\d\d)$`)
	shortNames = map[string]string{
		"today": "this day", "yesterday": "last day", "ytd": "year to date", "qtd": "quarter to date",
		"mtd": "month to date",
	}
)

// Parse reads a period. "Last 3 months" are the three whole months before this one. A month or a quarter with no
// year is the last one that had begun by latest.
func (c Calendar) Parse(text string, today, latest time.Time) (Period, bool) {
	text = strings.TrimPrefix(strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(text, "_", " ")), " ")),
		"the ")
	text = strings.NewReplacer("fiscal ", "", "financial ", "").Replace(cmp.Or(shortNames[text], text))
	if parts := toDate.FindStringSubmatch(text); parts != nil {
		p := c.beside(today, Grain(parts[1]), 0, 1)
		p.ToDate = true
		return p, true
	}
	if parts := besideToday.FindStringSubmatch(text); parts != nil {
		n, _ := strconv.Atoi(cmp.Or(parts[2], "1"))
		offset := map[string]int{"last": -n, "past": -n, "previous": -n, "next": 1}[parts[1]]
		return c.beside(today, Grain(parts[3]), offset, n), n > 0
	}
	if parts := twoDays.FindStringSubmatch(text); parts != nil {
		text = parts[1] + " to " + parts[2]
	}
	from, to, isRange := strings.Cut(text, " to ")
	p, ok := c.named(from, latest)
	if isRange {
		last, known := c.named(to, latest)
		p.End, ok = last.End, ok && known && p.Start.Before(last.End)
	}
	return p, ok
}

func (c Calendar) beside(today time.Time, g Grain, offset, length int) Period {
	start := g.Add(c.Start(g, today), offset)
	return Period{Start: start, End: g.Add(start, length), Moves: g}
}

func (c Calendar) named(text string, latest time.Time) (Period, bool) {
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return Period{Start: day, End: day.AddDate(0, 0, 1)}, true
	}
	if parts := fiscalYear.FindStringSubmatch(text); parts != nil {
		year, _ := strconv.Atoi(parts[1] + parts[2])
		if parts[2] != "" && c.IsFiscal() {
			// FY2026 is the year that ends in 2026.
			year--
		}
		first, months := c.quarter(parts[3])
		return wholeMonths(year, first, months), true
	}
	parts := partOfYear.FindStringSubmatch(text)
	if parts == nil || text == "" {
		return Period{}, false
	}
	year, first, months := parts[1]+parts[5], 1, 12
	if month := parts[3] + parts[4]; month != "" {
		first, months = int(MonthNamed(month)), 1
	} else if parts[2] != "" {
		first, months = c.quarter(parts[2])
	}
	if first == 0 || len(year) > 4 {
		return Period{}, false
	}
	if number, err := strconv.Atoi(year); err == nil {
		return wholeMonths(number, first, months), true
	}
	p := wholeMonths(latest.Year(), first, months)
	for back := 1; p.Start.After(latest); back++ {
		p = wholeMonths(latest.Year()-back, first, months)
	}
	p.Yearless = true
	return p, true
}

// quarter returns the first month and the length of a numbered quarter, or of the whole year if there is no number.
func (c Calendar) quarter(number string) (first, months int) {
	if n, err := strconv.Atoi(number); err == nil {
		return int(max(c.YearStarts, 1)) + 3*(n-1), 3
	}
	return int(max(c.YearStarts, 1)), 12
}

// MonthNamed reads a month's number, or at least three letters of its English name. It returns 0 for anything else.
func MonthNamed(text string) time.Month {
	number, _ := strconv.Atoi(text)
	for month := time.January; month <= time.December; month++ {
		if number == int(month) || len(text) >= 3 && strings.HasPrefix(strings.ToLower(month.String()),
			strings.ToLower(text)) {
			return month
		}
	}
	return 0
}

func wholeMonths(year, first, months int) Period {
	start := time.Date(year, time.Month(first), 1, 0, 0, 0, 0, time.UTC)
	return Period{Start: start, End: start.AddDate(0, months, 0)}
}
