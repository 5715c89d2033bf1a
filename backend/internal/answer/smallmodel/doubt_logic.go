package smallmodel

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source/sqltree"
)

// exclusions doubts the usual ways of getting "not" wrong.
func (d *doubter) exclusions() {
	excludes := d.combines("EXCEPT") ||
		slices.ContainsFunc(d.parts, func(e *sqltree.Expr) bool { return e.Not && !e.Is("IS") })
	negates := excludes || d.uses("<>", "NOT") || slices.ContainsFunc(d.parts, func(e *sqltree.Expr) bool {
		return e.Is("IS") ||
			e.Is("=") && slices.Contains([]string{"0", "f", "false", "n", "no"}, strings.ToLower(e.Args[1].Text))
	})
	switch asked := d.asks(cueNegating); {
	case asked && !negates && !d.asks(cueComparing):
		d.doubt("it leaves nothing out, though the question does", "Leave out what the question leaves out.")
	case !asked && excludes && d.Known == "":
		d.doubt("it leaves rows out, which you did not ask for", "Do not use NOT or EXCEPT.")
	case asked && d.root.Where.Has(d.excludesOneOfMany):
		d.doubt("it keeps those that have something else too, where the question may mean none at all",
			"Use NOT IN with a subquery that finds those that have it.")
	}
}

// excludesOneOfMany reports whether a test leaves out single rows, though each thing in the result has
// several. "Customers with no red order" written as colour <> 'red' keeps those who have a blue one too.
func (d *doubter) excludesOneOfMany(test *sqltree.Expr) bool {
	if negated := test.Is("<>") || test.Is("IN", "LIKE") && test.Not; !negated || test.Args[0].Relation == nil {
		return false
	}
	return slices.ContainsFunc(d.root.Items[0].Expr.Columns(), func(shown *sqltree.Expr) bool {
		field, _ := shown.Origin()
		if _, refers := d.Schema.Keys.Parent(field); refers {
			return !sqltree.Same(shown, test.Args[0]) && !d.asks(cueOtherThan)
		}
		return shown.Relation != nil && shown.Relation != test.Args[0].Relation && !d.root.Pins(shown.Relation)
	})
}

// conjunctions doubts "both" taken as "either", or as one row that has two values at once.
func (d *doubter) conjunctions() {
	const intersect = "Write one SELECT for each value, and put INTERSECT between them."
	if d.asks(cueEither) && d.combines("INTERSECT") {
		d.doubt("it takes those with both, where the question asks for either", "Use OR, not INTERSECT.")
	}
	both := d.asks(cueBoth) && !d.asks(cueEither)
	for _, s := range d.tree.Selects {
		switch either, atOnce := twoValues(s); {
		case s.Having != nil:
		case atOnce && d.asks(cueEither):
			d.doubt("it looks for rows with two values at once", "Use OR between the two values.")
			return
		case atOnce, either && both:
			d.doubt("it does not pick those that have both", intersect)
			return
		}
	}
	unites := d.root.Where.Has(func(e *sqltree.Expr) bool { return e.Is("OR") }) || d.combines("UNION")
	switch conditions := d.root.Where.Conjuncts(); {
	case both && d.root.Having == nil && unites:
		d.doubt("it takes those with either, where the question asks for both", intersect)
	case d.asks(cueEither) && !d.asks(cueAnd, cueOrMore) && len(conditions) > 1 && !unites && !d.uses("IN"):
		d.doubt("it asks for every condition, where the question asks for either", "Use OR, not AND.")
	}
}

// twoValues reports whether a select tests one column against two values, and how: for either of
// them, with IN or OR, or for both at once, with AND.
func twoValues(s *sqltree.Select) (either, atOnce bool) {
	isTest := func(e *sqltree.Expr) bool {
		return e.Is("=") && e.Args[0].Kind == sqltree.Column && e.Args[1].IsLiteral()
	}
	alike := func(a, b *sqltree.Expr) bool {
		return isTest(a) && isTest(b) && sqltree.Same(a.Args[0], b.Args[0]) && a.Args[1].Text != b.Args[1].Text
	}
	conditions := s.Where.Conjuncts()
	for i, e := range conditions {
		if e.Is("IN") && !e.Not && len(e.Args) == 3 || e.Is("OR") && alike(e.Args[0], e.Args[1]) {
			return true, false
		}
		if slices.ContainsFunc(conditions[i+1:], func(other *sqltree.Expr) bool { return alike(e, other) }) {
			return false, true
		}
	}
	return false, false
}
