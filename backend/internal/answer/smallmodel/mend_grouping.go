package smallmodel

import (
	"cmp"
	"fmt"
	"slices"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// misplacedAggregates moves an aggregate in WHERE into a subquery, and adds the GROUP BY that an aggregate
// in ORDER BY or HAVING needs.
func (m mender) misplacedAggregates(tree *sqltree.Tree, s *sqltree.Select) *edit {
	for e := range s.Where.All() {
		if e.IsAggregate() && !e.Is("COUNT") {
			subquery := fmt.Sprintf("(SELECT %s FROM %s)", tree.Text(e.Span), tree.Text(s.FromSpan))
			return &edit{Mend{Said: "Works out the figure in a filter from all rows."}, replace(e.Span, subquery)}
		}
	}
	shown := s.Items[0].Expr
	ranksGroups := slices.ContainsFunc(s.Ordering(), func(order sqltree.Order) bool {
		return order.Expr.HasAggregate()
	}) || s.Having != nil
	if !ranksGroups || len(s.GroupBy) > 0 || len(s.From) == 0 || shown.Kind != sqltree.Column {
		return nil
	}
	end := cmp.Or(s.Where, &sqltree.Expr{Span: s.FromSpan}).End
	return groupBy(shown, sqltree.Insert(end, " GROUP BY "+tree.Text(shown.Span)))
}

// ungroupedLabels adds a shown column to GROUP BY when the query already groups by the key of that
// column's table. The groups stay the same.
func (m mender) ungroupedLabels(tree *sqltree.Tree, s *sqltree.Select) *edit {
	for _, item := range s.Items {
		shown := item.Expr
		isShown := func(group *sqltree.Expr) bool { return sqltree.Same(group, shown) }
		isItsKey := func(group *sqltree.Expr) bool {
			field, stored := group.Origin()
			return stored && group.Meaning().Relation == shown.Relation &&
				(field.IsKey() || m.Schema.Profile.Column(field).Unique && m.Schema.Keys.IsIdentifier(field))
		}
		if shown.Kind == sqltree.Column && !slices.ContainsFunc(s.GroupBy, isShown) &&
			slices.ContainsFunc(s.GroupBy, isItsKey) {
			return groupBy(shown, sqltree.Insert(s.GroupBy[len(s.GroupBy)-1].End, ", "+tree.Text(shown.Span)))
		}
	}
	return nil
}

func groupBy(column *sqltree.Expr, change sqltree.Edit) *edit {
	said := "Groups by " + words.Plain(column.Text) + ", which the model left out."
	return &edit{Mend{Said: said}, []sqltree.Edit{change}}
}
