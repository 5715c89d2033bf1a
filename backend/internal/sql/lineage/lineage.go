// Package lineage works out from a parsed query what each column of its result is, through CTEs and subqueries: a
// key, a period, or a measure with its aggregate, sources and unit.
//
// It also writes follow-up queries, for the rows behind a total and for the bytes of a blob. These are only text,
// and run through the guard like any other query.
package lineage

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/catalog/roles"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// Role is what a column is for.
type Role uint8

// The roles.
const (
	// Unknown is for a column of a query that could not be read.
	Unknown Role = iota
	// Detail is a value of one stored row, or something worked out from one.
	Detail
	// Key is what the rows were grouped by.
	Key
	// Period is a key that is a part of a date, such as its month.
	Period
	// Measure is worked out from many rows.
	Measure
)

// Unit is what a column's numbers count.
type Unit uint8

// The units.
const (
	NoUnit Unit = iota
	// Stored is the unit of the column's sources.
	Stored
	Count
	Days
	// Fraction is a part of a whole or a relative change, where 1 is all. With a Factor of 100 it is a percentage.
	Fraction
)

// Column is what is known of one column of a result.
type Column struct {
	Role Role
	// Months is the length of a Period, or zero for one that is shorter than a month.
	Months int
	// Aggregate is a Measure's function, such as SUM. It is empty for a formula of different ones.
	Aggregate string
	Distinct  bool
	// Conditions are a measure's own, as in sum(CASE WHEN … THEN amount END). It takes the rows that meet any.
	Conditions []*sqltree.Expr
	// Sources are the stored columns that the value is made from. Those that are only tested are left out.
	Sources []source.Field
	Unit    Unit
	// Factor is the constant by which the value was multiplied, such as 0.01 for cents that were divided by 100.
	Factor float64
	// Step is the place to which the value was rounded, such as 0.01. It is zero if it was not.
	Step float64
	// Adds says that the values may be added up, as sums and counts may and averages may not.
	Adds bool
	// Total says that Behind can find the rows that the value comes from.
	Total bool
}

// Of describes each column of a result. The tree may be nil.
func Of(tree *sqltree.Tree, width int) []Column {
	columns := make([]Column, width)
	if tree == nil {
		return columns
	}
	a := analysis{}
	for branch, s := range tree.Root.Selects {
		all := outputs(s, width)
		if all == nil {
			return make([]Column, width)
		}
		for i, output := range all {
			column := a.output(output)
			if branch > 0 {
				column = united(columns[i], column)
			}
			column.Total = len(tree.Root.Selects) == 1 && totalOf(output) != nil
			columns[i] = column
		}
	}
	return columns
}

// Value describes an expression of a select.
func Value(s *sqltree.Select, e *sqltree.Expr) Column { return analysis{}.item(s, e) }

// united describes a column of a UNION. It never adds up, because one branch may be the total of another.
func united(a, b Column) Column {
	if a.Role != b.Role {
		a.Role = Unknown
	}
	if !a.isLike(b) {
		return Column{Role: a.Role, Factor: 1}
	}
	a.Adds, a.Conditions = false, nil
	return a
}

// isLike reports whether two values measure the same thing, though perhaps of different rows.
func (c Column) isLike(other Column) bool {
	return c.Unit == other.Unit && c.Factor == other.Factor && c.Distinct == other.Distinct &&
		(c.Unit == Count && !c.Distinct || c.Aggregate == other.Aggregate && slices.Equal(c.Sources, other.Sources))
}

// IsPercent reports whether the values are percentages, where 100 is all.
func (c Column) IsPercent() bool { return c.Unit == Fraction && c.Factor == 100 }

// IsFraction reports whether the values are fractions, where 1 is all.
func (c Column) IsFraction() bool { return c.Unit == Fraction && c.Factor == 1 }

// Hundredths returns the word, such as "cents", by which a source's name says that it holds hundredths of a
// currency. It is empty if none does, or if the query has scaled them.
func (c Column) Hundredths() string {
	for _, field := range c.Sources {
		if word := roles.Hundredths(field.Column.Name); word != "" && c.Unit == Stored && c.Factor == 1 {
			return word
		}
	}
	return ""
}

// Stacks reports whether measures are separate parts of one whole, so that they may be drawn on top of each other.
func Stacks(a, b Column) bool {
	if !a.Adds || !b.Adds || a.Unit != b.Unit {
		return false
	}
	shared := slices.ContainsFunc(a.Sources, func(field source.Field) bool { return slices.Contains(b.Sources, field) })
	if !shared && a.Unit != Count {
		return true
	}
	return len(a.Conditions) == 1 && len(b.Conditions) == 1 && exclude(a.Conditions[0], b.Conditions[0])
}

// exclude reports whether no row can meet both conditions.
func exclude(a, b *sqltree.Expr) bool {
	for _, x := range a.Conjuncts() {
		for _, y := range b.Conjuncts() {
			if len(x.Args) > 1 && len(y.Args) > 1 && sqltree.Same(x.Args[0], y.Args[0]) &&
				(rulesOut(x, y) || rulesOut(y, x)) {
				return true
			}
		}
	}
	return false
}

// rulesOut is exclude for two tests of the same value. Only literals are known to differ from each other.
func rulesOut(x, y *sqltree.Expr) bool {
	varies := func(e *sqltree.Expr) bool { return !e.IsLiteral() && e.Kind != sqltree.Constant }
	isListed := func(value *sqltree.Expr) bool {
		return slices.ContainsFunc(y.Args[1:], func(e *sqltree.Expr) bool { return sqltree.Same(e, value) })
	}
	picks := func(e *sqltree.Expr) bool { return e.Is("=", "IN", "IS") && !e.Not }
	listed := slices.DeleteFunc(slices.Clone(x.Args[1:]), func(e *sqltree.Expr) bool { return !isListed(e) })
	switch {
	case picks(x) && picks(y):
		return len(listed) == 0 && !slices.ContainsFunc(slices.Concat(x.Args[1:], y.Args[1:]), varies)
	case picks(x) && (y.Is("<>") || y.Is("IN", "IS") && y.Not):
		return len(listed) == len(x.Args[1:])
	}
	return len(listed) > 0 && (x.Is("<") && y.Is(">", ">=") || x.Is("<=") && y.Is(">"))
}

// LeavesGroupsOut reports whether LIMIT or HAVING may have left some groups out,
// so that the result's rows do not add up to the whole.
func LeavesGroupsOut(tree *sqltree.Tree) bool {
	return tree != nil && slices.ContainsFunc(tree.Selects, func(s *sqltree.Select) bool {
		return s.Query.Limit != nil || s.Having != nil
	})
}

// output is one column of a select.
type output struct {
	s    *sqltree.Select
	expr *sqltree.Expr
	// via lists the subqueries through which stars passed the column on, outermost first. The last is that of s.
	via []*sqltree.Relation
}

// outputs lists a select's columns with its stars spelled out, or returns nil unless there are width of them.
func outputs(s *sqltree.Select, width int) []output {
	var all []output
	var expand func(s *sqltree.Select, via []*sqltree.Relation) bool
	expand = func(s *sqltree.Select, via []*sqltree.Relation) bool {
		for _, item := range s.Items {
			if item.Expr.Kind != sqltree.Star {
				all = append(all, output{s, item.Expr, via})
				continue
			}
			for _, r := range s.From {
				switch {
				case item.Expr.Qualifier != "" && !strings.EqualFold(item.Expr.Qualifier, r.Label()):
				case len(all) > width:
					return false
				case r.Table != nil:
					for _, column := range r.Table.Columns {
						all = append(all, output{s, r.Column(column.Name), via})
					}
				case r.Query == nil || len(r.Query.Selects) > 1 ||
					!expand(r.Query.Selects[0], append(slices.Clip(via), r)):
					return false
				}
			}
		}
		return true
	}
	if !expand(s, nil) || len(all) != width {
		return nil
	}
	return all
}
