// Package metrics compiles a request for the user's metrics into SQL. Each metric is added up at its own table's
// grain, through many-to-one joins alone, and only then set beside the others. So no choice of groups can take a row
// twice. Standing filters are not its concern: they are applied to its SQL as to any other.
package metrics

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/calendar"
	"sqlqueryagent/backend/internal/base/problem"
)

// Request asks for some metrics. Stored answers depend on its JSON.
type Request struct {
	Metrics []string `json:"metrics"`
	// By holds table.column for each group, and at most one grain such as month.
	By []string `json:"by,omitempty"`
	// Filters are written as "accounts.country = US", "status in paid, late" or "revenue > 1000".
	Filters []string `json:"filters,omitempty"`
	// Period is one of calendar.Forms. From and To are days, both inclusive, and either may be left out.
	Period string `json:"period,omitempty"`
	From   string `json:"from,omitempty"`
	To     string `json:"to,omitempty"`
	// Compare is "previous" or "year".
	Compare string `json:"compare,omitempty"`
	Share   bool   `json:"share,omitempty"`
	// Order is a metric or a group, and then "asc" or "desc".
	Order string `json:"order,omitempty"`
	Limit int    `json:"limit,omitempty"`
}

// filter is a test of a column or of a metric.
type filter struct {
	subject, operator string
	values            []string
}

var (
	filterForm = regexp.MustCompile(`(?is)^\s*(.+?)\s*(<=|>=|<>|!=|==|=|<|>|\s(?:not in|in|is not|is)\b)\s*(.*?)\s*$`)
	signForm   = regexp.MustCompile(`(?s)^\s*([^<>=!]+?)\s*(<=|>=|<>|!=|==|=|<|>)\s*(.*?)\s*$`)
	listItem   = regexp.MustCompile(`'(?:[^']|'')*'|"[^"]*"|[^,\s][^,]*`)
)

func parseFilter(text string) (filter, error) {
	parts := signForm.FindStringSubmatch(text)
	if parts == nil {
		parts = filterForm.FindStringSubmatch(text)
	}
	if parts == nil || parts[3] == "" {
		return filter{},
			problem.Sentence("The filter “%s” cannot be read. Write it as table.column = value, with one of "+
				"=, !=, <, <=, >, >=, in or not in.", text)
	}
	operator := strings.ToLower(strings.TrimSpace(parts[2]))
	items := []string{parts[3]}
	if strings.HasSuffix(operator, "in") {
		items = listItem.FindAllString(strings.Trim(parts[3], "()[] "), -1)
	}
	f := filter{subject: parts[1], operator: operator}
	if same, found := map[string]string{"==": "=", "is": "=", "in": "=", "!=": "<>", "is not": "<>",
		"not in": "<>"}[operator]; found {
		f.operator = same
	}
	for _, item := range items {
		f.values = append(f.values, strings.TrimSpace(item))
	}
	if len(f.values) == 0 {
		return f, problem.Sentence("The filter “%s” has no value.", text)
	}
	return f, nil
}

// unquoted returns a value without its quotes. A bare null or empty stands for no value.
func unquoted(item string) (text string, isNull bool) {
	if len(item) >= 2 && item[0] == item[len(item)-1] && strings.ContainsAny(item[:1], `'"`) {
		return strings.ReplaceAll(item[1:len(item)-1], "''", "'"), false
	}
	return item, slices.Contains([]string{"null", "empty"}, strings.ToLower(item))
}

// days is a range of days. Either end is zero if it is open.
type days struct{ first, last time.Time }

func (d days) isClosed() bool { return !d.first.IsZero() && !d.last.IsZero() }

func (d days) isOpen() bool { return d == days{} }

func (d days) String() string {
	const layout = "2 January 2006"
	switch {
	case d.first.IsZero():
		return "up to " + d.last.Format(layout)
	case d.last.IsZero():
		return "from " + d.first.Format(layout)
	case d.first.Equal(d.last):
		return "on " + d.first.Format(layout)
	}
	return "from " + d.first.Format(layout) + " to " + d.last.Format(layout)
}

// period reads the request's dates. The Period is zero unless both ends are known.
func (r Request) period(c calendar.Calendar, today time.Time) (within days, whole calendar.Period, err error) {
	read := func(text string) (p calendar.Period) {
		p, ok := c.Parse(text, today, today)
		if !ok && text != "" {
			err = problem.Sentence("The period “%s” cannot be read. Write it like %s.", text, calendar.Forms)
		}
		return p
	}
	if r.Period != "" && r.From+r.To != "" {
		return within, whole, problem.Sentence("Give a period, or a first and a last day, but not both.")
	}
	whole = read(r.Period)
	if r.Period == "" {
		whole = calendar.Period{Start: read(r.From).Start, End: read(r.To).End}
	}
	if within.first = whole.Start; !whole.End.IsZero() {
		within.last = whole.Last()
	}
	if whole.ToDate {
		within.last = today
	}
	if err == nil && within.isClosed() && within.last.Before(within.first) {
		err = problem.Sentence("The last day is before the first. Swap them.")
	}
	return within, whole, err
}
