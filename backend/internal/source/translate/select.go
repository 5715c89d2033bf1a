package translate

import (
	"slices"
	"strconv"
	"strings"

	"sqlqueryagent/backend/internal/source/sqltree"
)

// rows is a translated query. Its columns and its order use the names that sql gives to its own items.
type rows struct {
	sql     string
	columns []column
	// order is what is known of the order in which SQLite gives the rows. If it is complete, rows that tie in it are
	// alike in every column.
	order    []sortKey
	complete bool
}

func (t *translator) from(r rows) string { return sql(" FROM (%s) AS %s", r.sql, t.newName()) }

// project selects the columns and the sort keys of r from an input, under new names.
func (t *translator) project(r rows, input string) rows {
	items, names := []string{"NULL AS " + t.newName()}, map[string]string{}
	carry := func(lane string) string {
		if names[lane] == "" {
			names[lane] = t.newName()
			items = append(items, lane+" AS "+names[lane])
		}
		return names[lane]
	}
	r.columns, r.order = slices.Clone(r.columns), slices.Clone(r.order)
	for i := range r.columns {
		r.columns[i].value = r.columns[i].through(carry)
	}
	for i := range r.order {
		r.order[i].sql = carry(r.order[i].sql)
	}
	r.sql = sql("SELECT %s%s", strings.Join(items, ", "), input)
	return r
}

func (t *translator) query(tree *sqltree.Tree, q *sqltree.Query, outer *scope) rows {
	s := &scope{translator: t, tree: tree, outer: outer}
	if len(q.Selects) > 1 {
		return s.limit(q, s.compound(q))
	}
	return s.limit(q, s.selection(q.Selects[0]))
}

// output is an entry of a select list once * has been spelled out.
type output struct {
	name string
	// isAlias is set if ORDER BY prefers the name to that of a column.
	isAlias bool
	in      func(*scope) value
}

func (s *scope) outputs(items []*sqltree.Item) (outputs []output) {
	for _, item := range items {
		if item.Expr.Kind != sqltree.Star {
			name := item.Name()
			if name == "" {
				name = s.tree.Text(item.Span)
			}
			in := func(s *scope) value { return s.withAliases(nil).anyValue(item.Expr) }
			outputs = append(outputs, output{name, item.Alias != "", in})
			continue
		}
		for _, r := range s.relations {
			for _, c := range r.columns {
				qualifier := item.Expr.Qualifier
				if qualifier == "" && !c.merged || qualifier != "" && sameName(qualifier, r.label) {
					outputs = append(outputs, output{c.name, true, func(s *scope) value { return s.read(r, c.value) }})
				}
			}
		}
	}
	return outputs
}

// term translates a term of GROUP BY or ORDER BY, which may be the position of an output.
func (s *scope) term(e *sqltree.Expr, outputs []output) value {
	if !s.isConstant(e) {
		return s.value(e)
	}
	position, err := strconv.Atoi(e.Text)
	declineIf(e.Kind != sqltree.Number || err != nil || position < 1 || position > len(outputs), "a constant term")
	return outputs[position-1].in(s).usable()
}

func (s *scope) sortTerm(e *sqltree.Expr, outputs []output) value {
	if (e.Kind == sqltree.Column || e.IsDoubleQuoted()) && e.Qualifier == "" {
		at := slices.IndexFunc(outputs, func(o output) bool { return o.isAlias && sameName(o.name, e.Text) })
		if at >= 0 {
			return outputs[at].in(s).usable()
		}
	}
	return s.term(e, outputs)
}

// selection translates one SELECT with its ORDER BY, into an empty scope.
func (s *scope) selection(from *sqltree.Select) (r rows) {
	input := s.input(from)
	outputs := s.outputs(from.Items)
	s = s.withAliases(from.Items)
	if len(from.GroupBy) > 0 || len(from.Aggregates()) > 0 {
		var keys []value
		for _, e := range from.GroupBy {
			keys = append(keys, s.term(e, outputs))
		}
		s.group = s.newGrouping(keys)
		s.group.pin(s.relations)
	}
	for _, o := range outputs {
		r.columns = append(r.columns, column{value: o.in(s), name: o.name})
	}
	for _, term := range from.Ordering() {
		sorted := s.sortTerm(term.Expr, outputs)
		declineIf(from.Distinct && !slices.ContainsFunc(r.columns, func(c column) bool { return c.sameAs(sorted) }),
			"DISTINCT in the order of what it does not show")
		r.order = append(r.order, sortKeys(sorted, term)...)
	}
	asked := len(r.order)
	if s.group != nil {
		having := ""
		if from.Having != nil {
			having = " WHERE " + s.value(from.Having).asTruth()
		}
		input = s.group.over(input) + having
	}
	r.order, r.complete = s.breakTies(from, r.order)
	if r = s.project(r, input); from.Distinct {
		return s.distinct(r, asked)
	}
	return r
}

// distinct merges equal rows. The sort keys after those that were asked for must be a row's position, if there are any.
func (t *translator) distinct(r rows, asked int) rows {
	var keys []value
	for _, c := range r.columns {
		keys = append(keys, c.value)
	}
	g, input := t.newGrouping(keys), t.from(r)
	r.columns, r.order = slices.Clone(r.columns), slices.Clone(r.order)
	renamed := map[string]string{}
	for i, key := range g.keys {
		r.columns[i].value = key.inGroup
		renamed[key.inRow.number], renamed[key.inRow.text] = key.inGroup.number, key.inGroup.text
	}
	for i, key := range r.order {
		// A merged row stands where its first copy did.
		if r.order[i].sql = renamed[key.sql]; r.order[i].sql == "" || i >= asked {
			r.order[i].sql = g.fold("min(" + key.sql + ")")
		}
	}
	return t.project(r, g.over(input))
}
