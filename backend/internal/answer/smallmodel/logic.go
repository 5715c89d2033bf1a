package smallmodel

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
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
	switch asked := d.asks(words.Negating); {
	case asked && !negates && !d.asks(words.Comparing):
		d.doubt("it leaves nothing out, though the question does")
	case !asked && excludes && d.Earlier == "":
		d.doubt("it leaves rows out, which you did not ask for")
	case asked && d.root.Where.Has(d.excludesOneOfMany):
		d.doubt("it keeps those that have something else too, where the question may mean none at all")
	}
}

// excludesOneOfMany reports whether a test leaves out rows of which each thing in the result has several.
func (d *doubter) excludesOneOfMany(test *sqltree.Expr) bool {
	if negated := test.Is("<>") || test.Is("IN", "LIKE") && test.Not; !negated || test.Args[0].Relation == nil {
		return false
	}
	return slices.ContainsFunc(d.root.Items[0].Expr.Columns(), func(shown *sqltree.Expr) bool {
		field, _ := shown.Origin()
		if _, refers := d.Schema.Keys.Parent(field); refers {
			return !sqltree.Same(shown, test.Args[0]) && !d.asks(words.OtherThan)
		}
		return shown.Relation != nil && shown.Relation != test.Args[0].Relation && !d.root.Pins(shown.Relation)
	})
}

// outerJoin keeps the rows without a match, where the query looks for them among those that have one.
func (d *doubter) outerJoin() []sqltree.Edit {
	for test := range d.root.Where.All() {
		if !test.Is("IS") || test.Not || test.Args[0].Relation == nil {
			continue
		}
		if r := test.Args[0].Relation; r.Join == sqltree.Inner && r.On != nil {
			return replace(sqltree.Span{Start: r.Clause.Start, End: r.Start}, "LEFT JOIN ")
		}
	}
	return nil
}

// conjunctions doubts "both" taken as "either", or as one row that has two values at once.
func (d *doubter) conjunctions() {
	if d.asks(words.Either) && d.combines("INTERSECT") {
		d.doubt("it takes those with both, where the question asks for either")
	}
	both := d.asks(words.Both) && !d.asks(words.Either)
	for _, s := range d.tree.Selects {
		span, column, values, contradicts := twoValues(s)
		if len(values) == 0 || s.Having != nil || !both && !contradicts {
			continue
		}
		doubt := d.doubt("it does not pick those that have both")
		with := func(condition string) []sqltree.Edit {
			return append(replace(span[0], d.tree.Text(column.Span)+condition), replace(span[1], "1")...)
		}
		first, second := d.tree.Text(values[0].Span), d.tree.Text(values[1].Span)
		field, _ := column.Origin()
		switch q := d.tree.Root; {
		case !both && (d.asks(words.Either) || d.showsOwnRows(field)):
			doubt.Fix = with(" IN (" + first + ", " + second + ")")
		case len(q.Selects) == 1 && len(q.With)+len(q.OrderBy)+len(d.root.Aggregates()) == 0 && q.Limit == nil:
			doubt.Fix = replace(q.Span,
				d.tree.Edited(with(" = "+first)...)+" INTERSECT "+d.tree.Edited(with(" = "+second)...))
		}
		return
	}
	if both && d.root.Having == nil &&
		(d.root.Where.Has(func(e *sqltree.Expr) bool { return e.Is("OR") }) || d.combines("UNION")) {
		d.doubt("it takes those with either, where the question asks for both")
	}
}

// showsOwnRows reports whether the result is about the very rows that a column tells apart.
func (d *doubter) showsOwnRows(field source.Field) bool {
	return len(d.root.From) == 1 && d.root.From[0].Table == field.Table && d.Schema.Profile.Column(field).Unique
}

// twoValues finds a column that is tested against two values: by IN or OR, in one span, or by AND, in two.
func twoValues(
	s *sqltree.Select,
) (spans [2]sqltree.Span, column *sqltree.Expr, values []*sqltree.Expr, contradicts bool) {
	nowhere := sqltree.Span{Start: -1, End: -1}
	isTest := func(e *sqltree.Expr) bool {
		return e.Is("=") && e.Args[0].Kind == sqltree.Column && e.Args[1].IsLiteral()
	}
	alike := func(a, b *sqltree.Expr) bool {
		return isTest(a) && isTest(b) && sqltree.Same(a.Args[0], b.Args[0]) && a.Args[1].Text != b.Args[1].Text
	}
	conditions := s.Where.Conjuncts()
	for i, e := range conditions {
		switch {
		case e.Is("IN") && !e.Not && len(e.Args) == 3:
			return [2]sqltree.Span{e.Span, nowhere}, e.Args[0], e.Args[1:], false
		case e.Is("OR") && alike(e.Args[0], e.Args[1]):
			return [2]sqltree.Span{e.Span, nowhere}, e.Args[0].Args[0],
				[]*sqltree.Expr{e.Args[0].Args[1], e.Args[1].Args[1]}, false
		}
		for _, other := range conditions[i+1:] {
			if alike(e, other) {
				return [2]sqltree.Span{e.Span, other.Span}, e.Args[0], []*sqltree.Expr{e.Args[1], other.Args[1]}, true
			}
		}
	}
	return spans, nil, nil, false
}
