package change

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/explain"
	"sqlqueryagent/backend/internal/sql/lineage"
	"sqlqueryagent/backend/internal/sql/period"
	"sqlqueryagent/backend/internal/sql/query"
)

// Given is a figure that an answer gave.
type Given struct {
	Figure
	Question string
	// IncludesAll says that the standing filters were set aside for it.
	IncludesAll bool
}

// Bridge leads from one answer's figure to another's, by changing one thing at a time: the data since, the standing
// filters, the conditions on each column, and what is worked out.
func Bridge(ctx context.Context, runner *query.Runner, first, second Given) (*Change, error) {
	a, err := first.Total(ctx, runner)
	if err != nil {
		return nil, refusal(err)
	}
	b, err := second.Total(ctx, runner)
	if err != nil {
		return nil, refusal(err)
	}
	from, _ := first.Row[first.Column].Float()
	to, _ := second.Row[second.Column].Float()
	w := &walk{ctx: ctx, total: a, conditions: a.conditions(), value: from}
	const since = "Changes in the data since the %s answer"
	if w.step(fmt.Sprintf(since, "first")); len(w.parts) > 0 && a.gives(w.value, from) {
		w.parts[0].Label = "Rounding"
	}
	if first.IncludesAll != second.IncludesAll {
		w.total.source = b.source
		w.step("Rows that your rules leave out")
	}
	w.changeConditions(b)
	if rest := tidy(to - w.value); rest != 0 && b.gives(w.value, to) {
		w.parts = append(w.parts, Part{Label: "Rounding", Difference: rest})
	} else if rest != 0 {
		w.parts = append(w.parts, Part{Label: fmt.Sprintf(since, "second"), Difference: rest})
	}
	if w.err != nil {
		return nil, refusal(w.err)
	}
	c := &Change{
		Measure: second.name(), From: words.Clip(first.Question, 80), To: words.Clip(second.Question, 80),
		Total: NewPart("Total", from, to), Fraction: a.known.IsFraction() && b.known.IsFraction(), Remarks: []string{},
	}
	c.Splits = []Split{c.split("step", w.parts, len(w.parts))}
	var steps []string
	for _, part := range c.Splits[0].Parts {
		steps = append(steps, fmt.Sprintf("%s (%s)", strings.ToLower(part.Label[:1])+part.Label[1:],
			c.difference(part.Difference)))
	}
	c.Summary = fmt.Sprintf("The earlier figure is %s and the later one %s. The difference of %s comes from %s.",
		c.amount(from), c.amount(to), c.difference(c.Total.Difference), words.List(steps, "and"))
	if len(steps) == 0 {
		c.Summary = fmt.Sprintf("Both figures are %s.", c.amount(to))
	} else if len(steps) > 1 {
		c.Remarks = append(c.Remarks, "Each step is measured after those before it.")
	}
	return c, nil
}

// Total finds the rows behind the figure.
func (g Given) Total(ctx context.Context, runner *query.Runner) (Total, error) {
	own, defined := *runner, *runner.Definitions
	own.Definitions, defined.IncludesAll = &defined, g.IncludesAll
	if g.Request != nil {
		if request, _, _, ok := g.Request.Of(own.Defined(), g.Columns, g.Row, g.Column); ok {
			return metricTotal(ctx, &own, request, g.Asked)
		}
	}
	return totalIn(ctx, &own, g.SQL, g.Row, g.Column)
}

// walk is a total on its way to becoming another. After a failure it takes no more steps.
type walk struct {
	ctx        context.Context
	total      Total
	conditions []lineage.Condition
	value      float64
	parts      []Part
	err        error
}

// step works the total out as it is now, and records how far that has moved it.
func (w *walk) step(label string) {
	if w.err != nil {
		return
	}
	before := w.value
	if w.value, _, w.err = w.total.valueWhere(w.ctx, w.conditions); tidy(w.value-before) != 0 {
		w.parts = append(w.parts, Part{Label: label, Difference: tidy(w.value - before)})
	}
}

// topic is the conditions that a total has on the same columns.
type topic struct {
	columns, phrase string
	conditions      []lineage.Condition
}

// topics leaves out the conditions that only join tables.
func (t Total) topics() (topics []topic) {
	for _, condition := range t.cell.Filters {
		if !slices.Contains(t.cell.Select.Filters(), condition.Expr) {
			continue
		}
		var columns string
		for _, field := range period.FieldsOf(condition.Expr) {
			columns += field.Table.Name + "." + field.Column.Name + " "
		}
		at := slices.IndexFunc(topics, func(other topic) bool { return other.columns == columns })
		if at < 0 {
			at, topics = len(topics), append(topics, topic{columns: columns})
		}
		phrase := strings.TrimPrefix(topics[at].phrase+" and "+explain.Phrase(t.cell.Tree, condition.Expr), " and ")
		topics[at] = topic{columns, phrase, append(topics[at].conditions, condition)}
	}
	return topics
}

// rewritten gives another total's conditions in the names that this one has for its columns. It reports false if it
// lacks one of them.
func (t Total) rewritten(other Total, conditions []lineage.Condition) (own []lineage.Condition, ok bool) {
	columns := columnsOf(t.cell.Select, t.cell.Tree.Dialect.QuoteName)
	for _, condition := range conditions {
		var edits []sqltree.Edit
		for _, column := range condition.Expr.Columns() {
			field, _ := column.Origin()
			at := slices.IndexFunc(columns, func(mine reached) bool { return mine.Field == field })
			if at < 0 || condition.Expr.Has(func(e *sqltree.Expr) bool { return e.Query != nil }) {
				return nil, false
			}
			edits = append(edits, sqltree.Edit{Span: column.Span, Text: columns[at].sql})
		}
		own = append(own, lineage.Condition{SQL: "(" + other.cell.Tree.Text(condition.Expr.Span, edits...) + ")"})
	}
	return own, true
}

func without(conditions, others []lineage.Condition) []lineage.Condition {
	return slices.DeleteFunc(slices.Clone(conditions), func(c lineage.Condition) bool {
		return slices.Contains(others, c)
	})
}

// changeConditions drops or swaps the conditions that the goal lacks, takes the goal's measure and tables, and then
// adds the goal's other conditions.
func (w *walk) changeConditions(goal Total) {
	start, toAdd := w.total, goal.topics()
	for _, mine := range start.topics() {
		w.conditions = without(w.conditions, mine.conditions)
		label := "No longer keeping only rows where " + mine.phrase
		if at := slices.IndexFunc(toAdd, func(other topic) bool { return other.columns == mine.columns }); at >= 0 {
			if swapped, ok := start.rewritten(goal, toAdd[at].conditions); ok {
				label = "Taking rows where " + toAdd[at].phrase + ", in place of " + mine.phrase
				w.conditions, toAdd = append(w.conditions, swapped...), slices.Delete(toAdd, at, at+1)
			}
		}
		w.step(label)
	}
	w.total, w.conditions = goal, goal.conditions()
	for _, other := range toAdd {
		w.conditions = without(w.conditions, other.conditions)
	}
	label := "Reading the rows in another way"
	if mine, other := start.measure(), goal.measure(); mine != other {
		label = "Working out " + other + ", in place of " + mine
	} else if mine, other := start.tables(), goal.tables(); mine != other {
		label = "Reading " + other + ", in place of " + mine
	}
	w.step(label)
	for _, other := range toAdd {
		w.conditions = append(w.conditions, other.conditions...)
		w.step("Keeping only rows where " + other.phrase)
	}
}

func (t Total) measure() string {
	var phrases []string
	for _, aggregate := range t.cell.Aggregates() {
		phrases = append(phrases, explain.Phrase(t.cell.Tree, aggregate))
	}
	return words.List(phrases, "and")
}

func (t Total) tables() string {
	var names []string
	for _, r := range t.cell.Select.From {
		names = append(names, r.Name)
	}
	return words.List(names, "joined to")
}
