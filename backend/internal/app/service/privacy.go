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
}

func policyFile(place knowledge.Place) string { return filepath.Join(place.Own, "privacy.json") }

// Policy returns what a model may see now: the stored choices combined with the flags. It reads the choices
// each time, because another program may have changed them.
func (d *Database) Policy() (privacy.Policy, error) {
	policy, err := privacy.Load(policyFile(d.place))
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.flagged.Share != "" {
		policy.Share = d.flagged.Share
	}
	hidden := slices.Concat(policy.Hidden, d.flagged.Hidden)
	slices.SortFunc(hidden, func(a, b source.ColumnName) int {
		return strings.Compare(a.Table+"\x00"+a.Column, b.Table+"\x00"+b.Column)
	})
	policy.Hidden = append([]source.ColumnName{}, slices.Compact(hidden)...)
	return policy, err
}

// SetPolicy stores a policy. From then on it applies in place of any flag.
func (d *Database) SetPolicy(policy privacy.Policy) error {
	if err := policy.Save(policyFile(d.place)); err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.flagged = privacy.Policy{}
	return nil
}

// visible returns the policy in force, and the view that enforces it. If the hidden columns have changed, it
// closes the earlier view, which ends that view's queries.
func (d *Database) visible(ctx context.Context) (privacy.Policy, *view, error) {
	policy, err := d.Policy()
	if err != nil {
		return policy, nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.view != nil && slices.Equal(d.view.hidden, policy.Hidden) {
		return policy, d.view, nil
	}
	src, name := d.source, d.Location
	if len(policy.Hidden) > 0 {
		if src, err = d.without(ctx, policy.Hidden); err != nil {
			return policy, nil, err
		}
		name += fmt.Sprintf("%q", policy.Hidden)
	}
	d.closeView()
	profiles := filepath.Join(d.service.config.CacheDir(), "profiles")
	d.view = &view{policy.Hidden, src, profile.NewProfiler(src, profiles, name)}
	return policy, d.view, nil
}

// sharedRunner returns a Runner that reads only what a model may see, and records its statements in the audit
// log. It fails if that log cannot be written.
func (d *Database) sharedRunner(ctx context.Context, log audit.Log) (privacy.Policy, *query.Runner, error) {
	policy, seen, err := d.visible(ctx)
	if err != nil {
		return policy, nil, err
	}
	runner, err := d.runner(ctx, seen.source, seen.profiler.Current(ctx))
	if err != nil {
		return policy, nil, err
	}
	runner.Record = log.Record
	return policy, runner, log.Check()
}

func (d *Database) auditLog() audit.Log {
	return audit.Log{Path: d.service.config.Extras().AuditLog, Database: d.Location}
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

// columnsNamed finds the columns that --hide names: table.column, or a bare name in every table. A name that
// matches nothing is an error, because the user would believe that something was hidden.
func (d *Database) columnsNamed(ctx context.Context, names []string) (columns []source.ColumnName, err error) {
	if len(names) == 0 {
		return nil, nil
	}
	tables, err := d.Schema(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		name = strings.TrimSpace(name)
		before := len(columns)
		for _, table := range tables.Tables {
			for _, column := range table.Columns {
				if strings.EqualFold(name, column.Name) || strings.EqualFold(name, table.Name+"."+column.Name) {
					columns = append(columns, source.ColumnName{Table: table.Name, Column: column.Name})
				}
			}
		}
		if len(columns) == before {
			return nil, problem.New(problem.BadSetting,
				"--hide names %q, which is no column of this database. "+
					"Write table.column; 'sql-agent schema' lists them.", name)
		}
	}
	return columns, nil
}
