// Package board keeps a saved query in step with the calendar, and says which dates it covers.
package board

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/source/sqltoken"
)

var (
	calendarWords = regexp.MustCompile(`(?i)\b(?:(?:this|last|past|previous|current|next)\s+(?:[\w-]+\s+)?(day|week|month|quarter|year)s?|(month|quarter|year)[ -]to[ -]date|(today|yesterday)|(ytd))\b`)
	fixedWords    = regexp.MustCompile(`(?i)\b(?:(?:19|20)\d\d|january|february|march|april|may|june|july|august|september|october|november|december)\b`)
	dated         = regexp.MustCompile(`^((?:19|20)\d\d)(?:-(\d\d)(?:-(\d\d))?)?($|-?%$|[ T].*)`)
	monthAlone    = regexp.MustCompile(`^(?:0[1-9]|1[0-2])$`)
	// numberedPart finds a month or quarter that is taken as a number, which cannot be told from other numbers.
	numberedPart = regexp.MustCompile(`(?i)\b(?:month|quarter)\s*(?:\(|from\b)[^()]*\)\s*(?:=|in\b|between\b)`)
	monthsIn     = map[string]int{"month": 1, "quarter": 3, "year": 12}
)

// units lists the periods that an English question names by their distance from today.
func units(question string) (found []string) {
	for _, match := range calendarWords.FindAllStringSubmatch(strings.ToLower(question), -1) {
		unit := match[1] + match[2]
		if match[3] != "" {
			unit = "day"
		} else if match[4] != "" {
			unit = "year"
		}
		if !slices.Contains(found, unit) {
			found = append(found, unit)
		}
	}
	return found
}

// Move gives the query for a question such as "sales last month", which was written on one day, as it
// would be written on another. If its dates should move and cannot safely, it is left alone, and stuck is true.
func Move(sql, question string, written, today time.Time) (moved string, stuck bool) {
	named, literals := units(question), dateLiterals(sql)
	written, today = midnight(written), midnight(today)
	if len(named) == 0 || len(literals) == 0 || written.Equal(today) {
		return sql, false
	}
	if len(named) > 1 || fixedWords.MatchString(question) || named[0] != "year" && numberedPart.MatchString(sql) {
		return sql, true
	}
	texts, ok := shift{named[0], written, today}.all(literals)
	if !ok {
		return sql, true
	}
	for i, token := range slices.Backward(literals) {
		sql = sql[:token.Offset] + strings.Replace(token.Text, token.Unquoted(), texts[i], 1) +
			sql[token.Offset+len(token.Text):]
	}
	return sql, false
}

func midnight(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
}

// dateLiterals takes a bare number for a year, and two digits for a month, only in a query that works such parts out.
func dateLiterals(sql string) (found []sqltoken.Token) {
	hasYear, hasMonth := strings.Contains(sql, "'%Y'") ||
		strings.Contains(strings.ToLower(sql), "year"), strings.Contains(sql, "'%m'")
	for token := range sqltoken.All(sql) {
		text, quoted := token.Unquoted(), strings.HasPrefix(token.Text, "'")
		isDate := dated.MatchString(text) && (quoted && len(text) > 4 || hasYear)
		if token.Kind == sqltoken.Literal && (isDate || quoted && hasMonth && monthAlone.MatchString(text)) {
			found = append(found, token)
		}
	}
	return found
}

type shift struct {
	unit           string
	written, today time.Time
}

func monthIndex(t time.Time) int { return t.Year()*12 + int(t.Month()) - 1 }

func firstOf(index int) time.Time {
	return time.Date(index/12, time.Month(index%12+1), 1, 0, 0, 0, 0, time.UTC)
}

// months is how far whole periods have moved.
func (s shift) months() int {
	size := monthsIn[s.unit]
	return (monthIndex(s.today)/size - monthIndex(s.written)/size) * size
}

func (s shift) all(literals []sqltoken.Token) (texts []string, ok bool) {
	for _, token := range literals {
		texts = append(texts, token.Unquoted())
	}
	if month := slices.IndexFunc(texts, monthAlone.MatchString); month >= 0 {
		// A year and a month that are compared apart move as one.
		if s.unit != "month" || len(texts) != 2 || len(texts[1-month]) != 4 {
			return nil, false
		}
		joined, ok := s.one(texts[1-month] + "-" + texts[month])
		texts[1-month], texts[month], _ = strings.Cut(joined, "-")
		return texts, ok
	}
	for i, text := range texts {
		if texts[i], ok = s.one(text); !ok {
			return nil, false
		}
	}
	return texts, true
}

func (s shift) one(text string) (string, bool) {
	parts := dated.FindStringSubmatch(text)
	if parts == nil {
		return "", false
	}
	year, _ := strconv.Atoi(parts[1])
	month, _ := strconv.Atoi(parts[2])
	switch {
	case parts[3] != "":
		day, err := time.Parse(time.DateOnly, text[:len(time.DateOnly)])
		return s.day(day).Format(time.DateOnly) + parts[4], err == nil
	case parts[2] != "" && monthsIn[s.unit] > 0:
		return firstOf(year*12+month-1+s.months()).Format("2006-01") + parts[4], true
	case parts[2] == "" && s.unit == "year":
		return fmt.Sprint(year+s.months()/12, parts[4]), true
	}
	return "", false
}

// day keeps the edge of a period on its edge, and any other day at its distance from today.
func (s shift) day(day time.Time) time.Time {
	days := func(from, to time.Time) int { return int(to.Sub(from).Hours() / 24) }
	monday := func(t time.Time) time.Time { return t.AddDate(0, 0, -(int(t.Weekday())+6)%7) }
	next := day.AddDate(0, 0, 1)
	switch size := monthsIn[s.unit]; {
	case s.unit == "week" && (day.Weekday() == time.Monday || day.Weekday() == time.Sunday):
		return day.AddDate(0, 0, days(monday(s.written), monday(s.today)))
	case size == 0:
	case day.Day() == 1 && monthIndex(day)%size == 0:
		return firstOf(monthIndex(day) + s.months())
	case next.Day() == 1 && monthIndex(next)%size == 0:
		return firstOf(monthIndex(next)+s.months()).AddDate(0, 0, -1)
	case day.Day() == s.written.Day():
		first := firstOf(monthIndex(day) + monthIndex(s.today) - monthIndex(s.written))
		return first.AddDate(0, 0, min(s.today.Day(), first.AddDate(0, 1, -1).Day())-1)
	}
	return day.AddDate(0, 0, days(s.written, s.today))
}
