package translate

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// relation is an entry of FROM.
type relation struct {
	label   string
	sql     string
	columns []column
	// position gives a row's place in SQLite's scan. It is empty unless the relation is a stored table.
	position string
	rowID    *column
}

func (r *relation) column(name string) (column, bool) {
	at := slices.IndexFunc(r.columns, func(c column) bool { return sameName(c.name, name) })
	if at < 0 {
		return column{}, false
	}
	return r.columns[at], true
}

var joinWords = map[sqltree.JoinKind]string{
	sqltree.Inner: "JOIN", sqltree.Left: "LEFT JOIN", sqltree.Right: "RIGHT JOIN", sqltree.Full: "FULL JOIN",
}

// input fills the scope with a select's relations, and writes its FROM and WHERE.
func (s *scope) input(from *sqltree.Select) (clauses string) {
	declineIf(from.Values || from.Bracketed, "VALUES, or joins in parentheses")
	for _, r := range from.From {
		s.relations = append(s.relations, s.relationOf(r))
	}
	seeing := s.withAliases(from.Items)
	for i, r := range from.From {
		conditions := s.merge(from, i)
		if r.On != nil {
			conditions = append(conditions, seeing.value(r.On).asTruth())
		}
		switch own := s.relations[i].sql; {
		case i == 0:
			clauses = " FROM " + own
		case len(conditions) == 0 && r.Join == sqltree.Inner:
			clauses = sql("%s CROSS JOIN %s", clauses, own)
		default:
			conditions = append(conditions, "true")
			clauses = sql("%s %s %s ON %s", clauses, joinWords[r.Join], own, strings.Join(conditions, " AND "))
		}
	}
	if from.Where != nil {
		clauses = sql("%s WHERE %s", clauses, seeing.value(from.Where).asTruth())
	}
	return clauses
}

// merge returns the conditions of USING or NATURAL for the relation at an index.
func (s *scope) merge(from *sqltree.Select, index int) (conditions []string) {
	written, right := from.From[index], s.relations[index]
	for i, own := range right.columns {
		if !written.Natural &&
			!slices.ContainsFunc(written.Using, func(name string) bool { return sameName(name, own.name) }) {
			continue
		}
		declineIf(keepsRightRows(from), "USING beside a RIGHT or FULL JOIN")
		for _, left := range s.relations[:index] {
			if match, ok := left.column(own.name); ok {
				conditions, right.columns[i].merged = append(conditions, s.compare(match.value, "=", own.value)), true
				break
			}
		}
	}
	return conditions
}

func keepsRightRows(from *sqltree.Select) bool {
	return slices.ContainsFunc(from.From, func(r *sqltree.Relation) bool { return r.Join > sqltree.Left })
}

func (s *scope) relationOf(r *sqltree.Relation) *relation {
	declineIf(r.Arguments != nil || r.Schema != "" || r.Query == nil && r.Table == nil, "a table that is not copied")
	if r.Query != nil {
		declineIf(r.CTE != nil && r.CTE.Name != r.Name && !sameName(r.CTE.Name, r.Name), "a name in another case")
		var names []string
		if r.CTE != nil {
			names = r.CTE.Columns
		}
		return s.derived(r.Label(), s.query(s.tree, r.Query, s.outer), names)
	}
	// In SQLite a CTE also hides a table from the CTEs before it, which the tree does not know.
	declineIf(slices.ContainsFunc(s.tree.Selects, func(other *sqltree.Select) bool {
		return slices.ContainsFunc(other.Query.With, func(cte *sqltree.CTE) bool { return sameName(cte.Name, r.Name) })
	}) || !sameName(r.Table.Name, r.Name), "a name that may not be this table's")
	if r.Table.View {
		return s.view(r)
	}
	copied, ok := s.copied.Tables[r.Table.Name]
	declineIf(!ok, "a table that is not copied")
	table := storedTable(s.newName(), r.Table, copied)
	table.label = r.Label()
	return table
}

func (s *scope) view(r *sqltree.Relation) *relation {
	tree, err := sqltree.Parse(r.Table.Query(), s.copied.Catalog, s.tree.Dialect)
	declineIf(err != nil, "a view that cannot be read")
	var names []string
	for _, c := range r.Table.Columns {
		names = append(names, c.Name)
	}
	return s.derived(r.Label(), s.query(tree, tree.Root, nil), names)
}

func (s *scope) derived(label string, inner rows, names []string) *relation {
	declineIf(names != nil && len(names) != len(inner.columns), "columns that SQLite counts otherwise")
	r := &relation{label: label, sql: sql("(%s) AS %s", inner.sql, s.newName())}
	for i, c := range inner.columns {
		if names != nil {
			c.name = names[i]
		}
		r.columns = append(r.columns, column{value: c.value, name: c.name})
	}
	return r
}

func storedTable(alias string, table *source.Table, copied Table) *relation {
	r := &relation{sql: copied.Name + " AS " + alias, position: alias + ".rowid"}
	for i, contents := range copied.Columns {
		c := column{value: stored(alias, i, contents), isKey: true}
		if i == len(table.Columns) {
			c.affinity, r.rowID = integerAffinity, &c
			break
		}
		declared := table.Columns[i]
		c.name, c.isKey = declared.Name, source.Field{Table: table, Column: &declared}.IsKey() && !contents.HasNulls
		c.affinity, c.collated = affinityOf(declared.Type), declared.Collation != ""
		// The affinity of ANY depends on whether the table is STRICT.
		c.opaque = c.opaque || sameName(declared.Type, "any")
		r.columns = append(r.columns, c)
	}
	return r
}
