package service

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/answer/privacy"
	"sqlqueryagent/backend/internal/app/audit"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/catalog/profile"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/query"
)

// view is a database as a model sees it: opened, and profiled, without the hidden columns.
type view struct {
	hidden   []source.ColumnName
	source   source.Source
	profiler *profile.Profiler
	memory   *query.Memory
}

// visible returns the view that enforces an assessment. If the hidden columns have changed, it closes the earlier
// view, which ends that view's queries.
func (d *Database) visible(ctx context.Context, a assessment) (*view, error) {
	if a.Unreadable != nil {
		return nil, a.Unreadable
	}
	hidden := withReferrers(a.Hidden, a.whole)
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.view != nil && slices.Equal(d.view.hidden, hidden) {
		return d.view, nil
	}
	src, name, memory := d.source, d.cacheName(), d.memory
	if len(hidden) > 0 {
		var err error
		if src, err = d.without(ctx, hidden); err != nil {
			return nil, err
		}
		name += fmt.Sprintf("%q", hidden)
		memory = query.NewMemory(d.service.profilesDir(), name)
	}
	d.closeView()
	d.view = &view{hidden, src, profile.NewProfiler(src, d.service.profilesDir(), name), memory}
	return d.view, nil
}

// profilesDir is the folder for what has been learnt of each database's data.
func (s *Service) profilesDir() string { return filepath.Join(s.config.CacheDir(), "profiles") }

// cacheName tells the database apart from others in that folder, and from itself with other sources joined.
func (d *Database) cacheName() string {
	return strings.Join(append([]string{d.Location}, d.Joined()...), "\x00")
}

// withReferrers adds the foreign keys that refer to hidden columns, because they hold the same values.
func withReferrers(hidden []source.ColumnName, whole *source.Catalog) []source.ColumnName {
	all := slices.Clone(hidden)
	for i := 0; i < len(all); i++ {
		for _, table := range whole.Tables {
			for _, key := range table.ForeignKeys {
				at := slices.Index(key.References, all[i].Column)
				if key.Table != all[i].Table || at < 0 {
					continue
				}
				name := source.ColumnName{Table: table.Name, Column: key.Columns[at]}
				if !slices.Contains(all, name) {
					all = append(all, name)
				}
			}
		}
	}
	return all
}

// closeView closes the current view, if there is one. The caller must hold d.mu.
func (d *Database) closeView() {
	if d.view == nil {
		return
	}
	d.view.profiler.Close()
	if len(d.view.hidden) > 0 {
		// The source has only been read, so a failure to close it loses nothing.
		_ = d.view.source.Close()
	}
}

// shared is what one run may show to a model.
type shared struct {
	policy privacy.Policy
	// doubts say why the policy shares less than the user chose.
	doubts []string
	runner *query.Runner
	screen knowledge.Screen
	// heldDefinitions holds the path of each definition that is kept from the model.
	heldDefinitions [][]string
}

// share returns what a model may see now. The runner records its statements in the audit log, and share fails if
// that log cannot be written.
func (d *Database) share(ctx context.Context, log audit.Log) (s shared, err error) {
	a, err := d.assess(ctx, false)
	if err != nil {
		return s, err
	}
	seen, err := d.visible(ctx, a)
	if err != nil {
		return s, err
	}
	s = shared{policy: a.Enforced(), doubts: a.Doubts}
	if s.runner, err = d.runner(ctx, seen.source, seen.profiler.Current(ctx)); err != nil {
		return s, err
	}
	if a.guarded {
		if !holdsAll(a.whole, s.runner.Schema.Catalog) {
			return s, problem.New(problem.BadFile, "The tables were changed while they were being read. Ask again.")
		}
		s.screen = knowledge.NewScreen(a.Hidden, a.whole, s.runner.Schema)
	}
	if len(seen.hidden) == 0 {
		a.whole = nil
	}
	if err := d.define(&s, a.whole); err != nil {
		return s, err
	}
	s.runner.Record, s.runner.Memory = log.Record, seen.memory
	return s, log.Check()
}

// holdsAll reports whether the catalogue that was assessed has every column that a model is about to see.
func holdsAll(assessed, visible *source.Catalog) bool {
	known := map[source.ColumnName]bool{}
	for _, table := range assessed.Tables {
		for _, column := range table.Columns {
			known[source.ColumnName{Table: table.Name, Column: column.Name}] = true
		}
	}
	return !slices.ContainsFunc(visible.Tables, func(table source.Table) bool {
		return slices.ContainsFunc(table.Columns, func(column source.Column) bool {
			return !known[source.ColumnName{Table: table.Name, Column: column.Name}]
		})
	})
}

func (d *Database) auditLog() audit.Log {
	return audit.Log{Path: d.service.config.Extras().AuditLog, Database: d.Location}
}
