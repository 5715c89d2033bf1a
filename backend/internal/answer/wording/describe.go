package wording

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/explain"
	"sqlqueryagent/backend/internal/sql/lineage"
)

const (
	maxNamedRows    = 3
	maxListedRows   = 5
	maxNamedColumns = 4
	maxScopeLength  = 120
)

// Describe words a result that has rows, in English: what was measured, of which rows, and which of them lead.
func Describe(ctx context.Context, table Table) Checked {
	d := describer{newSheet(table, 0), formatFor(language.English)}
	text := d.describe()
	scope := table.Scope
	if filters := explain.Scope(table.Tree); scope == "" && filters != "" {
		scope = "where " + filters
	}
	if scope != "" && len(scope) <= maxScopeLength {
		text = scope + ", " + text
	}
	described := Checked{Text: words.Capitalize(text) + ".", Figures: []Figure{}}
	// The text is checked only to find each figure's cells. It is true as it was made, and may hold a cell's braces.
	c := newChecker(Evidence{Tables: []Table{table}})
	c.Text = described.Text
	for _, s := range c.sentences(nil) {
		if c.sentence(ctx, s) != nil {
			break
		}
	}
	described.Figures = slices.DeleteFunc(c.Figures, func(figure Figure) bool { return figure.Source == Unverified })
	return described
}

type describer struct {
	*sheet
	format
}

func (d describer) describe() string {
	measure := d.mainMeasure()
	switch {
	case len(d.Rows) == 1 && !d.Partial:
		return d.oneRow()
	case measure < 0 || len(d.labels) == 0 || d.known[measure].Role != lineage.Measure && !d.isRanking(measure):
		return d.listing()
	case d.hasPeriods() && len(d.labels) == 1 && !d.Partial && !d.isRanking(measure) &&
		len(d.ranked(measure)) == len(d.Rows):
		return d.trend(measure)
	case d.Partial && !d.isRanking(measure):
		return fmt.Sprintf("%s given for %s, beginning with %s", d.subjectIs(measure), d.size("row"),
			d.withFigures(d.allRows()[:min(len(d.Rows), maxNamedRows)], measure, false))
	}
	rows, end := d.ranked(measure), "highest"
	if d.isSortedBy(measure, false) {
		slices.Reverse(rows)
		end = "lowest"
	}
	if len(rows) > maxListedRows {
		rows = rows[:maxNamedRows]
	}
	return fmt.Sprintf("%s, %s first: %s", d.subject(measure), end, d.withFigures(rows, measure, true))
}

// mainMeasure is the column that the query sorts by or else its last figure, or -1 if it has none.
func (d describer) mainMeasure() int {
	measures := slices.DeleteFunc(slices.Clone(d.measures), func(column int) bool { return len(d.ranked(column)) == 0 })
	for _, test := range []func(int) bool{d.isRanking, func(c int) bool { return d.known[c].Role == lineage.Measure }} {
		if at := slices.IndexFunc(measures, test); at >= 0 {
			return measures[at]
		}
	}
	return append(measures, -1)[0]
}

func (d describer) isRanking(column int) bool {
	return d.isSortedBy(column, true) || d.isSortedBy(column, false)
}

// isSortedBy reports whether the query sorts first by a column, in the given direction.
func (sh *sheet) isSortedBy(column int, descending bool) bool {
	if sh.Tree == nil || len(sh.Tree.Root.OrderBy) == 0 || sh.Tree.Root.OrderBy[0].Descending != descending ||
		sh.Tree.Root.Offset != nil {
		return false
	}
	first, items := sh.Tree.Root.OrderBy[0].Expr, sh.Tree.Root.Selects[0].Items
	if len(items) == len(sh.Columns) && sqltree.Same(first, items[column].Expr) {
		return true
	}
	return first.Kind == sqltree.Column && strings.EqualFold(first.Text, sh.Columns[column]) ||
		first.Kind == sqltree.Number && first.Text == fmt.Sprint(column+1)
}

func (d describer) oneRow() string {
	var parts []string
	columns, lead := slices.Concat(d.labels, d.measures), ""
	slices.Sort(columns)
	if len(d.labels) > 0 && len(d.labels) <= 2 && len(d.measures) > 0 {
		columns, lead = d.measures, "for "+d.label(0)+", "
	}
	for _, column := range columns[:min(len(columns), maxNamedColumns)] {
		parts = append(parts, d.subjectIs(column)+" "+d.value(0, column))
	}
	text := lead + words.List(parts, "and")
	if more := len(columns) - len(parts); more > 0 {
		text += ". The table has " + words.Count(more, "more column")
	}
	return text
}

func (d describer) trend(measure int) string {
	rows, ranked := d.inTime(d.allRows()), d.ranked(measure)
	first, last, peak := rows[0], rows[len(rows)-1], ranked[0]
	in := func(row int) string { return d.value(row, measure) + " in " + d.label(row) }
	text := fmt.Sprintf("%s went from %s to %s", d.subject(measure), in(first), in(last))
	if values := d.values[measure]; values[peak] > max(values[first], values[last]) {
		text += ", and peaked at " + in(peak)
	}
	return text
}

func (d describer) listing() string {
	noun, shown := "row", d.allRows()
	if len(shown) > maxListedRows {
		shown = shown[:maxNamedRows]
	}
	var names []string
	for _, row := range shown {
		switch name := d.label(row); {
		case name == "":
			names = append(names, d.value(row, 0))
		case len(d.measures) == 1:
			names = append(names, name+" ("+d.value(row, d.measures[0])+")")
		default:
			names = append(names, name)
		}
	}
	if thing := d.thing(); thing != "" {
		noun = thing
	}
	if len(shown) < len(d.Rows) || d.Partial {
		return "the result lists " + d.size(noun) + ", beginning with " + words.List(names, "and")
	}
	return "the result lists " + d.size(noun) + ": " + words.List(names, "and")
}

// thing says what each row is, if the query shows that: a row of one table, or a different value of one column.
func (d describer) thing() string {
	if d.Tree == nil || len(d.Tree.Root.Selects) > 1 {
		return ""
	}
	s := d.Tree.Root.Selects[0]
	if (s.Distinct || len(s.GroupBy) == 1) && len(d.Columns) == 1 {
		return d.name(0)
	}
	if sources := d.known[0].Sources; len(sources) > 0 && !s.Folds() &&
		(schema.IsLabel(sources[0]) || sources[0].IsKey()) {
		for _, r := range s.From {
			if r.Table == sources[0].Table && s.Pins(r) {
				return words.Singular(words.Plain(r.Table.Name))
			}
		}
	}
	return ""
}

func (d describer) size(noun string) string {
	if d.Total == 0 {
		return "more than " + words.Count(len(d.Rows), noun)
	}
	return words.Count(d.Total, noun)
}

func (d describer) withFigures(rows []int, measure int, countsRest bool) string {
	var parts []string
	for _, row := range rows {
		parts = append(parts, d.label(row)+" ("+d.value(row, measure)+")")
	}
	switch {
	case countsRest && d.Total > len(rows):
		parts = append(parts, words.Number(d.Total-len(rows))+" more")
	case countsRest && d.Partial:
		parts = append(parts, "more")
	}
	return words.List(parts, "and")
}

func (d describer) value(row, column int) string {
	const longest = 80
	switch cell := d.Rows[row][column]; {
	case cell.Kind == source.Null:
		return "empty"
	case slices.Contains(d.measures, column) && !math.IsNaN(d.values[column][row]):
		return strings.TrimSpace(d.cellOf(d.sheet, Cell{row, column}).String() + " " + d.Units[column])
	default:
		return words.Clip(strings.Join(strings.Fields(cell.String()), " "), longest)
	}
}

func (d describer) subject(column int) string {
	name := d.name(column)
	if unit := d.known[column].Hundredths(); unit != "" {
		// The figure is written in whole units.
		name = strings.TrimSuffix(strings.TrimSuffix(name, " "+unit), " in")
	}
	return "the " + name
}

func (d describer) subjectIs(column int) string {
	subject := d.subject(column)
	if head, _, _ := strings.Cut(subject, " of "); words.Singular(head) != head {
		return subject + " are"
	}
	return subject + " is"
}

var aggregateNames = map[string]string{
	"SUM": "total", "AVG": "average", "MIN": "lowest", "MAX": "highest", "MEDIAN": "median",
}

// name says what a column holds: by its own name if that is made of words, and otherwise by its lineage.
func (sh *sheet) name(column int) string {
	const cryptic = 3
	name, known := sh.Columns[column], sh.known[column]
	isCount := known.Unit == lineage.Count && known.Role == lineage.Measure
	if plain := words.Plain(name); !strings.ContainsAny(name, "()*/+'") && !isNumeral(name) &&
		(len(name) > cryptic && name != "count" ||
			known.Role != lineage.Measure) {
		if last := plain[strings.LastIndex(plain, " ")+1:]; isCount && plain == last && words.Singular(last) != last {
			return "number of " + plain
		}
		return plain
	}
	switch {
	case len(known.Conditions) > 0 && isCount:
		return "count"
	case isCount && known.Distinct && len(known.Sources) == 1:
		return "number of different " + words.Plural(words.Plain(known.Sources[0].Column.Name))
	case isCount && len(sh.Tree.Selects) == 1 && len(sh.Tree.Selects[0].Tables()) == 1 &&
		len(sh.Tree.Selects[0].From) == 1:
		return "number of " + words.Plural(words.Plain(sh.Tree.Selects[0].Tables()[0].Name))
	case isCount:
		return "count"
	case known.Unit == lineage.Fraction:
		return "percentage"
	case known.Unit == lineage.Days:
		return strings.TrimSpace(aggregateNames[known.Aggregate] + " number of days")
	case aggregateNames[known.Aggregate] != "" && len(known.Sources) == 1 && len(known.Conditions) == 0:
		stored := words.Plain(known.Sources[0].Column.Name)
		return strings.Replace(aggregateNames[known.Aggregate]+" "+stored, "total total", "total", 1)
	case known.Role == lineage.Period:
		return "period"
	case known.Aggregate == "SUM":
		return "total"
	}
	return "result"
}
