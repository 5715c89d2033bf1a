// Package columnnames names a result's columns as SQLite would, where another engine gives ?column?, _col0 or round.
package columnnames

import (
	"context"
	"slices"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// Source names each column that is worked out, and has no alias, by its expression.
type Source struct{ source.Source }

func (s Source) Query(ctx context.Context, sql string, sink source.Sink) error {
	return s.Source.Query(ctx, sql, renaming{sink, sql, s.Dialect()})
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
	if len(items) == len(columns) &&
		!slices.ContainsFunc(items, func(item *sqltree.Item) bool { return item.Expr.Kind == sqltree.Star }) {
		for i, item := range items {
			if isCastColumn := item.Expr.Kind == sqltree.Cast &&
				item.Expr.Args[0].Text == columns[i]; item.Name() == "" && !isCastColumn {
				columns[i] = tree.Text(item.Span)
			}
		}
	}
	return r.Sink.Begin(columns)
}
