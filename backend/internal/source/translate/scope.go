package translate

import (
	"regexp"
	"slices"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// scope is what the names in one clause of a select can stand for. The tree's own binding of columns is not used,
// because it is meant for checks and takes some liberties.
type scope struct {
	*translator
	tree      *sqltree.Tree
	relations []*relation
	// aliases holds the select list, in the clauses that may use its names.
	aliases []*sqltree.Item
	// group is set in the clauses that are worked out once for each group.
	group *grouping
	outer *scope
}

// column is a named value. A relation's column is merged if USING or NATURAL has made it one with an earlier column.
type column struct {
	value
	name   string
	merged bool
	// isKey marks a column whose value is never the same in two rows of its table.
	isKey bool
}

// reference is what a name stands for: a relation's column, or an item of a select list.
type reference struct {
	column
	relation *relation
	item     *sqltree.Item
	scope    *scope
}

func (s *scope) eachRow() *scope {
	plain := *s
	plain.group = nil
	return &plain
}

func (s *scope) withAliases(items []*sqltree.Item) *scope {
	changed := *s
	changed.aliases = items
	return &changed
}

// resolve searches as SQLite does: columns, then a row id, then aliases, and then the same in the outer select.
func (s *scope) resolve(e *sqltree.Expr) (reference, bool) {
	for ; s != nil; s = s.outer {
		named := slices.DeleteFunc(slices.Clone(s.relations), func(r *relation) bool {
			return e.Qualifier != "" && !sameName(e.Qualifier, r.label)
		})
		for _, r := range named {
			if found, ok := r.column(e.Text); ok {
				return reference{column: found, relation: r, scope: s}, true
			}
		}
		if slices.Contains([]string{"rowid", "_rowid_", "oid"}, foldName(e.Text)) && len(named) > 0 {
			declineIf(len(named) > 1 || named[0].rowID == nil, "the row id of what has none")
			return reference{column: *named[0].rowID, relation: named[0], scope: s}, true
		}
		for _, item := range s.aliases {
			if e.Qualifier == "" && item.Alias != "" && sameName(item.Alias, e.Text) {
				return reference{item: item, scope: s}, true
			}
		}
	}
	return reference{}, false
}

// madeUpName matches the names that SQLite gives to a subquery's columns when their own will not do.
var madeUpName = regexp.MustCompile(`(?i):\d+$|^column\d+$`)

// named translates a column, or a word in double quotes, which is a string if nothing has that name.
func (s *scope) named(e *sqltree.Expr) value {
	declineIf(madeUpName.MatchString(e.Text), "a name that SQLite may have made up")
	switch found, ok := s.resolve(e); {
	case !ok:
		declineIf(!e.IsDoubleQuoted(), "an unknown name")
		return constant(source.TextValue(e.Text))
	case found.item != nil:
		return found.scope.withAliases(nil).anyValue(found.item.Expr)
	default:
		return found.scope.read(found.relation, found.value)
	}
}

// read returns the value of a relation's column in this scope's clause.
func (s *scope) read(r *relation, v value) value {
	if s.group != nil {
		return s.group.column(r, v)
	}
	return v
}
