// Package result holds the rows of a query. It runs the query once, into a temporary store of limited size called the
// spool. The grid, the charts and the model then read from the spool without touching the database again.
package result

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

// DefaultMaxBytes is the cap on one result's spool.
const DefaultMaxBytes = 256 << 20

// Options set the limits of one query.
type Options struct {
	// Dir is the folder for the spool's file, which is removed even if the program is killed.
	Dir     string
	Timeout time.Duration
	// Preview is how many rows Run waits for.
	Preview int
	// MaxRows, if it is above zero, ends the query after that many rows.
	MaxRows  int
	MaxBytes int64
}

// Result is a query's rows, which may still be arriving. It is safe for concurrent use.
type Result struct {
	ID      string
	Columns []string
	// SQL is the statement that the rows come from.
	SQL string

	cancel context.CancelFunc
	ended  chan struct{}

	mu     sync.Mutex
	spool  spool
	notice string
	closed bool
}

// Page is a range of a result's rows, with the state of the whole result at the time that they were read.
type Page struct {
	Rows  [][]source.Value
	Total int
	// Complete is false while Total is still growing.
	Complete bool
	// Notice says why the result ends before the query's last row, or is empty.
	Notice string
}

// Whole reports whether Total counts every row that the query has.
func (p Page) Whole() bool { return p.Complete && p.Notice == "" }

// Run starts a query, and returns once it has ended or the preview rows have arrived. The rest is read in the
// background until ctx ends. A failure after the preview is not an error, but becomes the Notice of each Page.
func Run(ctx context.Context, src source.Source, sql string, options Options) (*Result, error) {
	return Fill(ctx, source.QueryFeed(src, sql), sql, options)
}

// Fill is like Run, but takes the rows from a feed. sql is only recorded, as the statement that they come from.
func Fill(ctx context.Context, feed source.Feed, sql string, options Options) (*Result, error) {
	queryCtx, cancel := context.WithTimeout(ctx, options.Timeout)
	r := &Result{ID: rand.Text(), SQL: sql, cancel: cancel, ended: make(chan struct{}), spool: spool{dir: options.Dir}}
	sink := &spooler{result: r, options: options, previewed: make(chan struct{})}

	var err error
	go func() {
		defer close(r.ended)
		defer cancel()
		err = func() (err error) {
			defer applog.Recover(&err)
			return feed(queryCtx, sink)
		}()
		if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			err = &source.QueryError{
				Fault: source.TimedOut,
				Message: fmt.Sprintf("The query was stopped at its time limit of %g seconds.",
					options.Timeout.Seconds()),
			}
		}
		if err != nil {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.notice = cutShort(r.spool.rows, err)
		}
	}()

	select {
	case <-sink.previewed:
	case <-r.ended:
		if err != nil && r.spool.rows < options.Preview {
			r.Close()
			return nil, err
		}
	}
	return r, nil
}

func cutShort(rows int, cause error) string {
	notice := fmt.Sprintf("Only the first %s could be read.", words.Count(rows, "row"))
	if errors.Is(cause, context.Canceled) || errors.Is(cause, context.DeadlineExceeded) {
		return notice + " The query was stopped."
	}
	return notice + " " + cause.Error()
}

// Wait returns when the last row has been read, or ctx ends.
func (r *Result) Wait(ctx context.Context) {
	select {
	case <-r.ended:
	case <-ctx.Done():
	}
}

// Page reads up to limit rows, from offset on.
func (r *Result) Page(offset, limit int) (Page, error) {
	var page Page
	select {
	case <-r.ended:
		page.Complete = true
	default:
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return Page{}, ErrGone
	}
	page.Total, page.Notice = r.spool.rows, r.notice
	var err error
	page.Rows, err = r.spool.read(max(offset, 0), limit, len(r.Columns))
	return page, err
}

// Feed is a source.Feed of the rows that are kept. It first waits for the query to end.
func (r *Result) Feed(ctx context.Context, sink source.Sink) error {
	const batch = 4096
	r.Wait(ctx)
	err := cmp.Or(ctx.Err(), sink.Begin(r.Columns))
	for offset := 0; err == nil; offset += batch {
		var page Page
		if page, err = r.Page(offset, batch); len(page.Rows) == 0 {
			break
		}
		for i := 0; err == nil && i < len(page.Rows); i++ {
			err = sink.Row(page.Rows[i])
		}
		err = cmp.Or(err, ctx.Err())
	}
	return source.Enough(err)
}

// ErrGone is the error for a result that has been closed.
var ErrGone = problem.New(problem.BadInput, "These rows are no longer kept. Ask the question again to see them.")

// Size is the spool's size in bytes.
func (r *Result) Size() int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.spool.size()
}

// Close stops the query and frees the spool. It may be called more than once.
func (r *Result) Close() {
	r.cancel()
	<-r.ended
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closed = true
	r.spool.discard()
}

// spooler is the source.Sink that fills a Result.
type spooler struct {
	result    *Result
	options   Options
	previewed chan struct{}
}

func (s *spooler) Begin(columns []string) error {
	s.result.Columns = columns
	return nil
}

func (s *spooler) Row(row []source.Value) error {
	r := s.result
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.spool.size() >= s.options.MaxBytes {
		r.notice = fmt.Sprintf(
			"Only the first %s are kept: the whole result is too large. Ask for fewer rows or columns.",
			words.Count(r.spool.rows, "row"))
		return source.ErrEnough
	}
	if err := r.spool.append(row); err != nil {
		return problem.New(problem.Internal,
			"The result could not be stored (%v). Free some disk space and try again.", err)
	}
	if r.spool.rows == s.options.Preview {
		close(s.previewed)
	}
	if r.spool.rows == s.options.MaxRows {
		return source.ErrEnough
	}
	return nil
}
