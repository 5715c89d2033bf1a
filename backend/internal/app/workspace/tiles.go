package workspace

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/app/board"
	"sqlqueryagent/backend/internal/app/history"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/sql/period"
	"sqlqueryagent/backend/internal/sql/query"
)

// Pin is what the page is told of a tile beyond its turn. It shares the meaning of its fields with history.Pin.
type Pin struct {
	Title        string          `json:"title"`
	Sentence     string          `json:"sentence"`
	Digest       string          `json:"digest"`
	Doubts       []query.Warning `json:"doubts"`
	Kind         chart.Kind      `json:"kind"`
	RanAt        int64           `json:"ran_at"`
	Period       string          `json:"period"`
	Changes      []string        `json:"changes"`
	ComparedWith int64           `json:"compared_with"`
	Failure      string          `json:"failure"`
	// Dates is nil unless dates are written in the tile's query.
	Dates *Dates `json:"dates,omitempty"`

	TileChoices `tstype:",extends"`
	Unfollowed  []string `json:"unfollowed,omitempty"`
	Movements   []string `json:"movements,omitempty"`
	Raised      string   `json:"raised,omitempty"`
}

// TileChoices is what the user has asked of one tile.
type TileChoices struct {
	// OwnDates keeps the tile from following the board's period.
	OwnDates bool         `json:"own_dates,omitempty"`
	Alert    *board.Alert `json:"alert,omitempty"`
}

// Dates says how the dates that are written in a tile's query move, and who said so.
type Dates struct {
	Moves  period.Unit `json:"moves"`
	SaidBy Speaker     `json:"said_by"`
}

// Speaker is who said how a tile's dates move.
type Speaker string

// The speakers. If nobody has said, the dates stay fixed.
const (
	Nobody Speaker = "nobody"
	Model  Speaker = "model"
	User   Speaker = "user"
)

func datesOf(tile history.Turn) Dates {
	if chosen := period.Unit(tile.Pin.Moves); chosen.IsKnown() {
		return Dates{chosen, User}
	}
	if guessed := period.Unit(tile.Intent.Moves); guessed.IsKnown() {
		return Dates{guessed, Model}
	}
	return Dates{period.Never, Nobody}
}

func (d *database) pinnedQuery(tile history.Turn) period.Query {
	return period.Query{
		SQL: tile.SQL, Tree: d.parse(tile.SQL), Written: time.UnixMilli(tile.AskedAt),
		FirstDay: tile.Intent.FirstDay, LastDay: tile.Intent.LastDay, Moves: datesOf(tile).Moves,
	}
}

func (d *database) tileView(tile history.Turn) Turn {
	view := restoredTurn(tile)
	// The period of a request for metrics says for itself how it moves.
	if tile.Metrics == nil && tile.Pairing == "" && d.pinnedQuery(tile).HasDates() {
		view.Pin.Dates = new(datesOf(tile))
	}
	return view
}

// Tiles returns the tiles of all a database's boards, as they last ran.
func (w *Workspace) Tiles(id string) ([]Turn, error) {
	d, err := w.database(id)
	if err != nil {
		return nil, err
	}
	tiles, err := w.tiles(d.record.ID)
	return each(tiles, d.tileView), err
}

func (w *Workspace) tiles(database int64) ([]history.Turn, error) {
	tiles, err := w.history.Turns(history.Place{Database: database})
	return slices.DeleteFunc(tiles, func(tile history.Turn) bool { return tile.Pin == nil }), err
}

// Pin puts the answer of a run on a board, or on the first if none is named. If that already has a tile with the same
// query, chart and way of moving, it returns that tile.
func (w *Workspace) Pin(job Job, answered, boardID string) (Turn, error) {
	return await(w, job, func(ctx context.Context, r *run) (Turn, error) {
		d := r.database
		turn, err := w.history.Read(answered)
		if err != nil || turn.Answer == nil || turn.Answer.Result == nil {
			return Turn{}, cmp.Or(err, error(history.ErrGone))
		}
		b, unread := w.board(d, boardID)
		tile := newTile(turn, b.ID)
		for _, other := range b.tiles {
			if d.isSameTile(tile, other) {
				return d.tileView(other), nil
			}
		}
		rows, err := w.history.Copy(turn.Answer.Result.ID)
		if err = cmp.Or(unread, err); err != nil {
			return Turn{}, err
		}
		if sentenceHolds(turn) {
			tile.Pin.Digest = board.Digest(tile.SQL, d.covered(ctx, tile.SQL), rows)
		}
		if err := w.history.Add(d.place(""), tile); err != nil {
			return Turn{}, err
		}
		return w.refresh(ctx, job.Database, d, tile)
	})
}

// newTile makes a tile that has yet to run. Its question is one that needs no earlier question.
func newTile(turn history.Turn, board string) history.Turn {
	question := cmp.Or(turn.Intent.Standalone, turn.Question)
	return history.Turn{
		Run: rand.Text(), Question: question, SQL: turn.Answer.SQL, AskedAt: turn.AskedAt, Intent: turn.Intent,
		Pairing: pairingOf(turn.Answer), Metrics: turn.Answer.Metrics, IncludeAll: turn.Answer.IncludesAll,
		Pin: &history.Pin{
			Title: titleOf(question), Sentence: turn.Answer.Text, Doubts: doubtsOn(turn),
			Kind:  string(wishOf(turn).Kind),
			Picks: wishOf(turn).Picks, Board: board, Changes: []string{},
		},
	}
}

// isSameTile tells "last month" from the month's name, although both were answered by one query.
func (d *database) isSameTile(a, b history.Turn) bool {
	return a.SQL == b.SQL && a.Pairing == b.Pairing && a.IncludeAll == b.IncludeAll && a.Pin.Kind == b.Pin.Kind &&
		(a.Intent.Moves == b.Intent.Moves || datesOf(a).Moves == datesOf(b).Moves || !d.pinnedQuery(a).HasDates())
}

// sentenceHolds reports whether an answer's own sentence may stand on its tile. One from an earlier day may name
// a period that has moved since, and one with a figure that could not be verified is not worth keeping.
func sentenceHolds(turn history.Turn) bool {
	isFromToday := time.UnixMilli(turn.AskedAt).Format(time.DateOnly) == time.Now().Format(time.DateOnly)
	return isFromToday && !slices.ContainsFunc(turn.Answer.Warnings, func(w history.Warning) bool {
		return w.Kind == agent.UnverifiedNumber
	})
}

// doubtsOn lists the warnings on a turn that running its query again would not bring back.
func doubtsOn(turn history.Turn) []history.Warning {
	doubts := slices.DeleteFunc(slices.Clone(turn.Answer.Warnings), func(w history.Warning) bool {
		return w.Kind != agent.LowConfidence
	})
	if turn.Check != nil && agent.Agreement(turn.Check.Agreement) == agent.Differs {
		doubts = append(doubts, history.Warning{Kind: agent.LowConfidence, Message: turn.Check.Message})
	}
	return doubts
}

// wishOf gives how a turn is to be drawn. The kind is None if a chart would suit but none is shown. A tile keeps a wish
// that its last result did not suit, as when a filter left it one row.
func wishOf(turn history.Turn) chart.Wish {
	switch answer, pin := turn.Answer, turn.Pin; {
	case pin != nil && (answer == nil || answer.Result == nil ||
		!suits(chart.Kind(pin.Kind), new(restoredResult(*answer.Result)))):
		return chart.Wish{Kind: chart.Kind(pin.Kind), Picks: pin.Picks}
	case answer != nil && answer.Chart != nil:
		return chart.Wish{Kind: chart.Kind(answer.Chart.Kind), Picks: answer.Chart.Picks}
	case answer != nil && answer.Result != nil && len(answer.Result.Kinds) > 0:
		return chart.Wish{Kind: chart.None}
	case pin != nil:
		return chart.Wish{Kind: chart.Kind(pin.Kind), Picks: pin.Picks}
	}
	return chart.Wish{}
}

// RenameTile gives a tile another title.
func (w *Workspace) RenameTile(id, title string) error {
	if title = titleOf(title); title == "" {
		return errNoTitle
	}
	_, err := w.amendPin(id, func(pin *history.Pin) { pin.Title = title })
	return err
}

// MoveDates stores the user's choice of how a tile's dates move. The next refresh follows it.
func (w *Workspace) MoveDates(id string, unit period.Unit) error {
	if !unit.IsKnown() {
		return problem.New(problem.BadInput, "Dates cannot move by “%s”. Choose one of the steps in the list.", unit)
	}
	_, err := w.amendPin(id, func(pin *history.Pin) { pin.Moves = string(unit) })
	return err
}

// SetTile stores what the user asks of a tile. The next refresh follows it.
func (w *Workspace) SetTile(id string, choices TileChoices) error {
	_, err := w.amendPin(id, func(pin *history.Pin) {
		pin.OwnDates = choices.OwnDates
		pin.Alert = optional(choices.Alert, func(alert board.Alert) history.Alert { return history.Alert(alert) })
	})
	return err
}

// amendPin changes a stored tile, and returns it. It fails with history.ErrGone if the id is not a tile's.
func (w *Workspace) amendPin(id string, change func(*history.Pin)) (history.Turn, error) {
	tile, err := w.history.Amend(id, func(tile *history.Turn) {
		if tile.Pin != nil {
			change(tile.Pin)
		}
	}, nil)
	if err == nil && tile.Pin == nil {
		err = history.ErrGone
	}
	return tile, err
}

// Unpin removes a tile.
func (w *Workspace) Unpin(id string) error { return w.history.Delete(id) }
