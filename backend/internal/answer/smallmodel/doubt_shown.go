package smallmodel

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// shows reports whether a column of the result is made from a stored column that passes a test.
func (d *doubter) shows(test func(source.Field) bool) bool {
	return slices.ContainsFunc(d.root.Items, func(item *sqltree.Item) bool {
		return item.Expr.Kind == sqltree.Star || item.Expr.Definition().Has(func(e *sqltree.Expr) bool {
			field, stored := e.Origin()
			return stored && test(field) || e.Query != nil
		})
	})
}

// unshownNames finds a question that asks for some things' names, and a result that has nothing of those things.
func (d *doubter) unshownNames() {
	for _, table := range d.root.Tables() {
		label := slices.IndexFunc(table.Fields(), schema.IsLabel)
		isAsked := d.Reading.Spells(table.Name+" name") || slices.ContainsFunc([]string{"", "each ", "all ", "the "},
			func(article string) bool { return d.Reading.Spells("name of " + article + table.Name) })
		if label >= 0 && isAsked && !d.shows(func(field source.Field) bool { return field.Table == table }) {
			d.doubt(sprintf("it does not show the %s’s name", thing(table)),
				"Select "+d.spell(table.Fields()[label])+".")
			return
		}
	}
}

// onlyJoinedOn finds a column that the question names, and that the query uses for nothing but a join.
func (d *doubter) onlyJoinedOn() {
	for _, match := range d.root.Matches() {
		field, stored := match.A.Origin()
		if !stored || !d.Reading.Spells(field.Column.Name) || d.Schema.Profile.Column(field).Numeric {
			continue
		}
		name := words.Squash(field.Column.Name)
		uses := slices.DeleteFunc(slices.Clone(d.fields), func(used source.Field) bool {
			return !strings.Contains(words.Squash(used.Column.Name), name)
		})
		namesTable := slices.ContainsFunc(d.Schema.Readable(), func(table *source.Table) bool {
			return words.Squash(table.Name) == name
		})
		if len(uses) <= 2 && !namesTable && len(d.root.Filters()) == 0 && !d.root.Folds() &&
			!d.shows(func(shown source.Field) bool { return slices.Contains(uses, shown) }) {
			d.doubt("it does not show "+plain(field), "Select "+d.spell(field)+" too.")
			return
		}
	}
}

// idleJoins finds tables that are joined though the question never speaks of them, and nothing is taken from them.
// Such a join only drops or repeats rows.
func (d *doubter) idleJoins() {
	used := slices.DeleteFunc(slices.Clone(d.root.From), func(r *sqltree.Relation) bool { return !d.tree.TakesFrom(r) })
	if len(used) != 1 || d.root.Pins(used[0]) || d.uses("COUNT") {
		return
	}
	var idle []string
	for _, r := range d.root.From {
		switch {
		case r == used[0]:
		case r.Table == nil || r.Join != sqltree.Inner ||
			slices.ContainsFunc(words.Stems(r.Table.Name), func(stem string) bool {
				return d.Reading.Says(stem) && !words.IsFiller(stem) &&
					!strings.Contains(words.Squash(used[0].Name), stem)
			}):
			return
		default:
			idle = append(idle, things(r.Table))
		}
	}
	d.doubt("it keeps only those that have "+words.List(idle, "and")+", which you did not ask about",
		"Join no table that the question does not need.")
}

// strayColumns finds a column beside groups that each have many values of it, of which the engine shows any one.
func (d *doubter) strayColumns() {
	s := d.root
	if len(s.GroupBy) == 0 || slices.ContainsFunc(s.Aggregates(),
		func(e *sqltree.Expr) bool { return e.Is("MIN", "MAX") }) {
		return
	}
	var grouped []*sqltree.Relation
	var keys []source.Field
	for _, key := range s.GroupBy {
		for _, column := range key.Meaning().Columns() {
			field, _ := column.Origin()
			grouped, keys = append(grouped, column.Relation), append(keys, d.Schema.Keys.Root(field))
		}
	}
	for _, item := range s.Items {
		field, stored := item.Expr.Origin()
		if !stored || slices.Contains(grouped, item.Expr.Relation) ||
			slices.Contains(keys, d.Schema.Keys.Root(field)) ||
			!s.Pins(item.Expr.Relation) {
			continue
		}
		d.doubt(sprintf("it shows just one %s for each group, which may have many", plain(field)),
			"Select only what you group by, and totals.")
		return
	}
}

// emptyRanges finds a BETWEEN whose bounds are the wrong way round, so that it keeps nothing.
func (d *doubter) emptyRanges() {
	for _, e := range d.parts {
		if !e.Is("BETWEEN") || !e.Args[1].IsLiteral() || !e.Args[2].IsLiteral() {
			continue
		}
		from, to := numbersIn(e.Args[1].Text), numbersIn(e.Args[2].Text)
		if !strings.HasPrefix(e.Args[1].Text, "-") && len(from) > 0 && slices.Compare(from, to) > 0 {
			d.doubt("its range ends before it begins", "No value can be "+d.tree.Text(e.Span)+". Use < and > instead.")
			return
		}
	}
}
