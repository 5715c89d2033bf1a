package query

import (
	"context"
	"sync"
	"time"

	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/verify"
)

const (
	// checkTime is what the checks may take beyond twice the query's own time.
	checkTime = 3 * time.Second
	// headStart is how long a query on a file runs alone. After that, a second worker is worth its start.
	headStart = 50 * time.Millisecond
)

// checks are those of one query. They run beside a slow one, and after any other.
type checks struct {
	started time.Time
	timeout time.Duration
	result  func() (*sqltree.Tree, verify.Report)
	cancel  func()
	early   *time.Timer
}

func (r *Runner) prepareChecks(ctx context.Context, sql, question string) *checks {
	ctx, cancel := context.WithCancel(ctx)
	c := &checks{started: time.Now(), timeout: r.Timeout, cancel: cancel}
	c.result = sync.OnceValues(func() (*sqltree.Tree, verify.Report) {
		tree, err := r.Schema.Parse(sql)
		if err != nil {
			return nil, verify.Report{Incomplete: true}
		}
		if r.DryRun { // the checks would read the data
			return tree, verify.Report{Incomplete: true}
		}
		return tree, verify.Check(ctx, verify.Subject{
			Source: r.Source, Keys: r.Schema.Keys, Tree: tree, Question: question, Budget: 2 * r.Timeout,
		})
	})
	c.early = time.AfterFunc(headStart, func() {
		if !r.Schema.Dialect.Remote { // a server has other people's work to do
			c.result()
		}
	})
	return c
}

func (c *checks) stop() {
	c.early.Stop()
	c.cancel()
}

// finish is for a query that has run.
func (c *checks) finish(outcome *Outcome) {
	deadline := time.AfterFunc(min(checkTime+2*time.Since(c.started), c.timeout), c.cancel)
	defer deadline.Stop()
	tree, report := c.result()
	outcome.Tree, outcome.Findings, outcome.Checked = tree, report.Findings, !report.Incomplete
	outcome.Caveats = append(outcome.Caveats, report.Caveats...)
	for _, finding := range report.Findings {
		outcome.Warnings = append(outcome.Warnings, Warning{finding.Kind, finding.Message})
	}
}
