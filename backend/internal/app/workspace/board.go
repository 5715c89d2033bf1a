package workspace

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/app/board"
	"sqlqueryagent/backend/internal/app/history"
	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/sql/query"
	"sqlqueryagent/backend/internal/sql/verify"
)

// Pin makes a Turn a tile. The turn's question, SQL and time stay those of the answer that was pinned.
type Pin struct {
	Title string `json:"title"`
	// Sentence is the pinned answer's, and holds while the query, its period and its rows have the Digest.
	Sentence string          `json:"sentence"`
	Digest   string          `json:"digest"`
	Doubts   []query.Warning `json:"doubts"`
	Kind     chart.Kind      `json:"kind"`

	// RanAt is when the turn's answer was found, in Unix milliseconds.
	RanAt  int64  `json:"ran_at"`
	Period string `json:"period"`
	// Changes set that answer against the one before, which was found at ComparedWith.
	Changes      []string `json:"changes"`
	ComparedWith int64    `json:"compared_with"`
	// Failure says why the latest refresh failed, which leaves the rest as it was.
	Failure string `json:"failure"`
}

func digest(sql, covered string, rows result.Copy) string {
	if rows.Notice != "" {
		return "" // the rest may have changed
	}
	return fmt.Sprintf("%.16x", sha256.Sum256(slices.Concat([]byte(sql+"\x00"+covered+"\x00"), rows.Rows)))
}

func (d *database) covered(ctx context.Context, sql string) string {
	return board.Covered(d.parse(sql), func(expression string) string {
		if rows, err := d.Rows(ctx, "SELECT "+expression, 1); err == nil && len(rows) == 1 {
			return rows[0][0].Text
		}
		return ""
	})
}

// Board returns a database's tiles, as they last ran.
func (w *Workspace) Board(id string) ([]Turn, error) {
	d, err := w.database(id)
	if err != nil {
		return nil, err
	}
	return w.tiles(d.record.ID)
}

func (w *Workspace) tiles(database int64) ([]Turn, error) {
	tiles, err := w.turns(history.Place{Database: database})
	return slices.DeleteFunc(tiles, func(tile Turn) bool { return tile.Pin == nil }), err
}

// PinAnswer puts the answer of a run on the board, unless its query is there already.
func (w *Workspace) PinAnswer(request Request, answered string) (Turn, error) {
	return await(w, request.Job, func(ctx context.Context, r *run) (Turn, error) {
		d := r.database
		var turn Turn
		if err := w.history.Read(answered, &turn); err != nil || turn.Answer == nil || turn.Answer.Result == nil {
			return Turn{}, cmp.Or(err, error(history.ErrGone))
		}
		tiles, unread := w.tiles(d.record.ID)
		if same := slices.IndexFunc(tiles, func(tile Turn) bool {
			return tile.SQL == turn.Answer.SQL && tile.Pin.Kind == kindOf(turn.Answer)
		}); same >= 0 {
			return tiles[same], nil
		}
		rows, err := w.history.Copy(turn.Answer.Result.ID)
		if err = cmp.Or(unread, err); err != nil {
			return Turn{}, err
		}
		question := turn.Question
		if turn.Recap != nil {
			question = turn.Recap.Question
		}
		tile := Turn{Run: rand.Text(), Question: question, SQL: turn.Answer.SQL, AskedAt: turn.AskedAt, Pin: &Pin{
			Title: titleOf(question), Sentence: turn.Answer.Text, Doubts: doubtsOn(turn), Kind: kindOf(turn.Answer),
			Changes: []string{},
		}}
		// A sentence from another day may name a period that has moved since, and one with a warning of its own is not worth keeping.
		if time.UnixMilli(turn.AskedAt).Format(time.DateOnly) == time.Now().Format(time.DateOnly) &&
			!slices.ContainsFunc(turn.Answer.Warnings, func(w query.Warning) bool {
				return w.Kind == agent.UnverifiedNumber
			}) {
			tile.Pin.Digest = digest(tile.SQL, d.covered(ctx, tile.SQL), rows)
		}
		if err := w.history.Add(d.place(""), &tile); err != nil {
			return Turn{}, err
		}
		return w.refresh(ctx, Ref{Database: request.Database}, d, tile)
	})
}

func kindOf(answer *Answer) chart.Kind {
	switch {
	case answer.Chart != nil:
		return answer.Chart.Kind
	case answer.Result != nil && len(answer.Result.Kinds) > 0:
		return chart.None
	}
	return ""
}

// Refresh runs a tile's query again, with no model. A query that fails is no error, but the tile's Failure.
func (w *Workspace) Refresh(job Job, id string) (Turn, error) {
	return await(w, job, func(ctx context.Context, r *run) (Turn, error) {
		var tile Turn
		if err := w.history.Read(id, &tile); err != nil || tile.Pin == nil {
			return tile, cmp.Or(err, error(history.ErrGone))
		}
		return w.refresh(ctx, Ref{Database: job.Database}, r.database, tile)
	})
}

func (w *Workspace) refresh(ctx context.Context, before Ref, d *database, tile Turn) (stored Turn, err error) {
	pin, now := *tile.Pin, time.Now()
	sql, stuck := board.Move(tile.SQL, tile.Question, time.UnixMilli(tile.AskedAt), now)
	answer := d.Restate(ctx, tile.Question, sql)
	defer answer.Close()
	if ctx.Err() != nil {
		return tile, ctx.Err()
	}
	if answer.Status == agent.Failed {
		err = w.history.Amend(tile.Run, &stored, func() { stored.Pin.Failure = answer.Error }, nil)
		return stored, err
	}
	if tile.Answer != nil && tile.Answer.Result != nil {
		before.Result, pin.Kind = tile.Answer.Result.ID, cmp.Or(kindOf(tile.Answer), pin.Kind)
	}
	rows := answer.FinalQuery().Result
	view := d.answerView(answer, pin.Kind, time.Since(now))
	if view.Warnings = append(view.Warnings, pin.Doubts...); stuck {
		view.Warnings = append(view.Warnings, query.Warning{Kind: verify.PartialPeriod,
			Message: "This tile’s dates cannot move with the calendar. They are still those of " +
				time.UnixMilli(tile.AskedAt).Format("2 January 2006") + ": ask again to move them."})
	}
	pin.Period, pin.Failure, pin.ComparedWith, pin.RanAt = d.covered(ctx, sql), "", pin.RanAt, now.UnixMilli()
	if taken, err := rows.Copy(maxCopiedRows, maxCopiedBytes); err == nil && pin.Digest != "" &&
		digest(sql, pin.Period, taken) == pin.Digest {
		view.Text, view.Figures = pin.Sentence, view.Figures[:0]
	}
	pin.Changes = w.changesSince(before, rows, view.Result)
	err = w.store(tile.Run, &stored, answer, view, func() { pin.Title, stored.Pin = stored.Pin.Title, &pin })
	return stored, err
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

// copyBoard leaves the figures behind, since they are another file's.
func (w *Workspace) copyBoard(from, to int64) error {
	tiles, err := w.tiles(from)
	for _, tile := range tiles {
		if tile.Answer != nil {
			tile.Pin.Kind = kindOf(tile.Answer)
		}
		tile.Run, tile.Answer, tile.Pin = rand.Text(), nil, &Pin{
			Title: tile.Pin.Title, Doubts: tile.Pin.Doubts, Kind: tile.Pin.Kind, Changes: []string{},
		}
		err = cmp.Or(err, w.history.Add(history.Place{Database: to}, &tile))
	}
	return err
}

// RenameTile gives a tile another title.
func (w *Workspace) RenameTile(id, title string) error {
	if title = titleOf(title); title == "" {
		return errNoTitle
	}
	var tile Turn
	return w.history.Amend(id, &tile, func() { tile.Pin.Title = title }, nil)
}

// Unpin removes a tile.
func (w *Workspace) Unpin(id string) error { return w.history.Delete(id) }
