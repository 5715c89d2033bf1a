package metrics

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/sql/explain"
)

// Meaning says in plain words what a metric is, so that it can follow "is".
func Meaning(m *definitions.Measure) string {
	if m.Computed != nil {
		return strings.NewReplacer("{", "", "}", "", "/", "÷", "*", "×").Replace(m.Formula)
	}
	text := Phrase(m.Total) + " in " + words.Plain(m.From.Name)
	if m.Only != nil {
		text += " where " + Phrase(m.Only)
	}
	if m.OverTime != "" {
		text += ", on each period’s " + m.OverTime + " " + words.Plain(m.Dated.Column.Name)
	} else if m.Dated.Table != nil {
		text += ", dated by " + words.Quoted(words.Plain(m.Dated.Column.Name))
	}
	return text
}

// Phrase words an expression of a definition.
func Phrase(f *definitions.Fragment) string { return explain.Phrase(f.Tree, f.Expr) }

func (c *compiler) explain() {
	say := func(sentence string) { c.Explanation = append(c.Explanation, sentence+".") }
	var scope []string
	var told []*definitions.Measure
	for _, asked := range c.Measures {
		for _, m := range append([]*definitions.Measure{asked}, asked.Bases()...) {
			if !slices.Contains(told, m) {
				told = append(told, m)
				say("By your definition, " + m.Name + " is " + Meaning(m))
			}
		}
	}
	if !c.within.isOpen() {
		c.Days = c.within.String()
		say("Covers the days " + c.Days)
		scope = append(scope, c.Days)
	}
	if zone := c.defined.Calendar.Zone; slices.ContainsFunc(c.scans, func(s *scan) bool {
		return s.dated != nil && s.dated.isShifted()
	}) {
		say("Days begin at midnight in " + zone.String())
	}
	if len(c.Request.Filters) > 0 {
		var tests []string
		for _, f := range slices.Concat(c.rowFilters, c.metricFilters) {
			tests = append(tests, f.String())
		}
		say("Takes only those where " + words.List(tests, "and"))
		scope = append(scope, "where "+words.List(tests, "and"))
	}
	c.Scope = strings.Join(scope, ", ")
	if len(c.Request.By) > 0 {
		var groups []string
		for _, name := range c.Request.By {
			groups = append(groups, words.Plain(name))
		}
		say("Gives a figure for each " + words.List(groups, "and"))
	}
	if c.back != nil && c.covered.isClosed() {
		say("Compares with the days " + c.before().String())
	}
	if c.Request.Limit > 0 {
		say("Keeps only the first " + words.Number(c.Request.Limit))
	}
}

var operatorWords = map[string]string{
	"=": "is", "<>": "is not", "<": "is below", "<=": "is at most", ">": "is above", ">=": "is at least",
}

func (f filter) String() string {
	var values []string
	for _, item := range f.values {
		value, _ := unquoted(item)
		values = append(values, value)
	}
	subject, _, _ := strings.Cut(f.subject, " via ")
	return words.Plain(subject[strings.LastIndex(subject, ".")+1:]) + " " + operatorWords[f.operator] + " " +
		words.List(values, "or")
}
