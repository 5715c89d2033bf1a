package schema

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/words"
)

var groupingWords = []string{"status", "category", "country", "region", "type", "genre", "department", "state", "city"}

// Suggest returns up to four first questions that the names of tables and columns promise an answer to.
func (s Schema) Suggest() []string {
	tables := slices.DeleteFunc(s.Readable(), func(table *source.Table) bool { return table.View })
	if len(tables) == 0 {
		return nil
	}
	// The widest tables are the ones that a database is about.
	slices.SortStableFunc(tables, func(a, b *source.Table) int { return len(b.Columns) - len(a.Columns) })

	var questions []string
	asked := map[*source.Table]bool{}
	suggest := func(format string, fits func(last string, column source.Column) bool) {
		for _, table := range tables {
			for _, column := range table.Columns {
				if parts := words.Split(column.Name); !asked[table] && len(parts) > 0 && fits(parts[len(parts)-1], column) {
					asked[table] = true
					questions = append(questions, fmt.Sprintf(format, things(table), words.Plain(column.Name)))
					return
				}
			}
		}
	}
	suggest("What is the average %[2]s of %[1]s?", func(last string, _ source.Column) bool {
		return slices.Contains([]string{"price", "amount", "salary", "cost", "score", "rating"}, last)
	})
	suggest("How many %s are there for each %s?", func(last string, _ source.Column) bool {
		return slices.Contains(groupingWords, last)
	})
	suggest("How many %s are there for each year of %s?", func(last string, column source.Column) bool {
		isDate := last == "date" || strings.Contains(strings.ToLower(column.Type), "date")
		return isDate && !strings.Contains(strings.ToLower(column.Name), "birth")
	})
	questions = append(questions, fmt.Sprintf("How many %s are there?", things(tables[0])))
	slices.Reverse(questions)
	return questions
}

func things(table *source.Table) string { return words.Plural(words.Plain(table.Name)) }

const maxGroups = 50

// Groupings names, the most telling first, the categories by which a total over these tables can be split without counting a row twice.
func (s Schema) Groupings(tables []*source.Table) (names []string) {
	tables = slices.Clone(tables)
	for _, table := range tables {
		for _, link := range s.Keys.Links(table) {
			if parent := link.Parent[0].Table; !slices.Contains(tables, parent) {
				tables = append(tables, parent)
			}
		}
	}
	var others []string
	for _, table := range tables {
		for _, field := range table.Fields() {
			column, parts := s.Profile.Column(field), words.Split(field.Column.Name)
			isCategory := column.Distinct > 1 && column.Distinct <= maxGroups && !column.Unique && !column.Numeric && column.Dates.Kind == ""
			if !isCategory || column.NullShare > 0.2 || s.Keys.IsIdentifier(field) || len(parts) == 0 {
				continue
			}
			name := words.Plain(field.Column.Name)
			if len(parts) == 1 {
				name = thing(table) + " " + name
			}
			last := parts[len(parts)-1]
			switch {
			case slices.ContainsFunc(names, func(taken string) bool { return strings.HasSuffix(taken, last) }):
			case slices.Contains(groupingWords, last) && last != "city":
				names = append(names, name)
			default:
				others = append(others, name)
			}
		}
	}
	return append(names, others...)
}
