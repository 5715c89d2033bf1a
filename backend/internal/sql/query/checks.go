package query

import (
	"context"
	"strings"
	"sync"
	"time"

	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/verify"
)

const (
	// checkTime is what the checks may take beyond twice the query's own time.
	checkTime = 3 * time.Second
	// headStart is how long a query on a file runs alone. For a query that takes longer, it pays to start
	// a second worker for the checks.
	headStart = 50 * time.Millisecond
)

// checks are the checks of one query. They run beside a slow query, and after a quick one.
type checks struct {
	started time.Time
	timeout time.Duration
	result  func() (*sqltree.Tree, verify.Report)
	cancel  func()
	early   *time.Timer
	// ran is closed once the query has run, and outcome is set.
	ran     chan struct{}
	outcome *Outcome
}

func (r *Runner) prepareChecks(ctx context.Context, sql string, questions []string) *checks {
	ctx, cancel := context.WithCancel(ctx)
	c := &checks{started: time.Now(), timeout: r.Timeout, cancel: cancel, ran: make(chan struct{})}
	rows := func() ([][]source.Value, bool) {
		select {
		case <-c.ran:
			return c.outcome.Rows, !c.outcome.Truncated
		case <-ctx.Done():
			return nil, false
		}
	}
	c.result = sync.OnceValues(func() (*sqltree.Tree, verify.Report) { return r.check(ctx, sql, questions, rows) })
	c.early = time.AfterFunc(headStart, func() {
		// A server has other people's work to do, so it is not given the checks and the query at once.
		if !r.Schema.Dialect.Remote {
			c.result()
		}
	})
	return c
}

// check reads a statement and checks it. It may run on a goroutine of its own. If it panics, the
// statement keeps its result and is reported as unchecked.
func (r *Runner) check(
	ctx context.Context, sql string, questions []string, rows func() ([][]source.Value, bool),
) (tree *sqltree.Tree, report verify.Report) {
	report.Incomplete = true
	defer applog.Recover(nil)
	tree, err := r.Schema.Parse(sql)
	if err != nil {
		return nil, report
	}
	// A dry run reads no data, and the checks would.
	if r.DryRun {
		return tree, report
	}
	subject := verify.Subject{
		Source: r.rememberingReader(), Keys: r.Schema.Keys, Tree: tree, Rows: rows, Defined: r.Defined(),
		Zone: time.Local, Budget: 2 * r.Timeout,
	}
	if last := len(questions) - 1; last >= 0 {
		subject.Question, subject.Earlier = questions[last], strings.Join(questions[:last], " ")
	}
	return tree, verify.Check(ctx, subject)
}

func (c *checks) stop() {
	c.early.Stop()
	c.cancel()
}

// finish waits for the checks of a query that has run, and adds what they found to its Outcome.
func (c *checks) finish(outcome *Outcome) {
	c.outcome = outcome
	close(c.ran)
	deadline := time.AfterFunc(min(checkTime+2*time.Since(c.started), c.timeout), c.cancel)
	defer deadline.Stop()
	tree, report := c.result()
	outcome.Tree, outcome.Findings, outcome.Advice = tree, report.Findings, report.Advice
	switch outcome.Checked = !report.Incomplete && len(report.Samples) == 0; {
	case outcome.DryRun:
	case tree == nil:
		outcome.Unchecked = []string{"This query is in a form that could not be checked for common mistakes."}
	case report.Incomplete:
		outcome.Unchecked = []string{"Not every check for common mistakes could be finished."}
	default:
		outcome.Unchecked = report.Samples
	}
	outcome.Caveats = append(outcome.Caveats, report.Caveats...)
	for _, finding := range report.Findings {
		outcome.Warnings = append(outcome.Warnings, Warning{finding.Kind, finding.Message})
	}
}
