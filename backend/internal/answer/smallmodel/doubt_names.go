package smallmodel

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/joins"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// covers reports whether every word of a name is in the name of some table or column that the query uses.
func (d *doubter) covers(name string) bool {
	var used []string
	for _, s := range d.tree.Selects {
		for _, table := range s.Tables() {
			used = append(used, words.Squash(table.Name))
			for _, field := range table.Fields() {
				if slices.Contains(d.fields, field) || slices.ContainsFunc(
					s.Items, func(item *sqltree.Item) bool { return item.Expr.Kind == sqltree.Star }) {
					used = append(used, words.Squash(field.Column.Name))
				}
			}
		}
	}
	return !slices.ContainsFunc(words.Stems(name), func(stem string) bool {
		return !slices.ContainsFunc(used, func(squashed string) bool { return strings.Contains(squashed, stem) }) &&
			stem != "of"
	})
}

// missingColumns finds a column that the question names and the query does not use.
func (d *doubter) missingColumns() {
	var doubted []string
	for _, field := range d.Reading.Fields {
		name := words.Squash(field.Column.Name)
		isOperation := slices.Contains([]string{
			"average", "total", "count", "number", "highest", "lowest", "year", "month", "order",
		}, name)
		inValue := slices.ContainsFunc(d.Reading.Values, func(value schema.NamedValue) bool {
			return strings.Contains(words.Squash(value.Phrase), name)
		})
		namesTable := slices.ContainsFunc(d.Reading.Tables, func(table *source.Table) bool {
			return words.Squash(table.Name) == name
		})
		spelled := d.Reading.Spells(field.Column.Name)
		used := slices.ContainsFunc(d.fields, func(used source.Field) bool {
			return strings.Contains(words.Squash(used.Table.Name+" "+used.Column.Name), name)
		})
		covered := d.covers(field.Column.Name) &&
			(used || !spelled || len(words.Stems(field.Column.Name)) == 1 || d.Schema.Keys.IsIdentifier(field))
		if isOperation || inValue || namesTable || covered || !spelled && d.Schema.Keys.IsIdentifier(field) ||
			slices.Contains(doubted, name) {
			continue
		}
		// Where several columns share the name, the one in a table that the query reads is meant.
		if at := slices.IndexFunc(d.Reading.Fields, func(other source.Field) bool {
			return words.Squash(other.Column.Name) == name && slices.Contains(d.root.Tables(), other.Table)
		}); at >= 0 {
			field = d.Reading.Fields[at]
		} else if !d.Reading.NamesTable(field.Table) && !spelled {
			continue
		}
		doubted = append(doubted, name)
		d.doubt("it does not use "+plain(field), "Use "+d.spell(field)+" too.")
	}
}

// missingTables finds a table that the question names and that the query neither uses nor refers to.
func (d *doubter) missingTables() {
	for _, table := range d.Reading.Tables {
		referred := slices.ContainsFunc(d.fields, func(field source.Field) bool {
			return d.Schema.Keys.Root(field).Table == table
		})
		if d.asks(cueNegating) || d.groups() {
			// A question about which rows are missing, or how many there are, can be answered from a table
			// that refers to this one.
			referred = referred || slices.ContainsFunc(d.Schema.Keys.Links(table), func(link joins.Link) bool {
				return d.anySelect(func(s *sqltree.Select) bool {
					return slices.Contains(s.Tables(), link.Child[0].Table)
				})
			})
		}
		if d.Reading.Spells(table.Name) && !referred && !d.covers(table.Name) {
			d.doubt("it does not look at "+things(table), "Use the table "+d.Schema.Dialect.QuoteTable(table)+".")
		}
	}
}

// bareKeys finds a result that gives a thing's number, where the question asks which thing it is.
func (d *doubter) bareKeys() {
	rows := d.outcome.Rows
	field, stored := d.root.Items[0].Expr.Origin()
	if !stored || len(rows) == 0 ||
		slices.ContainsFunc(rows[0], func(cell source.Value) bool { return cell.Kind == source.Text }) ||
		slices.ContainsFunc([]string{"id", "code", "identifier", "key"}, d.Reading.Says) {
		return
	}
	for _, table := range d.Reading.Tables {
		name := words.Squash(table.Name)
		identifies := d.Schema.Keys.IsIdentifier(field) && d.Schema.Keys.Root(field).Table == table ||
			words.Squash(field.Column.Name) == name && field.Table != table
		label := slices.IndexFunc(table.Fields(), schema.IsLabel)
		if !identifies || label < 0 || !d.Reading.Spells("which "+table.Name) && !d.Reading.Spells("what "+table.Name) {
			continue
		}
		d.doubt(sprintf("it gives a number in place of the %s’s name", thing(table)),
			"Select "+d.spell(table.Fields()[label])+" too.")
		return
	}
}

// unaskedColumns finds a total, a comparison or a ranking that goes by an id.
func (d *doubter) unaskedColumns() {
	var measured []*sqltree.Expr
	for _, s := range d.tree.Selects {
		for _, order := range s.Ordering() {
			measured = append(measured, order.Expr)
		}
	}
	for _, e := range d.parts {
		if e.Is("SUM", "AVG", "MIN", "MAX", "<", "<=", ">", ">=") && len(e.Args) > 0 {
			measured = append(measured, e.Args[0])
		}
	}
	for _, e := range measured {
		field, stored := e.Origin()
		if stored && !d.Reading.Touches(field) && d.Schema.Keys.IsIdentifier(field) && !d.Reading.Says("id") {
			d.doubt("it goes by "+plain(field)+", which you did not ask about",
				d.spell(field)+" is only an id. Go by what the question names.")
			return
		}
	}
}

// unrelatedQuestion finds a question that shares no word with the database.
func (d *doubter) unrelatedQuestion() {
	touched := slices.ContainsFunc(d.fields, d.Reading.Touches)
	if len(d.Reading.Tables) == 0 && !touched {
		d.doubt("nothing in it matches a name in this data",
			"If the tables cannot answer the question, reply CANNOT: and why.")
	}
}
