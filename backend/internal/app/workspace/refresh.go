package workspace

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/app/board"
	"sqlqueryagent/backend/internal/app/history"
	"sqlqueryagent/backend/internal/base/calendar"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/sql/period"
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
	boards, err := w.history.Boards(d.record.ID)
	if err != nil {
		return Turn{}, err
	}
	var b history.Board
	if len(boards) > 0 {
		b = boards[max(slices.IndexFunc(boards, func(b history.Board) bool { return b.ID == tile.Pin.Board }), 0)]
	}
	ran, err := d.runTile(ctx, b, tile)
	if err != nil {
		return Turn{}, err
	}
	if ran.view == nil {
		tile, err = w.amendPin(tile.Run, ran.apply)
	} else {
		defer ran.answer.Close()
		changes := w.changesSince(databaseID, d, tile, ran)
		// Only what a refresh finds is written, since the user may have changed the rest of the pin meanwhile.
		tile, err = w.store(tile.Run, ran.answer, ran.view, func(stored *history.Turn) {
			stored.Pin.Changes, stored.Pin.ComparedWith = changes, tile.Pin.RanAt
			ran.apply(stored.Pin)
		})
	}
	if err != nil {
		return Turn{}, err
	}
	return d.tileView(tile), nil
}

// ranTile is what a run of a tile found. If it failed, view is nil and only found.Failure counts.
type ranTile struct {
	answer *agent.Answer
	view   *Answer
	found  history.Pin
}

func (r ranTile) apply(pin *history.Pin) {
	f := r.found
	if pin.Failure = f.Failure; r.view != nil {
		pin.Kind, pin.Picks, pin.Period, pin.RanAt, pin.Setting = f.Kind, f.Picks, f.Period, f.RanAt, f.Setting
		pin.Unfollowed, pin.Movements, pin.Raised = f.Unfollowed, f.Movements, f.Raised
	}
}

// runTile runs a tile under its board's period and filters. The caller closes the answer of one that did not fail.
func (d *database) runTile(ctx context.Context, b history.Board, tile history.Turn) (ranTile, error) {
	now, pinned, wish := time.Now(), d.pinnedQuery(tile), wishOf(tile)
	runner, err := d.Runner(ctx, true, tile.IncludeAll)
	if err != nil {
		return ranTile{found: history.Pin{Failure: problem.From(err).Message}}, ctx.Err()
	}
	setting, err := board.NewSetting(runner.Defined().Calendar, b.Period, filtersOf(b), now)
	if err != nil {
		return ranTile{}, err
	}
	found := history.Pin{Kind: string(wish.Kind), Picks: wish.Picks, RanAt: now.UnixMilli(), Setting: setting.String()}
	if tile.Pin.OwnDates {
		setting.Days = calendar.Period{}
	}
	sql, stuck := pinned.On(now)
	followed := setting.Follow(ctx, runner, agent.Method{
		SQL: sql, Metrics: optional(tile.Metrics, restoredRequest),
		Pairing: restoredJSON[reconcile.Pairing](tile.Pairing),
	})
	answer := d.Restate(ctx, runner, tile.Question, followed.Method)
	if answer.Status == agent.Failed || ctx.Err() != nil {
		answer.Close()
		return ranTile{found: history.Pin{Failure: answer.Error}}, ctx.Err()
	}

	view, final := d.answerView(answer, wish, time.Since(now)), answer.FinalQuery()
	view.Warnings = append(view.Warnings, each(tile.Pin.Doubts, restoredWarning)...)
	switch {
	case !followed.Days.End.IsZero():
		found.Period = words.Capitalize(period.Name(followed.Days))
	case final.Compiled != nil:
		found.Period = words.Capitalize(final.Compiled.Days)
	default:
		if found.Period = d.covered(ctx, final.SQL); stuck && tile.Pairing == "" {
			view.Warnings = append(view.Warnings, stuckSince(pinned.Written))
		}
	}
	if final.Compiled != nil && found.Period != "" {
		// The tile names its days on a line of their own.
		view.Text = words.Capitalize(strings.TrimPrefix(view.Text, words.Capitalize(final.Compiled.Days)+", "))
	}
	if tile.Pin.Digest != "" {
		taken, err := final.Result.Copy(maxCopiedRows, maxCopiedBytes)
		if err == nil && board.Digest(final.SQL, d.covered(ctx, final.SQL), taken) == tile.Pin.Digest {
			view.Text, view.Figures = tile.Pin.Sentence, view.Figures[:0]
		}
	}
	if found.Unfollowed = followed.Unfollowed; view.Result != nil {
		found.Movements = followed.Movements(ctx, runner, view.Result.Columns, final.Rows, now)
		if tile.Pin.Alert != nil {
			found.Raised = restoredAlert(*tile.Pin.Alert).Raised(ctx, view.Result.Columns, d.whole(ctx, final.Result))
		}
	}
	return ranTile{answer, view, found}, nil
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
	return period.Covered(d.parse(sql), func(expression string) string {
		if rows, err := d.Rows(ctx, "SELECT "+expression, 1); err == nil && len(rows) == 1 {
			return rows[0][0].Text
		}
		return ""
	})
}

// changesSince compares a tile's rows with its last ones, unless the board's period or filters have changed since.
func (w *Workspace) changesSince(databaseID string, d *database, tile history.Turn, ran ranTile) []string {
	if tile.Answer == nil || tile.Answer.Result == nil || ran.view.Result == nil ||
		tile.Pin.Setting != ran.found.Setting {
		return []string{}
	}
	_, earlier, err := w.result(Ref{databaseID, tile.Answer.Result.ID})
	if err != nil {
		return []string{}
	}
	old, _ := earlier.Page(0, maxCopiedRows)
	current, _ := ran.answer.FinalQuery().Result.Page(0, maxCopiedRows)
	changes := board.Between(ran.view.Result.Columns, old, current)
	if slices.ContainsFunc(d.Files(), w.service.IsUpload) && slices.Equal(changes, []string{board.Unchanged}) {
		return []string{"This reads a copy that the browser handed over, which does not follow the original. " +
			"For newer figures, open the file again."}
	}
	return changes
}
