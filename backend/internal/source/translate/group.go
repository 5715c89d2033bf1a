package translate

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source/sqltree"
)

// grouping is the inner query that works out a select's keys and aggregates. Its parts are added as the select's
// clauses ask for them.
type grouping struct {
	*translator
	keys []groupKey
	// pinned holds the relations of which each group has at most one row.
	pinned []*relation
	items  []string
	// groupBy holds the positions of the keys among the items, and folded the name of each aggregate.
	groupBy []string
	folded  map[string]string
}

type groupKey struct{ inRow, inGroup value }

func (t *translator) newGrouping(keys []value) *grouping {
	g := &grouping{translator: t, folded: map[string]string{}}
	by := func(lane string) string {
		g.groupBy = append(g.groupBy, fmt.Sprint(len(g.items)+1))
		return g.carry(lane)
	}
	for _, key := range keys {
		if key.comparable().isNull() {
			by("NULL")
		}
		// An integer and a real of the same size are in one group.
		untyped := key
		untyped.whole = ""
		inGroup := untyped.through(by)
		if key.whole != "" {
			inGroup.whole = g.agreed(key.only(key.numbers().present()).whole)
		}
		g.keys = append(g.keys, groupKey{key, inGroup})
	}
	g.fold("count(*)")
	return g
}

func (g *grouping) carry(expression string) string {
	name := g.newName()
	g.items = append(g.items, expression+" AS "+name)
	return name
}

func (g *grouping) fold(call string) string {
	if g.folded[call] == "" {
		g.folded[call] = g.carry(call)
	}
	return g.folded[call]
}

// over writes the FROM that gives the groups of an input.
func (g *grouping) over(input string) string {
	if len(g.groupBy) > 0 {
		input += " GROUP BY " + strings.Join(g.groupBy, ", ")
	}
	return sql(" FROM (SELECT %s%s) AS %s", strings.Join(g.items, ", "), input, g.newName())
}

func (g *grouping) key(v value) (value, bool) {
	at := slices.IndexFunc(g.keys, func(key groupKey) bool { return key.inRow.sameAs(v) })
	if at < 0 {
		return value{}, false
	}
	found := g.keys[at].inGroup
	found.affinity, found.collated = v.affinity, v.collated
	return found, true
}

// column returns a group's value of a column that is not inside an aggregate.
func (g *grouping) column(r *relation, v value) value {
	if found, ok := g.key(v); ok {
		return found
	}
	if slices.Contains(g.pinned, r) {
		return v.through(func(lane string) string { return g.fold(sql("any_value(%s)", lane)) })
	}
	return v.through(g.agreed)
}

// agreed fails the query unless all the rows of a group have the same value. SQLite takes that of any one row.
func (g *grouping) agreed(lane string) string {
	least := g.fold(sql("min(%s)", lane))
	return failUnless(sql("%s IS NOT DISTINCT FROM %s AND %s IN (0, %s)", least, g.fold(sql("max(%s)", lane)),
		g.fold(sql("count(%s)", lane)), g.fold("count(*)")), least, "a column that differs within a group")
}

// ofGroup translates an expression that has no aggregate as a whole, if it is a key or is not made of keys. It
// reports false if the expression must be built from its parts.
func (s *scope) ofGroup(e *sqltree.Expr) (value, bool) {
	if len(s.group.keys) == 0 || e.Kind == sqltree.Column || !s.isOfOneRow(e) {
		return value{}, false
	}
	v := s.eachRow().anyValue(e)
	if found, ok := s.group.key(v); ok || s.isMadeOfKeys(e) {
		return found, ok
	}
	return v.through(s.group.agreed), true
}

// isOfOneRow reports whether an expression reads nothing but the columns of this select's relations.
func (s *scope) isOfOneRow(e *sqltree.Expr) bool {
	return !e.Has(func(part *sqltree.Expr) bool {
		if part.Kind == sqltree.Column || part.IsDoubleQuoted() {
			found, ok := s.resolve(part)
			return ok && !slices.Contains(s.relations, found.relation)
		}
		return part.IsAggregate() || part.Windowed || part.Query != nil
	})
}

func (s *scope) isMadeOfKeys(e *sqltree.Expr) bool {
	if s.isConstant(e) {
		return true
	}
	if _, isKey := s.group.key(s.eachRow().anyValue(e)); isKey {
		return true
	}
	if e.Kind == sqltree.Column {
		found, _ := s.resolve(e)
		return slices.Contains(s.group.pinned, found.relation)
	}
	return !slices.ContainsFunc(e.Args, func(part *sqltree.Expr) bool { return !s.isMadeOfKeys(part) })
}

// pin finds the relations whose keys are among the group's.
func (g *grouping) pin(relations []*relation) {
	for _, r := range relations {
		if slices.ContainsFunc(r.columns, func(c column) bool { _, ok := g.key(c.value); return ok && c.isKey }) {
			g.pinned = append(g.pinned, r)
		}
	}
}
