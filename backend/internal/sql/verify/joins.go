package verify

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/joins"
	"sqlqueryagent/backend/internal/catalog/profile"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

func (c *checker) suspectJoins(s *sqltree.Select) {
	before := len(c.Findings)
	for e := range s.All() {
		switch {
		case e.IsComparison() && e.Args[0].Kind == sqltree.Column && e.Args[0].Relation != nil &&
			sqltree.Same(e.Args[0], e.Args[1]):
			c.report(Finding{
				Kind: SuspectJoin,
				Message: fmt.Sprintf("This compares %s with itself, so that test picks out nothing. "+
					"The result is probably wrong.", words.Plain(e.Args[0].Text)),
				Advice: fmt.Sprintf("%s compares a column with itself. Qualify each side with its own table.",
					c.Tree.Text(e.Span)),
			})
		case e.Is("=") && e.Args[0].Relation != e.Args[1].Relation:
			c.unrelated(e.Args[0], e.Args[1])
		case e.Is("=") && e.Args[1].Kind == sqltree.Subquery && e.Args[1].Text == "":
			c.unrelated(e.Args[0], e.Args[1].Query.Selects[0].Items[0].Expr)
		}
		if e.Query != nil && e.Text != "EXISTS" {
			for _, inner := range e.Query.Selects {
				if !c.borrowsColumn(inner) && e.Is("IN") {
					c.unrelated(e.Args[0], inner.Items[0].Expr)
				}
			}
		}
	}
	for _, match := range s.Matches() {
		if match.Condition == nil {
			c.unrelated(match.A, match.B)
		}
	}
	if len(c.Findings) == before {
		c.unjoined(s)
	}
}

// borrowsColumn finds a subquery that selects a column which its own tables lack. The engine then takes the column
// from the outer query without complaint.
func (c *checker) borrowsColumn(inner *sqltree.Select) bool {
	columns := inner.Items[0].Expr.Columns()
	if len(inner.From) == 0 || len(columns) == 0 || slices.ContainsFunc(columns, func(e *sqltree.Expr) bool {
		return e.Relation == nil || e.Relation.Select == inner
	}) {
		return false
	}
	c.report(Finding{
		Kind: SuspectJoin,
		Message: fmt.Sprintf("This looks for %s among %s, which have no such detail, "+
			"and so compares each row with itself. The result is probably wrong.",
			words.Plain(columns[0].Text), things(inner.From[0])),
		Advice: fmt.Sprintf("The subquery's tables have no column %s, so it comes from the outer query. "+
			"Select one of their own columns.", c.Tree.Text(columns[0].Span)),
	})
	return true
}

// unrelated finds two columns that are matched though they stand for different things.
func (c *checker) unrelated(left, right *sqltree.Expr) {
	a, hasA := left.Origin()
	b, hasB := right.Origin()
	if !hasA || !hasB || c.related(a, b) {
		return
	}
	advice := fmt.Sprintf("%s and %s are unrelated.", c.qualified(a), c.qualified(b))
	if path, ok := c.Keys.Path([]*source.Table{a.Table}, b.Table); ok && len(path) > 0 {
		var steps []string
		for _, link := range path {
			steps = append(steps, c.qualified(link.Child[0])+" = "+c.qualified(link.Parent[0]))
		}
		advice += " These tables join on " + strings.Join(steps, " and ") + "."
	}
	c.report(Finding{
		Kind: SuspectJoin,
		Message: fmt.Sprintf("This matches the %s of %s with the %s of %s, which seem to be different things. "+
			"The result is probably wrong.",
			plainName(a), words.Plural(words.Plain(a.Table.Name)), plainName(b),
			words.Plural(words.Plain(b.Table.Name))),
		Advice: advice,
	})
}

func (c *checker) related(a, b source.Field) bool {
	if c.Keys.Root(a) == c.Keys.Root(b) {
		return true
	}
	keyA, isKeyA := c.standsFor(a)
	keyB, isKeyB := c.standsFor(b)
	_, linked := c.Keys.Path([]*source.Table{a.Table}, b.Table)
	namesakes := words.Squash(a.Column.Name) == words.Squash(b.Column.Name) && words.Squash(a.Column.Name) != "id"
	switch {
	case isKeyA && isKeyB && keyA == keyB:
		return true
	case namesakes:
		return c.overlap(a, b) > 0
	case isKeyA && isKeyB:
		// Two tables whose own keys hold the same values, and that have no other link, describe the same things.
		return keyA == a && keyB == b && !linked && !c.pointsAt(a.Table, b) && !c.pointsAt(b.Table, a) &&
			c.overlap(a, b) >= 0.9
	case (isKeyA || isKeyB) && c.summary(a).Numeric && c.summary(b).Numeric:
		// Small numbers overlap by chance. If the tables are linked in another way, the other column must also
		// look like a reference, as an identifier or a name such as created_by does.
		other := a
		if isKeyA {
			other = b
		}
		looksLikeReference := c.Keys.IsIdentifier(other) || strings.HasSuffix(words.Squash(other.Column.Name), "by")
		return !c.Keys.IsCount(other) && c.overlap(a, b) > 0 && (!linked || a.Table == b.Table || looksLikeReference)
	}
	return c.overlap(a, b) > 0
}

// standsFor returns the key whose values a column holds, as declared or by its name.
func (c *checker) standsFor(field source.Field) (source.Field, bool) {
	if root := c.Keys.Root(field); root != field {
		return root, true
	}
	if guess, ok := c.Keys.Guess(field); ok && c.overlap(field, guess) > 0 {
		return c.Keys.Root(guess), true
	}
	key, _ := joins.Of(field.Table)
	return field, key == field
}

func (c *checker) pointsAt(table *source.Table, key source.Field) bool {
	return slices.ContainsFunc(table.Fields(), func(field source.Field) bool {
		guess, ok := c.Keys.Guess(field)
		return ok && guess == key
	})
}

// overlap measures, in both directions, the share of one column's values that the other holds, and returns the
// larger. If that cannot be measured it returns 1, so that no warning is given without evidence.
func (c *checker) overlap(a, b source.Field) (share float64) {
	for _, pair := range [][2]source.Field{{a, b}, {b, a}} {
		rows, ok := c.probe(1, profile.OverlapSQL(c.dialect, pair[0], pair[1]))
		if !ok || rows[0][0].Kind == source.Null {
			return 1
		}
		found, _ := rows[0][0].Float()
		if share = max(share, found); share >= 0.9 {
			break
		}
	}
	return share
}

// unjoined finds two stored tables that no condition connects, so that every row is paired with every other.
func (c *checker) unjoined(s *sqltree.Select) {
	repeatsMatter := len(s.GroupBy) > 0 || len(s.Aggregates()) == 0 ||
		slices.ContainsFunc(totals(s), func(e *sqltree.Expr) bool { return !e.Distinct })
	if len(s.From) < 2 || !repeatsMatter {
		return
	}
	joined := s.Reach(s.From[0], nil)
	for range s.From {
		for _, condition := range s.Conditions() {
			used := c.Tree.Uses(condition.Span)
			if slices.ContainsFunc(used, func(r *sqltree.Relation) bool { return slices.Contains(joined, r) }) {
				for _, r := range used {
					if !slices.Contains(joined, r) {
						joined = append(joined, s.Reach(r, nil)...)
					}
				}
			}
		}
	}
	filtered := func(r *sqltree.Relation) bool {
		return slices.ContainsFunc(s.Conditions(), func(e *sqltree.Expr) bool {
			return e.Is("=") && slices.Equal(c.Tree.Uses(e.Span), []*sqltree.Relation{r})
		})
	}
	for _, r := range s.From[1:] {
		first := s.From[0]
		deliberate := strings.Contains(strings.ToUpper(c.Tree.Text(r.Clause)), "CROSS") ||
			first.Table == r.Table && (filtered(r) || filtered(first))
		if slices.Contains(joined, r) || r.Table == nil || first.Table == nil || deliberate ||
			c.number("SELECT count(*) FROM (SELECT 1 AS one FROM %s LIMIT 2) AS head",
				c.dialect.QuoteTable(r.Table)) < 2 {
			continue
		}
		c.report(Finding{
			Kind: SuspectJoin,
			Message: fmt.Sprintf("This pairs every %s with every %s, whether or not they belong together. "+
				"The result is probably wrong.", thing(first), thing(r)),
			Advice: fmt.Sprintf("No condition joins %s to %s.", r.Name, first.Name),
		})
		return
	}
}
