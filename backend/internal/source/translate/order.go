package translate

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// sortKey is a term of DuckDB's ORDER BY. NULL is less than any value, unless nullIsGreatest is set.
type sortKey struct {
	sql                        string
	descending, nullIsGreatest bool
}

// sortKeys sort a value as SQLite does: NULL, then numbers, then texts.
func sortKeys(v value, term sqltree.Order) (keys []sortKey) {
	moved := term.NullsLast && !term.Descending || term.NullsFirst && term.Descending
	if v.comparable().text != "" {
		// With NULL as the greatest, the text lane would put the numbers last.
		declineIf(moved && v.number != "", "NULLS FIRST or LAST on mixed types")
		keys = append(keys, sortKey{v.text, term.Descending, moved})
	}
	if v.number != "" {
		keys = append(keys, sortKey{v.number, term.Descending, moved})
	}
	return keys
}

func orderBy(keys []sortKey) string {
	if len(keys) == 0 {
		return ""
	}
	var terms []string
	for _, key := range keys {
		term := key.sql
		if key.descending {
			term += " DESC"
		}
		if key.descending == key.nullIsGreatest {
			terms = append(terms, term+" NULLS FIRST")
		} else {
			terms = append(terms, term+" NULLS LAST")
		}
	}
	return " ORDER BY " + strings.Join(terms, ", ")
}

// breakTies adds to the order that a select asks for the order in which SQLite comes upon the rows, where the plan
// shows that. SQLite's sorting keeps rows that tie in that order.
func (s *scope) breakTies(from *sqltree.Select, asked []sortKey) (order []sortKey, complete bool) {
	if s.group != nil && len(s.group.keys) == 0 || len(s.relations) == 0 {
		return nil, true
	}
	order = asked
	switch isPlanned := from.Query == s.root && len(from.Query.Selects) == 1 && !from.HasWindow(); {
	case s.group != nil && from.Distinct:
		return order, false
	case s.group != nil && isPlanned:
		order = append(order, s.orderOfGroups(from)...)
	case isPlanned && (len(asked) == 0 || s.planHas("USE TEMP B-TREE FOR ORDER BY")):
		if scanned := s.onlyScanned(from); scanned != nil {
			return append(order, sortKey{sql: scanned.position}), true
		}
	}
	return order, s.group != nil && !slices.ContainsFunc(s.group.keys, func(key groupKey) bool {
		return !isSortedBy(order, key.inGroup)
	})
}

func isSortedBy(order []sortKey, v value) bool {
	has := func(lane string) bool {
		return lane == "" || slices.ContainsFunc(order, func(key sortKey) bool { return key.sql == lane })
	}
	return has(v.number) && has(v.text)
}

func (t *translator) planHas(detail string) bool {
	return slices.Contains(t.plan.Steps, source.PlanStep{Detail: detail})
}

func (s *scope) orderOfGroups(from *sqltree.Select) (order []sortKey) {
	if !s.planHas("USE TEMP B-TREE FOR GROUP BY") {
		// The groups come in the order of an index, whose columns may be in another order than the keys.
		if len(s.group.keys) > 1 || s.copied.HasDescendingKeys || len(from.Ordering()) > 0 &&
			!s.planHas("USE TEMP B-TREE FOR ORDER BY") || !s.readsOnlyTables() {
			return nil
		}
		return sortKeys(s.group.keys[0].inGroup, sqltree.Order{})
	}
	for i, key := range s.group.keys {
		// If ORDER BY has as many terms as GROUP BY, SQLite sorts the groups in the directions of those terms.
		descending := len(from.Ordering()) == len(from.GroupBy) && from.Ordering()[i].Descending
		order = append(order, sortKeys(key.inGroup, sqltree.Order{Descending: descending})...)
	}
	return order
}

func (s *scope) readsOnlyTables() bool {
	return !slices.ContainsFunc(s.relations, func(r *relation) bool { return r.position == "" })
}

// onlyScanned returns the table that the plan reads from start to end, if all that it does besides is to look one
// row of each other table up by its id.
func (s *scope) onlyScanned(from *sqltree.Select) (scanned *relation) {
	loops := slices.DeleteFunc(slices.Clone(s.plan.Steps), func(step source.PlanStep) bool {
		return step.Nested || strings.HasPrefix(step.Detail, "USE TEMP B-TREE") ||
			strings.HasPrefix(step.Detail, "BLOOM FILTER") || strings.Contains(step.Detail, " SUBQUERY ")
	})
	if len(loops) != len(s.relations) || !s.readsOnlyTables() || keepsRightRows(from) {
		return nil
	}
	for _, r := range s.relations {
		isLookup := func(step source.PlanStep) bool {
			detail := strings.TrimSuffix(step.Detail, " LEFT-JOIN")
			return sameName(detail, "SEARCH "+r.label+" USING INTEGER PRIMARY KEY (rowid=?)") && s.isJoinedOnce(from, r)
		}
		if sameName(loops[0].Detail, "SCAN "+r.label) && scanned == nil {
			scanned = r
		} else if !slices.ContainsFunc(loops[1:], isLookup) {
			return nil
		}
	}
	return scanned
}

// isJoinedOnce reports whether a lookup by id finds at most one row. The plan shows IN and OR as such a lookup too.
func (s *scope) isJoinedOnce(from *sqltree.Select, r *relation) bool {
	return !slices.ContainsFunc(from.Conditions(), func(condition *sqltree.Expr) bool {
		return condition.Is("IN", "OR") && condition.Has(func(e *sqltree.Expr) bool {
			found, _ := s.resolve(e)
			return e.Kind == sqltree.Column && found.relation == r && found.isKey
		})
	})
}

// limit applies LIMIT and OFFSET. It fails the query if a tie in what is known of the order decides which rows are
// kept or, in the statement's own result, where they stand.
func (s *scope) limit(q *sqltree.Query, r rows) rows {
	count, skipped := s.bound(q.Limit, -1), max(s.bound(q.Offset, 0), 0)
	r.complete = r.complete || !slices.ContainsFunc(r.columns, func(c column) bool {
		return c.whole != "" || !isSortedBy(r.order, c.value)
	})
	isLimited := count >= 0 || skipped > 0
	if count < 0 {
		count = maxRows
	}
	switch {
	case !isLimited && (q != s.root || r.complete):
		return r
	case r.complete:
		return s.project(r, sql("%s%s LIMIT %d OFFSET %d", s.from(r), orderBy(r.order), count, skipped))
	}
	declineIf(q != s.root && len(r.order) == 0, "the first rows of a subquery, in no order")
	if end := skipped + count; end < maxRows {
		r = s.project(r, sql("%s%s LIMIT %d", s.from(r), orderBy(r.order), end+1))
	}
	byContent := slices.Clone(r.order)
	for _, c := range r.columns {
		for _, lane := range c.lanes() {
			byContent = append(byContent, sortKey{sql: lane})
		}
	}
	place, rank := sql("row_number() OVER (%s)", orderBy(byContent)), sql("rank() OVER (%s)", orderBy(r.order))
	isSure := sql("(%s NOT IN (%d, %d) OR %s = %[1]s)", place, skipped+1, skipped+count+1, rank)
	if q == s.root {
		isSure = sql("%s AND rank() OVER (%s) = %s", isSure, orderBy(byContent), rank)
	}
	placeName, sureName := s.newName(), s.newName()
	r.sql = sql("SELECT *, %s AS %s, %s AS %s%s", place, placeName, isSure, sureName, s.from(r))
	kept := failUnless(sql("bool_and(%s) OVER ()", sureName),
		sql("%s BETWEEN %d AND %d", placeName, skipped+1, skipped+count), "a tie")
	// This LIMIT cuts nothing off. It keeps an outer filter from taking rows away before the test has seen them.
	return s.project(r, sql("%s QUALIFY %s LIMIT %d", s.from(r), kept, count+1))
}

func (s *scope) bound(e *sqltree.Expr, otherwise int) int {
	if e == nil {
		return otherwise
	}
	declineIf(!s.isConstant(e), "a LIMIT that is not a constant")
	n, ok := wholeConstant(s.constant(e))
	declineIf(!ok || n >= maxRows, "a LIMIT that is not a whole number")
	return n
}
