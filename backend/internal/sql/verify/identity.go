package verify

import (
	"cmp"
	"fmt"
	"strings"

	"sqlqueryagent/backend/internal/source/sqltree"
)

// identity says how to tell apart the stored rows behind a value.
type identity struct {
	// terms are SQL expressions that together identify one row. They only work once edits are made to the query.
	terms []string
	edits []sqltree.Edit
	// owner is the relation that the rows belong to.
	owner *sqltree.Relation
	// mayRepeat is false where keys rule out that a join repeats those rows.
	mayRepeat bool
}

// identify finds the rows that the columns come from, through subqueries that only pass rows on. It has
// describe write the terms for each relation at which it stops.
func (c *checker) identify(
	s *sqltree.Select, columns []*sqltree.Expr, describe func(*sqltree.Relation) identity,
) (id identity) {
	var owners []*sqltree.Relation
	for _, r := range s.From {
		var behind []*sqltree.Expr
		inner, owns := r.Transparent(), false
		for _, column := range columns {
			if column.Relation == r {
				if owns = true; inner != nil {
					behind = append(behind, valueColumns(r.Output(column.Text))...)
				}
			}
		}
		if !owns {
			continue
		}
		part := describe(r)
		if len(behind) > 0 && c.aliases < maxAliases {
			part = c.identify(inner, behind, describe)
			for i, term := range part.terms {
				alias := c.newAlias()
				part.edits = append(part.edits,
					sqltree.Insert(inner.Items[len(inner.Items)-1].End, ", "+term+" AS "+alias))
				part.terms[i] = c.column(r, alias)
			}
		}
		owners = append(owners, r)
		id = identity{
			append(id.terms, part.terms...), append(id.edits, part.edits...), cmp.Or(id.owner, part.owner),
			id.mayRepeat || part.mayRepeat,
		}
	}
	id.mayRepeat = id.owner != nil && (id.mayRepeat || !s.Pins(owners...))
	return id
}

// maxAliases bounds the search in identify, which would double at each step through a chain of CTEs that each
// read the one before twice.
const maxAliases = 200

// rowIdentity identifies a relation's rows by its primary key, by the engine's row id, or else by numbering them.
func (c *checker) rowIdentity(r *sqltree.Relation) identity {
	id := identity{owner: r}
	var names []string
	if r.Table != nil && !r.Table.View {
		if names = r.Table.PrimaryKey(); len(names) == 0 && c.dialect.RowID != "" {
			names = []string{c.dialect.RowID}
		}
	}
	if r.Arguments != nil {
		return identity{}
	}
	if len(names) == 0 {
		names = []string{c.newAlias()}
		numbered := fmt.Sprintf("(SELECT %s, row_number() OVER () AS %s FROM %s AS numbered) AS %s",
			c.allColumns(r), names[0], c.Tree.Text(r.NameSpan), c.quote(cmp.Or(r.Label(), names[0])))
		id.edits = []sqltree.Edit{{Span: r.Span, Text: numbered}}
	}
	for _, name := range names {
		id.terms = append(id.terms, c.column(r, name))
	}
	return id
}

// allColumns names a stored table's columns, since * would take in those that are hidden.
func (c *checker) allColumns(r *sqltree.Relation) string {
	if r.Table == nil {
		return "*"
	}
	var names []string
	for _, column := range r.Table.Columns {
		names = append(names, c.quote(column.Name))
	}
	return strings.Join(names, ", ")
}

// beside writes terms about the stored rows that a total takes its amount from, such as their other columns.
func (c *checker) beside(s *sqltree.Select, total *sqltree.Expr, terms func(*sqltree.Relation) []string) identity {
	if len(total.Args) == 0 || c.isCorrelated(s, s.FromSpan) {
		return identity{}
	}
	return c.identify(s, valueColumns(total.Args[0]), func(r *sqltree.Relation) identity {
		if r.Table == nil {
			return identity{}
		}
		return identity{terms: terms(r), owner: r}
	})
}
