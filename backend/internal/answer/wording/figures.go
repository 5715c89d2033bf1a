// Package wording checks the numbers in the text of an answer. Trace finds each number and says where it came from:
// a cell of the result, arithmetic on cells, the question, or nowhere that can be verified.
package wording

import (
	"math"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// Source says where a number came from.
type Source string

// The sources of a number.
const (
	FromCell Source = "cell"
	// FromArithmetic is for arithmetic on cells, or a count of rows.
	FromArithmetic Source = "arithmetic"
	// FromQuestion is for a number from the question, the query's filters, the date, or what the user was told before.
	FromQuestion Source = "question"
	Unverified   Source = "unverified"
)

// Figure is one number in a text. Scripts depend on its JSON.
type Figure struct {
	Text   string `json:"text"`
	Source Source `json:"source"`
	// Cells holds the cells that the number comes from, if they are in the first table.
	Cells []Cell `json:"cells"`
	// Table is the index of the table that the number comes from, if there is one.
	Table int `json:"-"`
}

// Cell is a place in a table, counted from zero.
type Cell struct {
	Row    int `json:"row"`
	Column int `json:"column"`
}

// Table is a query's result.
type Table struct {
	Columns []string
	Rows    [][]source.Value
	// Partial says that there are more rows. Total counts them all, or is zero if that is not known.
	Partial bool
	Total   int
	// Tree is the parsed query, or nil.
	Tree *sqltree.Tree
}

// Evidence is all that a text may draw on.
type Evidence struct {
	Tables   []Table
	Question string
	// Given holds other texts whose numbers may be repeated.
	Given []string
	// Statistics holds numbers that code has worked out from the tables.
	Statistics []float64
	Today      time.Time
}

// Trace finds the numbers in a text, and the source of each.
func Trace(text string, evidence Evidence) []Figure {
	var traced []Figure
	given := evidence.givenTexts()
	for _, n := range scan(text) {
		figure := Figure{Text: n.text, Source: Unverified, Cells: []Cell{}}
		find := func(source Source, in func(Table) ([]Cell, bool)) {
			for i, table := range evidence.Tables {
				if figure.Source != Unverified {
					return
				}
				if cells, found := in(table); found {
					if figure.Source, figure.Table = source, i; i == 0 {
						figure.Cells = append(figure.Cells, cells...)
					}
				}
			}
		}
		find(FromCell, func(t Table) ([]Cell, bool) { return t.holding(n, text[:n.start]) })
		if figure.Source == Unverified && slices.ContainsFunc(evidence.Statistics, n.rounds) {
			figure.Source = FromArithmetic
		}
		if figure.Source == Unverified && slices.ContainsFunc(given, n.isRepeatedFrom) {
			figure.Source = FromQuestion
		}
		find(FromArithmetic, func(t Table) ([]Cell, bool) { return t.deriving(n) })
		if figure.Source != Unverified || !n.spelled || n.counted != "" {
			traced = append(traced, figure)
		}
	}
	return traced
}

// Untraced lists, once each, the numbers that nothing vouches for.
func Untraced(traced []Figure) (texts []string) {
	for _, figure := range traced {
		if figure.Source == Unverified && !slices.Contains(texts, figure.Text) {
			texts = append(texts, figure.Text)
		}
	}
	return texts
}

func (e Evidence) givenTexts() []string {
	texts := append([]string{e.Question}, e.Given...)
	for _, table := range e.Tables {
		texts = append(texts, table.Columns...)
		if table.Tree == nil {
			continue
		}
		for _, s := range table.Tree.Selects {
			for _, condition := range append(s.Conditions(), s.Having) {
				for part := range condition.All() {
					if part.IsLiteral() {
						texts = append(texts, part.Text)
					}
				}
			}
		}
	}
	return append(texts, e.Today.Format("2006"), e.Today.AddDate(-1, 0, 0).Format("2006"))
}

// holding finds a cell that holds the number. If several do, it takes the one
// whose row was named last in the text before the number.
func (t Table) holding(n number, before string) ([]Cell, bool) {
	best, bestRank := Cell{}, math.MinInt
	before = words.Fold(before)
	for row, values := range t.Rows {
		for column, value := range values {
			rank := 0
			switch f, isNumber := value.Float(); {
			case value.Kind == source.Integer && n.isLong() && value.Text != n.digits:
				continue
			case isNumber && n.is(f):
				rank = 2
			case isNumber && n.rounds(f):
				rank = 1
			case value.Kind != source.Text || !n.isIn(value.Text):
				continue
			}
			if rank += 3 * lastNamed(values, before); rank > bestRank {
				best, bestRank = Cell{row, column}, rank
			}
		}
	}
	return []Cell{best}, bestRank > math.MinInt
}

// lastNamed returns the offset in folded at which the last mention of any of a row's texts ends, or zero.
func lastNamed(row []source.Value, folded string) (end int) {
	for _, value := range row {
		if value.Kind != source.Text {
			continue
		}
		if name := words.Fold(value.Text); name != "" && strings.Contains(folded, name) {
			end = max(end, strings.LastIndex(folded, name)+len(name))
		}
	}
	return end
}
