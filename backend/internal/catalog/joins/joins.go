// Package joins knows how a database's tables join to each other. A Map holds the declared foreign keys and those that
// package profile found in the data. It finds paths between tables, and can guess a join from a column's name.
package joins

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

// Link says that the Child columns hold values of the Parent columns.
type Link struct{ Child, Parent []source.Field }

// Joins reports whether the link is between the two tables, in either direction.
func (l Link) Joins(a, b *source.Table) bool {
	child, parent := l.Child[0].Table, l.Parent[0].Table
	return child == a && parent == b || child == b && parent == a
}

// Across returns the table at the other end from the given one.
func (l Link) Across(table *source.Table) *source.Table {
	if l.Child[0].Table == table {
		return l.Parent[0].Table
	}
	return l.Child[0].Table
}

// Map holds a catalogue's links. It does not change once made.
type Map struct {
	links   map[*source.Table][]Link
	parents map[source.Field]source.Field
	// byTable and byKey find a table's key column by the table's name and by the key's
	// own name. Both names have been through words.Squash.
	byTable map[string]source.Field
	byKey   map[string][]source.Field
}

// New builds the map from the catalogue's declared keys and from found, which holds undeclared keys by table name.
func New(catalog *source.Catalog, found map[string][]source.ForeignKey) *Map {
	m := &Map{
		links: map[*source.Table][]Link{}, parents: map[source.Field]source.Field{},
		byTable: map[string]source.Field{}, byKey: map[string][]source.Field{},
	}
	named := map[string]*source.Table{}
	for i := range catalog.Tables {
		named[catalog.Tables[i].Name] = &catalog.Tables[i]
	}
	for i := range catalog.Tables {
		table := &catalog.Tables[i]
		for _, key := range slices.Concat(table.ForeignKeys, found[table.Name]) {
			m.add(Link{fields(table, key.Columns), fields(named[key.Table], key.References)})
		}
		if key, ok := Of(table); ok {
			name := words.Squash(key.Column.Name)
			m.byTable[words.Squash(table.Bare())], m.byKey[name] = key, append(m.byKey[name], key)
		}
	}
	return m
}

func fields(table *source.Table, names []string) []source.Field {
	var found []source.Field
	for _, name := range names {
		if table == nil || table.Column(name) == nil {
			return nil
		}
		found = append(found, source.Field{Table: table, Column: table.Column(name)})
	}
	return found
}

func (m *Map) add(link Link) {
	if len(link.Child) == 0 || len(link.Child) != len(link.Parent) {
		return
	}
	child, parent := link.Child[0].Table, link.Parent[0].Table
	if m.links[child] = append(m.links[child], link); parent != child {
		m.links[parent] = append(m.links[parent], link)
	}
	for i, field := range link.Child {
		m.parents[field] = link.Parent[i]
	}
}

// Of returns the one column that identifies a table's rows: its primary key or, in a
// table that declares none, a column called id or named after the table.
func Of(table *source.Table) (source.Field, bool) {
	declared := table.PrimaryKey()
	for _, field := range table.Fields() {
		if len(declared) == 1 && field.Column.PrimaryKey {
			return field, true
		}
		if len(declared) == 0 && !table.View &&
			slices.Contains([]string{"id", words.Squash(table.Bare()) + "id"}, words.Squash(field.Column.Name)) {
			return field, true
		}
	}
	return source.Field{}, false
}

// Links lists the links that begin or end at a table.
func (m *Map) Links(table *source.Table) []Link { return m.links[table] }

// Parent returns the column whose values a field is known to hold.
func (m *Map) Parent(field source.Field) (source.Field, bool) {
	parent, ok := m.parents[field]
	return parent, ok
}

var keyWords = []string{"id", "key", "code", "no", "number", "ref", "fk", "uuid"}

// Guess returns the key of another table that a column's name suggests, as customer_id suggests customers.
func (m *Map) Guess(field source.Field) (source.Field, bool) {
	parts := words.Stems(field.Column.Name)
	if len(parts) == 0 || m.IsCount(field) {
		return source.Field{}, false
	}
	stem := parts
	if slices.Contains(keyWords, parts[len(parts)-1]) {
		stem = parts[:len(parts)-1]
	}
	for from := range stem {
		ending := strings.Join(stem[from:], "")
		for _, name := range []string{ending, strings.TrimSuffix(ending, "id")} {
			if key, ok := m.byTable[name]; ok {
				return key, key.Table != field.Table
			}
		}
	}
	if namesakes := m.byKey[strings.Join(parts, "")]; len(stem) > 0 && len(namesakes) == 1 {
		return namesakes[0], namesakes[0].Table != field.Table
	}
	return source.Field{}, false
}

// IsCount reports whether a column's name says how many rows of a table there are, as "Target customers" does. Such
// numbers are small, and so they are among that table's ids by chance.
func (m *Map) IsCount(field source.Field) bool {
	parts := words.Split(field.Column.Name)
	if len(parts) == 0 || m.IsIdentifier(field) {
		return false
	}
	last := parts[len(parts)-1]
	_, namesTable := m.byTable[words.Singular(last)]
	return namesTable && words.Singular(last) != last
}

// IsIdentifier reports whether a column identifies something, and so is not an amount.
func (m *Map) IsIdentifier(field source.Field) bool {
	parts := words.Split(field.Column.Name)
	_, refers := m.parents[field]
	return refers || field.Column.PrimaryKey || len(parts) > 0 && parts[len(parts)-1] == "id"
}

// Root follows a field's known links from parent to parent, and returns the last field.
func (m *Map) Root(field source.Field) source.Field {
	for range len(m.parents) {
		// The loop is bounded because links may run in a circle.
		parent, ok := m.parents[field]
		if !ok {
			break
		}
		field = parent
	}
	return field
}

// maxPath is how many links a path may have.
const maxPath = 4

// Path returns the fewest links that lead from any of the given tables to the goal, in that order.
func (m *Map) Path(from []*source.Table, goal *source.Table) ([]Link, bool) {
	paths := map[*source.Table][]Link{}
	for _, table := range from {
		paths[table] = nil
	}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		table := queue[0]
		if table == goal {
			return paths[table], true
		}
		for _, link := range m.links[table] {
			next := link.Across(table)
			if _, seen := paths[next]; !seen && len(paths[table]) < maxPath {
				paths[next], queue = append(slices.Clip(paths[table]), link), append(queue, next)
			}
		}
	}
	return nil, false
}
