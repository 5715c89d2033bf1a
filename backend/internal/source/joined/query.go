package joined

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/columnnames"
	"sqlqueryagent/backend/internal/source/conceal"
	"sqlqueryagent/backend/internal/source/guard"
	"sqlqueryagent/backend/internal/source/sqltree"
)

var errUnread = &source.QueryError{
	Fault: source.Syntax,
	Message: "Across several sources only a SELECT in plain SQL can run, and this one could not be read. " +
		"Write it more simply.",
}

func (s *Source) Query(ctx context.Context, sql string, sink source.Sink) error {
	statement, err := guard.Read(s.Dialect().Syntax, sql)
	if err != nil {
		return err
	}
	now := s.latest.Load()
	if now == nil {
		if now, err = s.survey(ctx); err != nil {
			return err
		}
	}
	if s.whole != nil {
		if err := conceal.Check(s.whole.latest.Load().catalog, now.catalog, s.Dialect(), sql); err != nil {
			return err
		}
	}
	tree, err := sqltree.Parse(statement.Query, now.catalog, s.Dialect())
	if err != nil {
		return errUnread
	}
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	q := &joining{Source: s, layout: now, tree: tree, isExplained: statement.Tokens[0].Is("EXPLAIN")}
	sink = columnnames.Rename(sink, sql, s.Dialect())
	err = q.run(ctx, sink)
	// A worker that was stopped has lost its tables, which shows only when they are next used.
	if failure, ok := errors.AsType[*source.QueryError](err); ok && failure.Fault == source.UnknownTable &&
		strings.HasPrefix(failure.Name, storedPrefix) {
		s.held = nil
		return q.run(ctx, sink)
	}
	return err
}

// joining is one query.
type joining struct {
	*Source
	*layout
	tree *sqltree.Tree
	// isExplained is set if the query is only to be compiled, so that no row is read.
	isExplained bool
}

func (q *joining) run(ctx context.Context, sink source.Sink) error {
	store, err := q.tidyStore(q.layout)
	if err != nil {
		return err
	}
	var edits []sqltree.Edit
	var used []string
	for _, s := range q.tree.Selects {
		for _, r := range s.From {
			table, err := q.tableOf(r)
			if err != nil {
				return err
			}
			if table == nil {
				continue
			}
			rows, err := q.rowsOf(ctx, store, q.wantOf(ctx, store, r, table))
			if err != nil {
				return err
			}
			if r.Alias == "" {
				rows += " AS " + source.Quoted(r.Name, `"`)
			}
			if edits = append(edits, sqltree.Edit{Span: r.NameSpan, Text: rows}); !slices.Contains(used, table.Source) {
				used = append(used, table.Source)
			}
		}
	}
	sql := q.tree.Edited(append(edits, q.withoutSchemas()...)...)
	if q.isExplained {
		sql = "EXPLAIN " + sql
	}
	if len(used) > 0 {
		source.TellRoute(ctx, source.Route{
			Engine: q.Dialect().Name, Note: "This ran in DuckDB, on rows read from " + words.List(used, "and") + ".",
		})
	}
	return store.Query(ctx, sql, sink)
}

// tableOf returns the stored table that a relation reads, or nil if it reads none.
func (q *joining) tableOf(r *sqltree.Relation) (*source.Table, error) {
	if r.Query != nil || r.Recursive || strings.HasSuffix(q.tree.Text(r.NameSpan), ")") {
		return nil, nil
	}
	// The tree leaves a table unbound if its columns are renamed, or if it is read within a CTE of the same name.
	switch table := q.catalog.In(r.Schema, r.Name); {
	case table == nil || r.Catalog != "":
		return nil, &source.QueryError{Fault: source.UnknownTable, Name: r.Name, Message: "no such table: " + r.Name}
	case table.Error != "":
		return nil, &source.QueryError{Fault: source.Failed, Message: table.Name + " cannot be read. " + table.Error}
	default:
		return table, nil
	}
}

// withoutSchemas drops the schema from each schema.table.column, because a subquery has taken the table's place.
func (q *joining) withoutSchemas() (edits []sqltree.Edit) {
	for _, s := range q.tree.Selects {
		for e := range s.All() {
			r := e.Relation
			if e.Kind == sqltree.Column && e.Qualifier != "" && r != nil && r.Schema != "" && r.Alias == "" {
				name := fmt.Sprintf("(%s.%s)", source.Quoted(r.Name, `"`), source.Quoted(e.Text, `"`))
				edits = append(edits, sqltree.Edit{Span: e.Span, Text: name})
			}
		}
	}
	return edits
}
