//go:build measure

package verify_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/app/bench"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/verify"
)

// A planter lists the ways in which one kind of fault can be put into a select.
type planter func(d database, tree *sqltree.Tree, s *sqltree.Select) [][]sqltree.Edit

var planters = map[string]planter{
	verify.FanOut:          joinChildren,
	verify.DroppedRows:     dropRows,
	verify.SuspectJoin:     misjoin,
	verify.UnknownValue:    misspell,
	verify.IntegerDivision: divideWhole,
	verify.DateFormat:      misdate,
	verify.PartialPeriod:   splitByPeriod,
	verify.Truncated:       cutShort,
}

// TestSeededFaultsAreCaught plants at most one fault of each kind in each gold query that draws no
// warning. A fault counts if the query still runs and its result changes; only a finding of its own kind catches it.
func TestSeededFaultsAreCaught(t *testing.T) {
	random, seen := rand.New(rand.NewPCG(1, 2)), map[string]bool{}
	planted, caught := map[string]int{}, map[string]int{}
	caughtUnasked := 0
	kinds := slices.Sorted(maps.Keys(planters))
	eachGoldQuery(t, func(d database, q bench.Question) {
		if seen[q.SQL] || len(d.check(q.SQL, "").Findings) > 0 {
			return
		}
		seen[q.SQL] = true
		tree, gold := d.parse(q.SQL), d.rows(q.SQL)
		for _, kind := range kinds {
			var ways [][]sqltree.Edit
			for _, s := range tree.Selects {
				ways = append(ways, planters[kind](d, tree, s)...)
			}
			// The commoner kinds are thinned, so that they do not swamp the others.
			common := kind == verify.Truncated || kind == verify.UnknownValue || kind == verify.SuspectJoin
			if len(ways) == 0 || common && random.IntN(3) > 0 {
				continue
			}
			faulty := tree.Edited(ways[random.IntN(len(ways))]...)
			if rows := d.rows(faulty); rows == "" || rows == gold {
				continue
			}
			planted[kind]++
			isKind := func(f verify.Finding) bool { return f.Kind == kind }
			if slices.ContainsFunc(d.check(faulty, "").Findings, isKind) {
				caughtUnasked++
			}
			if slices.ContainsFunc(d.check(faulty, q.Text).Findings, isKind) {
				caught[kind]++
			} else {
				t.Logf("missed %s in %s: %s", kind, q.ID, strings.Join(strings.Fields(faulty), " "))
			}
		}
	})
	allPlanted, allCaught := 0, 0
	for _, kind := range kinds {
		t.Logf("%s: %d of %d", kind, caught[kind], planted[kind])
		allPlanted += planted[kind]
		allCaught += caught[kind]
		if planted[kind] < 5 {
			t.Errorf("too few faults of kind %s were planted to tell", kind)
		}
	}
	t.Logf("all: %d of %d, and %d without the question", allCaught, allPlanted, caughtUnasked)
	if 10*allCaught < 9*allPlanted {
		t.Error("fewer than 90% were caught")
	}
}

func edit(span sqltree.Span, format string, args ...any) []sqltree.Edit {
	return []sqltree.Edit{{Span: span, Text: fmt.Sprintf(format, args...)}}
}

func (d database) spell(r *sqltree.Relation, field source.Field) string {
	return d.Dialect().QuoteName(r.Label()) + "." + d.Dialect().QuoteName(field.Column.Name)
}

func hasTotal(s *sqltree.Select) bool {
	return slices.ContainsFunc(s.Aggregates(), func(e *sqltree.Expr) bool {
		return e.Is("SUM", "AVG", "COUNT") && !e.Distinct
	})
}

// join joins another table to a select. It brings in only the key, under a new name, so that no name in the
// query becomes ambiguous.
func (d database) join(s *sqltree.Select, kind, own string, other source.Field) []sqltree.Edit {
	quote := d.Dialect().QuoteName
	return edit(sqltree.Span{Start: s.FromSpan.End, End: s.FromSpan.End},
		" %s (SELECT %s AS added_key FROM %s) AS added ON added.added_key = %s",
		kind, quote(other.Column.Name), quote(other.Table.Name), own)
}

func joinChildren(d database, _ *sqltree.Tree, s *sqltree.Select) (ways [][]sqltree.Edit) {
	for _, r := range s.From {
		for _, link := range d.keys.Links(r.Table) {
			if hasTotal(s) && link.Parent[0].Table == r.Table && !slices.Contains(s.Tables(), link.Child[0].Table) {
				own := d.spell(r, link.Parent[0])
				ways = append(ways, d.join(s, "JOIN", own, link.Child[0]), d.join(s, "LEFT JOIN", own, link.Child[0]))
			}
		}
	}
	return ways
}

func dropRows(d database, _ *sqltree.Tree, s *sqltree.Select) (ways [][]sqltree.Edit) {
	for e := range s.Where.All() {
		if e.Is("IN") && e.Not && e.Query != nil {
			ways = append(ways, []sqltree.Edit{sqltree.Insert(e.Query.Start, "SELECT NULL UNION ALL ")})
		}
	}
	for _, r := range s.From {
		for _, link := range d.keys.Links(r.Table) {
			if hasTotal(s) && len(link.Child) == 1 && link.Child[0].Table == r.Table && link.Parent[0].IsKey() &&
				!slices.Contains(s.Tables(), link.Parent[0].Table) {
				ways = append(ways, d.join(s, "JOIN", d.spell(r, link.Child[0]), link.Parent[0]))
			}
		}
	}
	return ways
}

func (d database) pairings(s *sqltree.Select) float64 {
	product := 1.0
	for _, table := range s.Tables() {
		rows, _ := source.Collect(d.Context(), d.Source, "SELECT count(*) FROM "+d.Dialect().QuoteName(table.Name), 1)
		count, _ := rows[0][0].Float()
		product *= count
	}
	return product
}

func misjoin(d database, tree *sqltree.Tree, s *sqltree.Select) (ways [][]sqltree.Edit) {
	if d.pairings(s) > 200_000 {
		// Tables this large would take too long to query once their join is broken.
		return nil
	}
	otherKeys := func(column *sqltree.Expr) {
		right, stored := column.Origin()
		if !stored || column.Relation == nil || column.Relation.Table == nil {
			return
		}
		for _, field := range right.Table.Fields() {
			if d.keys.IsIdentifier(field) && d.keys.Root(field) != d.keys.Root(right) {
				ways = append(ways, edit(column.Span, "%s", d.spell(column.Relation, field)))
			}
		}
	}
	for _, match := range s.Matches() {
		if match.Condition != nil {
			otherKeys(match.A)
			otherKeys(match.B)
			ways = append(ways, edit(match.B.Span, "%s", tree.Text(match.A.Span)))
		}
	}
	for e := range s.Where.All() {
		if !e.Is("IN") || e.Query == nil || e.Args[0].Relation == nil {
			continue
		}
		if outer, stored := e.Args[0].Origin(); stored {
			listed := e.Query.Selects[0].Items[0].Expr
			otherKeys(listed)
			ways = append(ways, edit(listed.Span, "%s", d.spell(e.Args[0].Relation, outer)))
		}
	}
	return ways
}

var hasLetters = regexp.MustCompile(`\pL{2}`)

func misspell(_ database, _ *sqltree.Tree, s *sqltree.Select) (ways [][]sqltree.Edit) {
	for e := range s.All() {
		if !e.Is("=", "<>", "IN") || len(e.Args) < 2 || e.Args[1].Kind != sqltree.String ||
			!hasLetters.MatchString(e.Args[1].Text) {
			continue
		}
		value := e.Args[1]
		for _, text := range []string{
			strings.ToLower(value.Text), strings.ToUpper(value.Text), value.Text + "s", string([]rune(value.Text)[1:]),
		} {
			ways = append(ways, edit(value.Span, "%s", sqltoken.Quote(text)))
		}
	}
	return ways
}

func divideWhole(_ database, tree *sqltree.Tree, s *sqltree.Select) (ways [][]sqltree.Edit) {
	for e := range s.All() {
		if e.Is("AVG") && !e.Windowed && !e.Distinct {
			ways = append(ways, edit(e.Span, "(SUM(%s) / COUNT(%[1]s))", tree.Text(e.Args[0].Span)))
		}
		if !e.Is("/") {
			continue
		}
		for part := range e.All() {
			if part.Kind == sqltree.Cast && part.Text != "INTEGER" {
				ways = append(ways, edit(part.Span, "(%s)", tree.Text(part.Args[0].Span)))
			} else if part.Kind == sqltree.Number && strings.HasSuffix(part.Text, ".0") {
				ways = append(ways, edit(part.Span, "%s", strings.TrimSuffix(part.Text, ".0")))
			}
		}
	}
	return ways
}

func misdate(_ database, tree *sqltree.Tree, s *sqltree.Select) (ways [][]sqltree.Edit) {
	for e := range s.All() {
		if day, err := time.Parse(time.DateOnly, e.Text); err == nil && e.Kind == sqltree.String {
			for _, layout := range []string{"02/01/2006", "1/2/2006", "2006/01/02", "20060102"} {
				ways = append(ways, edit(e.Span, "'%s'", day.Format(layout)))
			}
		}
		if e.IsComparison() && e.Args[0].Is("STRFTIME") && e.Args[1].Kind == sqltree.String {
			ways = append(ways, edit(e.Args[1].Span, "%s", e.Args[1].Text))
		}
		if e.Is("STRFTIME", "DATE", "JULIANDAY") && len(e.Args) > 0 && e.Args[len(e.Args)-1].Kind == sqltree.Column {
			column := e.Args[len(e.Args)-1]
			ways = append(ways, edit(column.Span, "%s, 'unixepoch'", tree.Text(column.Span)))
		}
	}
	return ways
}

// splitByPeriod groups a count or sum by a month or year whose data end in its first half.
func splitByPeriod(d database, tree *sqltree.Tree, s *sqltree.Select) (ways [][]sqltree.Edit) {
	if s.Query != tree.Root || len(s.From) == 0 || s.From[0].Table == nil || s.Where != nil || s.Having != nil ||
		s.Query.Limit != nil ||
		!slices.ContainsFunc(s.Aggregates(), func(e *sqltree.Expr) bool { return e.Is("SUM", "COUNT") }) {
		return nil
	}
	for _, field := range s.From[0].Table.Fields() {
		column := d.spell(s.From[0], field)
		for format, early := range map[string]string{
			"%Y": "strftime('%m', last) <= '06'", "%Y-%m": "strftime('%d', last) <= '15'",
		} {
			endsEarly := fmt.Sprintf("SELECT 1 FROM (SELECT min(%s) AS first, max(%[1]s) AS last FROM %s) "+
				"WHERE last LIKE '____-__-__%%' AND %s AND strftime('%s', first) < strftime('%[4]s', last)",
				column, tree.Text(s.FromSpan), early, format)
			if d.rows(endsEarly) != "[[1]]" {
				continue
			}
			period := fmt.Sprintf("strftime('%s', %s)", format, column)
			group := sqltree.Insert(s.FromSpan.End, " GROUP BY "+period)
			if len(s.GroupBy) > 0 {
				group = sqltree.Insert(s.GroupBy[0].Start, period+", ")
			}
			ways = append(ways, []sqltree.Edit{group, sqltree.Insert(s.Items[len(s.Items)-1].End, ", "+period)})
		}
	}
	slices.SortFunc(ways, func(a, b []sqltree.Edit) int { return strings.Compare(a[0].Text, b[0].Text) })
	return ways
}

func cutShort(_ database, tree *sqltree.Tree, s *sqltree.Select) (ways [][]sqltree.Edit) {
	if q := tree.Root; s == q.Selects[0] && q.Limit == nil {
		for _, limit := range []int{2, 5, 20} {
			ways = append(ways, []sqltree.Edit{sqltree.Insert(q.End, fmt.Sprint(" LIMIT ", limit))})
		}
	}
	return ways
}
