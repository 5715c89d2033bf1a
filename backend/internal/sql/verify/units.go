package verify

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/roles"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/lineage"
)

// unscaled reports a figure that lacks the scale which the user has defined for its column.
func (c *checker) unscaled(item *sqltree.Item, column lineage.Column) bool {
	for _, field := range column.Sources {
		defined := c.Defined.Column(field)
		if defined.Scale == 0 || defined.Scale == 1 || column.Unit != lineage.Stored || column.Factor != 1 ||
			column.Role != lineage.Measure {
			continue
		}
		c.report(Finding{
			Kind: WrongUnit,
			Message: fmt.Sprintf("This shows %s as it is stored, where 1 means %s.", plainName(field),
				strings.TrimSpace(fmt.Sprint(defined.Scale, " ", defined.Unit))),
			Advice: fmt.Sprintf("Multiply %s by %v.", c.text(item.Expr), defined.Scale),
		})
		return true
	}
	return false
}

// hundredths finds a total in cents that is shown under a name which no longer says so.
func (c *checker) hundredths(s *sqltree.Select) {
	if s.Query != c.Tree.Root {
		return
	}
	for _, item := range s.Items {
		column := lineage.Value(s, item.Expr)
		if c.unscaled(item, column) {
			continue
		}
		unit := column.Hundredths()
		if unit == "" || item.Name() == "" || roles.Has(item.Name(), unit) || roles.Has(c.Question, unit) {
			continue
		}
		c.report(Finding{
			Kind: WrongUnit,
			Message: fmt.Sprintf("The figures under %s are in %s, so they look 100 times too large.",
				words.Quoted(words.Capitalize(words.Plain(item.Name()))), unit),
			Advice: fmt.Sprintf("%s is in %s. Divide it by 100.0.", c.text(item.Expr), unit),
			Fix: []sqltree.Edit{{Span: item.Span,
				Text: "(" + c.text(item.Expr) + ") / 100.0 AS " + c.quote(item.Name())}},
		})
	}
}

var (
	// otherUnits mark a column that is no money, or whose currency is in its own name.
	otherUnits = strings.Fields("rate fx usd eur gbp chf jpy base converted pct percent quantity qty units count " +
		"items days hours minutes seconds duration weight kg score rating age")
)

// currencies adds a caveat when amounts in several currencies go into one figure.
func (c *checker) currencies(s *sqltree.Select) {
	if c.isCorrelated(s, s.Span) {
		return
	}
	for _, total := range totals(s) {
		if !isMoney(s, total) {
			continue
		}
		id := c.beside(s, total, func(r *sqltree.Relation) []string { return c.currencyOf(r, lineage.Value(s, total)) })
		if id.terms = id.terms[:min(len(id.terms), 1)]; len(id.terms) == 0 || c.spread(s, id, c.takenBy(total)...) < 2 {
			continue
		}
		taken, _ := c.taken(s, id.edits, id.terms, c.takenBy(total)...)
		rows, _ := c.probe(maxStatuses+1, fmt.Sprintf(
			"%sSELECT t0 FROM %s WHERE t0 IS NOT NULL GROUP BY t0 ORDER BY count(*) DESC, 1",
			c.Tree.With(s.Query, id.edits), taken))
		var names []string
		for _, row := range rows {
			names = append(names, words.Clip(row[0].Text, 20))
		}
		if len(names) > maxStatuses {
			names[maxStatuses] = "others"
		}
		c.remark(Finding{
			Message: fmt.Sprintf("Mixes amounts in different currencies (%s) without converting them.",
				words.List(names, "and")),
			Advice: c.text(total) + " adds several currencies. Group by currency, or convert.",
		})
		return
	}
}

// isMoney reports whether a total may be an amount of money that has not been converted.
func isMoney(s *sqltree.Select, total *sqltree.Expr) bool {
	column := lineage.Value(s, total)
	converts := func(e *sqltree.Expr) bool {
		return e.Definition().Has(func(part *sqltree.Expr) bool {
			return part.Kind == sqltree.Column && (roles.IsCurrency(part.Text) || roles.Has(part.Text, rateWords...)) ||
				part.Query != nil
		})
	}
	isShare := slices.ContainsFunc(s.Items, func(item *sqltree.Item) bool {
		return item.Holds(total.Span) && lineage.Value(s, item.Expr).Unit == lineage.Fraction
	})
	isConverted := len(column.Sources) > 1 && slices.ContainsFunc(column.Sources, func(field source.Field) bool {
		return roles.Has(field.Table.Name, rateWords...) || roles.Has(field.Column.Name, "usd", "eur", "gbp")
	})
	return column.Unit == lineage.Stored && !isShare && !isConverted &&
		!slices.ContainsFunc(total.Columns(), converts) &&
		slices.ContainsFunc(column.Sources, func(field source.Field) bool {
			return !roles.Has(field.Column.Name, otherUnits...)
		})
}

// currencyOf writes the currency of a relation's amounts, which may stand on a joined table or on its parent.
func (c *checker) currencyOf(r *sqltree.Relation, total lineage.Column) []string {
	named := func(table *source.Table) (string, bool) {
		at := slices.IndexFunc(table.Columns, func(column source.Column) bool { return roles.IsCurrency(column.Name) })
		return table.Columns[max(at, 0)].Name, at >= 0
	}
	if name, found := named(r.Table); found {
		return []string{c.column(r, name)}
	}
	if !slices.ContainsFunc(total.Sources, roles.IsMoney) {
		return nil
	}
	for _, other := range r.Select.From {
		if other.Table != nil {
			if name, found := named(other.Table); found {
				return []string{c.column(other, name)}
			}
		}
	}
	for _, link := range c.parents(r.Table) {
		if name, found := named(link.Parent[0].Table); found {
			return []string{c.ofParent(r, link, "max(parent_row."+c.quote(name)+")")}
		}
	}
	return nil
}
