package workspace

import (
	"cmp"
	"context"
	"slices"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/app/board"
	"sqlqueryagent/backend/internal/app/history"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/sql/query"
	"sqlqueryagent/backend/internal/sql/reconcile"
	"sqlqueryagent/backend/internal/sql/verify"
)

// Refresh runs a tile's query again, with no model. A query that fails is not an error: it is reported in the
// tile's Failure.
func (w *Workspace) Refresh(job Job, id string) (Turn, error) {
	return await(w, job, func(ctx context.Context, r *run) (Turn, error) {
		tile, err := w.history.Read(id)
		if err != nil || tile.Pin == nil {
			return Turn{}, cmp.Or(err, error(history.ErrGone))
		}
		return w.refresh(ctx, job.Database, r.database, tile)
	})
}

func (w *Workspace) refresh(ctx context.Context, databaseID string, d *database, tile history.Turn) (Turn, error) {
	now, pinned := time.Now(), d.pinnedQuery(tile)
	sql, stuck := pinned.On(now)
	answer := d.Restate(ctx, service.Restatement{
		Question: tile.Question, IncludeAll: tile.IncludeAll,
		Method: agent.Method{
			SQL: sql, Metrics: optional(tile.Metrics, restoredRequest),
			Pairing: restoredJSON[reconcile.Pairing](tile.Pairing),
		},
	})
	defer answer.Close()
	if ctx.Err() != nil {
		return Turn{}, ctx.Err()
	}
	if answer.Status == agent.Failed {
		failed, err := w.amendPin(tile.Run, func(pin *history.Pin) { pin.Failure = answer.Error })
		if err != nil {
			return Turn{}, err
		}
		return d.tileView(failed), nil
	}

	before, kind := Ref{Database: databaseID}, tile.Pin.Kind
	if tile.Answer != nil && tile.Answer.Result != nil {
		before.Result, kind = tile.Answer.Result.ID, cmp.Or(kindOf(tile.Answer), kind)
	}
	view := d.answerView(answer, chart.Kind(kind), time.Since(now))
	view.Warnings = append(view.Warnings, each(tile.Pin.Doubts, restoredWarning)...)
	if stuck && tile.Metrics == nil && tile.Pairing == "" {
		view.Warnings = append(view.Warnings, stuckSince(pinned.Written))
	}
	final := answer.FinalQuery()
	rows, period := final.Result, d.covered(ctx, final.SQL)
	taken, err := rows.Copy(maxCopiedRows, maxCopiedBytes)
	if err == nil && tile.Pin.Digest != "" && board.Digest(final.SQL, period, taken) == tile.Pin.Digest {
		view.Text, view.Figures = tile.Pin.Sentence, view.Figures[:0]
	}
	if final.Compiled != nil {
		period = words.Capitalize(final.Compiled.Days)
	}
	changes := w.changesSince(before, rows, view.Result)
	if slices.ContainsFunc(d.Files(), w.service.IsUpload) && slices.Equal(changes, []string{board.Unchanged}) {
		changes = []string{"This reads a copy that the browser handed over, which does not follow the original. " +
			"For newer figures, open the file again."}
	}

	// Only what a refresh finds is written, since the user may have changed the rest of the pin meanwhile.
	refreshed, err := w.store(tile.Run, answer, view, func(stored *history.Turn) {
		pin := stored.Pin
		pin.Kind, pin.Period, pin.Failure = kind, period, ""
		pin.Changes, pin.ComparedWith, pin.RanAt = changes, tile.Pin.RanAt, now.UnixMilli()
	})
	if err != nil {
		return Turn{}, err
	}
	return d.tileView(refreshed), nil
}

func stuckSince(written time.Time) query.Warning {
	return query.Warning{
		Kind: verify.PartialPeriod,
		Message: "This tile’s dates cannot move with the calendar. They are still those of " +
			written.Format("2 January 2006") + ": ask again to move them.",
	}
}

// covered words the dates that a query keeps. The database works out bounds such as date('now').
func (d *database) covered(ctx context.Context, sql string) string {
	return board.Covered(d.parse(sql), func(expression string) string {
		if rows, err := d.Rows(ctx, "SELECT "+expression, 1); err == nil && len(rows) == 1 {
			return rows[0][0].Text
		}
		return ""
	})
}

func (w *Workspace) changesSince(before Ref, rows *result.Result, view *Result) []string {
	if before.Result == "" || view == nil {
		return []string{}
	}
	_, earlier, err := w.result(before)
	if err != nil {
		return []string{}
	}
	old, _ := earlier.Page(0, maxCopiedRows)
	current, _ := rows.Page(0, maxCopiedRows)
	return board.Between(view.Columns, old, current)
}
