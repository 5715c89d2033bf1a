package schema

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/dates"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

// Notes says what the tables hold that their declarations do not show, within a budget of tokens. Notes on dates that
// are stored in an unusual form come first, and then those on views and files. If brief is set, it gives only these.
func (s Schema) Notes(tables []*source.Table, budget int, brief bool) string {
	var text strings.Builder
	say := func(subject, said string) {
		line := fmt.Sprintf("-- %s: %s\n", subject, said)
		if cost := words.ModelTokens(line); said != "" && cost <= budget {
			text.WriteString(line)
			budget -= cost
		}
	}
	ofTables := func(note func(*source.Table) string) {
		for _, table := range tables {
			say(s.Dialect.QuoteTable(table), note(table))
		}
	}
	ofColumns := func(note func(source.Field) string) {
		for _, table := range tables {
			for _, field := range table.Fields() {
				say(s.Qualified(table.Name, field.Column.Name), note(field))
			}
		}
	}
	ofColumns(s.storageNote)
	if brief {
		// A small model reads slowly, and a database may have many long views.
		budget = min(budget, briefBudget)
	}
	if ofTables(s.originNote); !brief {
		ofTables(s.sizeNote)
		ofColumns(s.contentNote)
	}
	return text.String()
}

const briefBudget = 120

func (s Schema) storageNote(field source.Field) string {
	column := s.Profile.Column(field)
	if column.Dates.Kind == "" || column.Dates.Kind == dates.ISO {
		return ""
	}
	note := fmt.Sprintf("dates as %s, such as %s", column.Dates, literal(column.Dates.Example))
	if day := column.Dates.DateSQL(s.Dialect, s.Dialect.QuoteName(field.Column.Name)); day != "" {
		note += "; the date is " + day
	}
	return note
}

func (s Schema) contentNote(field source.Field) string {
	var facts []string
	column := s.Profile.Column(field)
	switch {
	case s.Keys.IsIdentifier(field) && (column.Numeric || !column.IsCategory()):
	case column.Dates.Kind == dates.ISO:
		facts = append(facts,
			fmt.Sprintf("like %s, from %s to %s", literal(column.Dates.Example), column.Min, column.Max))
	case column.AsText:
		facts = append(facts, fmt.Sprintf("numbers as text (use CAST), %s to %s", column.Min, column.Max))
	case column.Min != "":
		facts = append(facts, column.Min+" to "+column.Max)
	case column.IsCategory() && !column.Unique:
		facts = append(facts, literals(column.Values))
	case len(column.Values) > 0:
		facts = append(facts, "such as "+literals(column.Values[:min(len(column.Values), 2)]))
	}
	if column.NullShare > 0 {
		facts = append(facts, fmt.Sprintf("%.0f%% NULL", max(100*column.NullShare, 1)))
	}
	return strings.Join(facts, "; ")
}

func literal(value string) string { return sqltoken.Quote(strings.Join(strings.Fields(value), " ")) }

func literals(values []string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = literal(value)
	}
	return strings.Join(quoted, ", ")
}

const maxNamedValues = 8

// ValueNotes says in which columns the values that a question names are stored, and gives at most places columns
// for each. If the question mentions a flag column, such as one that holds 'Y' or 'N', without naming either
// value, it lists both.
func (s Schema) ValueNotes(reading *Reading, places int) string {
	var notes []string
	var told []source.Field
	for _, value := range reading.Values[:min(len(reading.Values), maxNamedValues)] {
		var spellings []string
		for _, place := range value.Places[:min(len(value.Places), places)] {
			spellings = append(spellings, s.Qualified(place.Table.Name, place.Column.Name)+" = "+place.Literal())
			told = append(told, place.Field)
		}
		notes = append(notes, words.List(spellings, "or"))
	}
	for _, table := range reading.Tables[:min(len(reading.Tables), 2)] {
		for _, field := range table.Fields() {
			column := s.Profile.Column(field)
			isFlag := column.IsCategory() && !column.Unique && !column.Numeric && column.Distinct == 2 &&
				len(column.Values[0]) == 1
			if isFlag && reading.Touches(field) && !slices.Contains(told, field) {
				either := strings.Replace(literals(column.Values), ",", " or", 1)
				notes = append(notes, s.Qualified(table.Name, field.Column.Name)+" is "+either)
			}
		}
	}
	if len(notes) == 0 {
		return ""
	}
	return "\n(Stored as: " + strings.Join(notes, "; ") + ")"
}

// Contents says in a sentence what the database is about.
func (s Schema) Contents() string {
	const most = 8
	var names []string
	tables := s.Readable()
	slices.SortStableFunc(tables, func(a, b *source.Table) int { return len(b.Columns) - len(a.Columns) })
	for _, table := range tables[:min(len(tables), most)] {
		names = append(names, things(table))
	}
	if len(tables) > most {
		names = append(names, words.Count(len(tables)-most, "more table"))
	}
	return "This database holds " + words.List(names, "and") + "."
}
