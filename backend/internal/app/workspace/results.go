package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/lineage"
)

const (
	maxPageRows = 500
	// maxBrowsedRows is how much is fetched of a table that would burden its server.
	maxBrowsedRows = 10_000
	// leastReadingTime is the shortest time limit on reading that the user asked for. They can stop such reading
	// themselves, so a short limit on a model's queries should not cut it off.
	leastReadingTime = 5 * time.Minute
)

// Ref names a result.
type Ref struct {
	Database string `json:"database"`
	Result   string `json:"result"`
}

// result finds a result that is still open, or else restores it from its stored copy.
func (w *Workspace) result(ref Ref) (*database, *result.Result, error) {
	d, err := w.database(ref.Database)
	if err != nil {
		return nil, nil, err
	}
	if rows := w.liveResult(d, ref.Result); rows != nil {
		return d, rows, nil
	}
	stored, err := w.history.Copy(ref.Result)
	if err != nil {
		return nil, nil, err
	}
	rows, err := stored.Restore(ref.Result, w.service.ScratchDir())
	if err == nil {
		d.results.Keep(rows)
	}
	return d, rows, err
}

func (w *Workspace) liveResult(d *database, id string) *result.Result {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, r := range w.runs {
		for _, found := range r.found {
			if found.ID == id {
				return found
			}
		}
	}
	return d.results.Find(id)
}

// Page reads rows of a result.
func (w *Workspace) Page(ref Ref, offset, limit int) (Page, error) {
	_, rows, err := w.result(ref)
	if err != nil {
		return Page{}, err
	}
	page, err := rows.Page(offset, min(limit, maxPageRows))
	return pageView(page), err
}

// CloseResult frees a result that Browse, Arrange or Behind made.
func (w *Workspace) CloseResult(ref Ref) {
	if d, err := w.database(ref.Database); err == nil {
		d.results.Drop(ref.Result)
	}
}

// fill reads a feed into a new result, and returns once the first rows are there. Until then ctx can stop the
// reading. After that it stops only when the result is closed.
func (w *Workspace) fill(ctx context.Context, d *database, feed source.Feed, sql string) (*Result, error) {
	reading, cancel := context.WithCancel(d.ctx)
	defer context.AfterFunc(ctx, cancel)()
	rows, err := result.Fill(reading, func(ctx context.Context, sink source.Sink) error {
		defer cancel()
		return feed(ctx, sink)
	}, sql, result.Options{
		Dir: w.service.ScratchDir(), Timeout: max(w.config.Limits().Timeout, leastReadingTime),
		Preview: previewRows + 1, MaxBytes: result.DefaultMaxBytes,
	})
	if err != nil {
		return nil, plainly(err)
	}
	d.results.Keep(rows)
	data, err := d.chartData(rows)
	return resultView(rows.ID, data), err
}

func plainly(err error) error {
	if failure, ok := errors.AsType[*source.QueryError](err); ok {
		return problem.New(problem.BadInput, "The rows could not be read: %s", failure.Message)
	}
	return err
}

// Browse reads a table.
func (w *Workspace) Browse(job Job, table string) (*Result, error) {
	return await(w, job, func(ctx context.Context, r *run) (*Result, error) {
		tables, err := r.database.Schema(ctx)
		if err != nil {
			return nil, err
		}
		found, err := tableNamed(tables, table)
		if err != nil {
			return nil, err
		}
		sql := "SELECT * FROM " + tables.Dialect.QuoteTable(found)
		if found.Costly {
			sql += fmt.Sprint(" LIMIT ", maxBrowsedRows)
		}
		return w.fill(ctx, r.database, r.database.Feed(sql), sql)
	})
}

// whole feeds every row of a result's query. It runs the query again only if some rows were not kept.
func (d *database) whole(ctx context.Context, rows *result.Result) source.Feed {
	rows.Wait(ctx)
	if page, err := rows.Page(0, 0); err == nil && page.Whole() {
		return rows.Feed
	}
	return d.Feed(rows.SQL)
}

// Arrange sorts and filters every row of a result's query, into a new result.
func (w *Workspace) Arrange(job Job, id string, arrangement result.Arrangement) (*Result, error) {
	return await(w, job, func(ctx context.Context, _ *run) (*Result, error) {
		d, rows, err := w.result(Ref{job.Database, id})
		if err != nil {
			return nil, err
		}
		return w.fill(ctx, d, d.arranged(ctx, rows, arrangement), rows.SQL)
	})
}

func (d *database) arranged(ctx context.Context, rows *result.Result, arrangement result.Arrangement) source.Feed {
	feed := d.whole(ctx, rows)
	// If the rows are gone, the feed says so.
	data, _ := d.chartData(rows)
	contents := map[chart.Role]result.Content{
		chart.Measure: result.Amounts, chart.Label: result.Codes, chart.Time: result.Dates,
	}
	return arrangement.Apply(feed, each(data.Columns, func(column chart.Column) result.Content {
		return contents[column.Role]
	}), result.DefaultMaxBytes)
}

func (w *Workspace) row(ref Ref, index int) (*database, *result.Result, []source.Value, error) {
	d, rows, err := w.result(ref)
	if err != nil {
		return nil, nil, nil, err
	}
	page, err := rows.Page(index, 1)
	if err != nil || index < 0 || len(page.Rows) == 0 {
		return nil, nil, nil, cmp.Or(err, error(result.ErrGone))
	}
	return d, rows, page.Rows[0], nil
}

// FirstTotal stands for the first column of a result that has rows behind it.
const FirstTotal = -1

// Behind reads the rows that one cell of a result sums up, as they are now.
func (w *Workspace) Behind(job Job, id string, index, column int) (*Result, error) {
	return await(w, job, func(ctx context.Context, _ *run) (*Result, error) {
		d, rows, row, err := w.row(Ref{job.Database, id}, index)
		if err != nil {
			return nil, err
		}
		tree := d.parse(rows.SQL)
		if column == FirstTotal {
			column = slices.IndexFunc(lineage.Of(tree, len(row)), func(c lineage.Column) bool { return c.Total })
		}
		sql, groups := lineage.Behind(tree, row, column)
		if groups != "" {
			count, err := d.Rows(ctx, groups, 1)
			if err != nil {
				return nil, plainly(err)
			}
			if count[0][0].Text != "1" {
				sql = ""
			}
		}
		if sql == "" {
			return nil, problem.New(problem.BadInput,
				"The rows behind this figure cannot be told apart from others. Ask for them in a question instead.")
		}
		return w.fill(ctx, d, d.Feed(sql), sql)
	})
}
