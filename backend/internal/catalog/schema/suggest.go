package schema

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

var amountWords = []string{"price", "amount", "salary", "cost", "score", "rating", "total", "revenue", "balance"}

// placeWords name groupings that are often empty, or too many to chart.
var placeWords = []string{"region", "state", "city"}

var groupingWords = []string{"status", "category", "country", "region", "type", "genre", "department", "state", "city"}

const (
	leastSuggestions = 4
	mostSuggestions  = 6
)

// Main lists the tables, or the views if there are no tables. The widest and most linked come first, because
// they are what the database is most about.
func (s Schema) Main() []*source.Table {
	tables := slices.DeleteFunc(s.Readable(), func(table *source.Table) bool { return table.View })
	if len(tables) == 0 {
		tables = s.Readable()
	}
	weight := map[string]int{}
	for _, table := range tables {
		weight[table.Name] += len(table.Columns) + 5*len(table.ForeignKeys)
		// A table that is mostly keys only links other tables, so its keys earn it nothing.
		if len(table.Columns) <= 2*len(table.ForeignKeys)+1 {
			weight[table.Name] -= 5 * len(table.ForeignKeys)
		}
		for _, key := range table.ForeignKeys {
			weight[key.Table] += 2
		}
	}
	slices.SortStableFunc(tables, func(a, b *source.Table) int { return weight[b.Name] - weight[a.Name] })
	return tables
}

// Suggest returns four to six first questions that, going by the names of tables and columns, the data can answer.
func (s Schema) Suggest() []string {
	tables := s.Main()
	if len(tables) == 0 {
		return nil
	}
	questions := []string{fmt.Sprintf("How many %s are there?", things(tables[0]))}
	asked := map[*source.Table]int{}
	// suggest adds one question about a column that fits, from the table that has been asked about least.
	// It passes fits the last word of the column's name.
	suggest := func(format string, fits func(last string, field source.Field) bool) {
		for _, table := range slices.SortedStableFunc(slices.Values(tables), func(a, b *source.Table) int {
			return asked[a] - asked[b]
		}) {
			for _, field := range table.Fields() {
				parts := words.Split(field.Column.Name)
				question := fmt.Sprintf(format, things(table), words.Plain(field.Column.Name))
				if len(parts) > 0 && fits(parts[len(parts)-1], field) && !slices.Contains(questions, question) {
					asked[table]++
					questions = append(questions, question)
					return
				}
			}
		}
	}
	isAmount := func(last string, _ source.Field) bool { return slices.Contains(amountWords, last) }
	isGrouping := func(last string, _ source.Field) bool {
		return slices.Contains(groupingWords, last) && !slices.Contains(placeWords, last)
	}
	suggest("How many %s are there for each year of %s?", func(last string, field source.Field) bool {
		isDate := last == "date" || strings.Contains(strings.ToLower(field.Column.Type), "date")
		parts := words.Split(field.Column.Name)
		return isDate && !slices.Contains(parts, "birth") && !slices.Contains(parts, "hire")
	})
	suggest("How many %s are there for each %s?", isGrouping)
	suggest("Which 5 %s have the highest %s?", func(last string, field source.Field) bool {
		return isAmount(last, field) && slices.ContainsFunc(field.Table.Columns, func(column source.Column) bool {
			return slices.Contains(words.Split(column.Name), "name") ||
				slices.Contains(words.Split(column.Name), "title")
		})
	})
	suggest("What is the average %[2]s of %[1]s?", isAmount)
	suggest("How many %s are there for each %s?", isGrouping)
	for _, format := range []string{
		"How many different values of %[2]s do %[1]s have?", "What is the most common %[2]s of %[1]s?",
		"How many %s have no %s?",
	} {
		if len(questions) < leastSuggestions {
			suggest(format, func(_ string, field source.Field) bool {
				return !field.Column.PrimaryKey || len(field.Table.Columns) == 1
			})
		}
	}
	return questions[:min(len(questions), mostSuggestions)]
}

func thing(table *source.Table) string { return words.Singular(words.Plain(table.Name)) }

func things(table *source.Table) string { return words.Plural(words.Plain(table.Name)) }
