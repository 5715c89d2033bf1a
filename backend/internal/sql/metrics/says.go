package metrics

import (
	"fmt"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/dates"
	"sqlqueryagent/backend/internal/catalog/definitions"
)

// Line is one definition in plain words.
type Line struct {
	// Path leads to its key, as in a Change.
	Path []string `json:"path"`
	Text string   `json:"text"`
	// Broken says why it cannot be used, or is empty.
	Broken string `json:"broken"`
}

// Says words a part of the definitions, a sentence for each.
func Says(defined *definitions.Bound, part definitions.File) []string {
	says := []string{}
	for _, line := range Lines(defined, part) {
		says = append(says, line.Text)
	}
	return says
}

// Lines words a part of the definitions, as they stand in the whole.
func Lines(defined *definitions.Bound, part definitions.File) []Line {
	lines := []Line{}
	add := func(text string, path ...string) {
		lines = append(lines, Line{path, words.Capitalize(text) + ".", defined.BrokenAt(path...)})
	}
	for _, metric := range part.Metrics {
		text := metric.Name
		if m, err := defined.Measure(metric.Name); err == nil && m.Err == nil {
			text += " is " + Meaning(m)
		}
		add(text, "metrics", metric.Name)
	}
	for _, set := range part.Tables {
		if things := words.Plural(words.Plain(set.Name)); set.Always != "" {
			rule := set.Always
			if table, err := defined.Table(set.Name); err == nil && defined.Filter(table) != nil {
				rule = Phrase(defined.Filter(table))
			}
			add(things+" count only where "+rule, "tables", set.Name, "always")
		}
		for _, column := range set.Columns {
			add(fmt.Sprintf("in %s of %s, %s", words.Quoted(words.Plain(column.Name)), words.Plain(set.Name),
				strings.Join(columnFacts(column), "; ")), "tables", set.Name, "columns", column.Name)
		}
	}
	for _, join := range part.Joins {
		add("each "+strings.NewReplacer("->", "refers to one", "→", "refers to one").Replace(join), "joins", join)
	}
	if month := part.Calendar.YearStarts; month != 0 {
		add("the year starts in "+time.Month(month).String(), "calendar", "year_starts")
	}
	if day := part.Calendar.WeekStarts; day != "" {
		add("the week starts on "+words.Capitalize(day), "calendar", "week_starts")
	}
	if zone := part.Calendar.TimeZone; zone != "" {
		add("days begin at midnight in "+zone, "calendar", "time_zone")
	}
	return lines
}

func columnFacts(column definitions.Column) (facts []string) {
	if column.Scale != 0 {
		facts = append(facts, strings.TrimSpace(fmt.Sprintf("a stored 1 means %v %s", column.Scale, column.Unit)))
	} else if column.Unit != "" {
		facts = append(facts, "the unit is "+column.Unit)
	}
	if column.IsInUTC() {
		facts = append(facts, "times are in UTC")
	} else if column.StoredAs != "" {
		facts = append(facts, "dates are stored as "+column.Form(dates.Form{}).String())
	}
	for _, same := range column.Same {
		var others []string
		for _, other := range same.Others {
			others = append(others, words.Quoted(other))
		}
		facts = append(facts, words.Quoted(same.Value)+" is also written "+words.List(others, "or"))
	}
	for _, label := range column.Labels {
		facts = append(facts, label.Code+" means "+words.Quoted(label.Text))
	}
	return facts
}
