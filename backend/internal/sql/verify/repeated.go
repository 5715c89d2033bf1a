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

// snapshotSum finds a level, such as a balance, that is added up over several dates.
func (c *checker) snapshotSum(s *sqltree.Select) {
	for _, total := range totals(s) {
		sources := lineage.Value(s, total).Sources
		if !total.Is("SUM", "TOTAL") || len(sources) != 1 || !roles.IsLevel(sources[0]) || isInRatio(s, total) {
			continue
		}
		level := sources[0]
		at := slices.IndexFunc(level.Table.Fields(), roles.IsAsOf)
		if at < 0 {
			continue
		}
		asOf := level.Table.Fields()[at]
		id := c.beside(s, total, func(r *sqltree.Relation) []string {
			return c.columns(r, append([]source.Field{asOf}, c.subjects(level.Table, asOf)...))
		})
		if len(id.terms) == 0 {
			continue
		}
		// A sum that adds one date and subtracts another is a change, and so each date must be added.
		if most := c.spread(s, id, append(c.takenBy(total), "("+c.text(total.Args[0])+") > 0")...); most > 1 {
			c.report(Finding{
				Kind: SnapshotSum,
				Message: fmt.Sprintf("This adds up the %s of %s different dates, though each is the whole %[1]s at "+
					"that time. The total is probably too high.", plainName(level), words.Number(most)),
				Advice: fmt.Sprintf("%s is a level at each %s, and %s adds %d of them. Take one %[2]s, such as the "+
					"latest, or group by it.", c.qualified(level), c.quote(asOf.Column.Name), c.text(total), most),
			})
		}
	}
}

// subjects returns the columns that say what a row is about: its references to other things, or else its texts.
func (c *checker) subjects(table *source.Table, except source.Field) (references []source.Field) {
	var texts []source.Field
	for _, field := range table.Fields() {
		switch {
		case field == except || field.IsKey() || words.Squash(field.Column.Name) == "id" || roles.IsAsOf(field):
		case c.Keys.IsIdentifier(field):
			references = append(references, field)
		case field.Column.MayHoldText() && (field.Column.Type != "" || !roles.IsLevel(field)):
			texts = append(texts, field)
		}
	}
	if len(references) == 0 {
		return texts
	}
	return references
}

// isInRatio reports whether a total is divided by another figure, or divides one.
func isInRatio(s *sqltree.Select, total *sqltree.Expr) bool {
	for e := range s.All() {
		if e.Is("/") && e.Holds(total.Span) && !e.Args[1].IsLiteral() {
			return true
		}
	}
	return false
}

var (
	logWords = strings.Fields("log logs audit events changes transitions")
	// rowWords show that the rows of a history are meant, and not the things that they are about.
	rowWords = strings.Fields("history snapshot version revision log event change transition entry row record " +
		"time update often")
)

// historyCount finds a count of a history's rows, where several are about the same thing.
func (c *checker) historyCount(s *sqltree.Select) {
	for _, total := range totals(s) {
		for _, r := range s.From {
			if total.Is("COUNT") && !total.Distinct && r.Table != nil && s.Pins(r) && !c.isCorrelated(s, s.Span) {
				c.countedVersions(s, total, r)
			}
		}
	}
}

func (c *checker) countedVersions(s *sqltree.Select, total *sqltree.Expr, r *sqltree.Relation) {
	isHistory := roles.IsHistory(r.Table)
	subjects := slices.DeleteFunc(c.subjects(r.Table, source.Field{}), func(field source.Field) bool {
		return !c.Keys.IsIdentifier(field)
	})
	if len(subjects) == 0 || !isHistory && !roles.Has(r.Table.Name, logWords...) {
		return
	}
	subject := subjects[max(0, slices.IndexFunc(subjects, func(field source.Field) bool {
		return strings.Contains(words.Squash(r.Table.Name), words.Squash(c.referent(field)))
	}))]
	noun, named := c.referent(subject), c.countedNames(s, total)
	isMeant := slices.Contains(named, words.Squash(noun))
	said := slices.Concat(words.Stems(c.Question), words.Stems(aliasOf(s, total)))
	if !isMeant && !isHistory || slices.ContainsFunc(said, func(word string) bool {
		return slices.Contains(rowWords, word)
	}) {
		return
	}
	taken, groups := c.taken(s, nil, []string{c.column(r, subject.Column.Name)}, c.takenBy(total)...)
	rows, _ := c.probe(1, fmt.Sprintf("%sSELECT sum(n), sum(things) FROM (SELECT count(*) AS n, "+
		"count(DISTINCT t0) AS things FROM %s GROUP BY %s) AS each_group WHERE things > 1",
		c.Tree.With(s.Query, nil), taken, groups))
	if len(rows) == 0 || count(rows[0][0]) <= count(rows[0][1]) {
		return
	}
	finding := Finding{
		Kind: HistoryCount,
		Message: fmt.Sprintf("This counts %s of the %s, which are about only %s.",
			words.Count(count(rows[0][0]), "row"), words.Plain(r.Table.Name), words.Count(count(rows[0][1]), noun)),
		Advice: fmt.Sprintf("%s has several rows for one %s. To count %s, use count(DISTINCT %s).",
			r.Table.Name, noun, words.Plural(noun), c.quote(subject.Column.Name)),
	}
	c.reportIf(isMeant, finding)
}

// referent names the thing that a key refers to, as "order" for order_id.
func (c *checker) referent(key source.Field) string {
	if parent, known := c.Keys.Parent(key); known {
		return words.Singular(words.Plain(parent.Table.Name))
	}
	return strings.TrimSuffix(plainName(key), " id")
}
