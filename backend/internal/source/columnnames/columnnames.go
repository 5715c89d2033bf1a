// Package columnnames gives readable names to the computed columns of a result. SQLite names such a column by its
// expression, while other engines call it ?column?, _col0 or round. This package makes them all follow SQLite.
package columnnames

import (
	"context"
	"slices"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// Source wraps a source so that each computed column without an alias is named by its expression.
type Source struct{ source.Source }

func (s Source) Query(ctx context.Context, sql string, sink source.Sink) error {
	return s.Source.Query(ctx, sql, Rename(sink, sql, s.Dialect()))
}

// Rename wraps the sink of one statement as Source does.
func Rename(sink source.Sink, sql string, dialect source.Dialect) source.Sink {
	return renaming{sink, sql, dialect}
}

type renaming struct {
	source.Sink
	sql     string
	dialect source.Dialect
}

func (r renaming) Begin(columns []string) error {
	tree, err := sqltree.Parse(r.sql, &source.Catalog{}, r.dialect)
	if err != nil {
		return r.Sink.Begin(columns)
	}
	items := tree.Root.Selects[0].Items
	hasStar := slices.ContainsFunc(items, func(item *sqltree.Item) bool { return item.Expr.Kind == sqltree.Star })
	if len(items) == len(columns) && !hasStar {
		for i, item := range items {
			isCastColumn := item.Expr.Kind == sqltree.Cast && item.Expr.Args[0].Text == columns[i]
			if item.Name() == "" && !isCastColumn {
				columns[i] = tree.Text(item.Span)
			}
		}
	}
	return r.Sink.Begin(columns)
}
