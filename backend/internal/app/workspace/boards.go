package workspace

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"sqlqueryagent/backend/internal/app/board"
	"sqlqueryagent/backend/internal/app/history"
	"sqlqueryagent/backend/internal/base/calendar"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
)

// Board is a named arrangement of tiles, headings and texts, with the period and the filters that its tiles follow.
type Board struct {
	// ID is empty for a board that has yet to be stored.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Period is as the user wrote it. It is empty if each tile keeps its own dates.
	Period  string         `json:"period"`
	Filters []board.Filter `json:"filters"`
	Items   []Item         `json:"items"`

	// The fields below are only sent to the page. Queries holds the SQL of each tile, as it was pinned.
	Queries  []string      `json:"queries"`
	Folder   string        `json:"folder"`
	Schedule *Schedule     `json:"schedule,omitempty"`
	LastRun  *ScheduledRun `json:"last_run,omitempty"`
}

// Item is a place on a board. A tile's ID is its Run.
type Item struct {
	ID   string `json:"id"`
	Kind string `json:"kind" tstype:"'tile' | 'heading' | 'text'"`
	Text string `json:"text,omitempty"`
	// Wide makes a tile take the whole width.
	Wide bool `json:"wide,omitempty"`
}

const (
	tileItem, headingItem = "tile", "heading"
	maxItems              = 200
	maxTextLength         = 10_000
)

// laidOut is a stored board with its tiles. Its Items list just those tiles.
type laidOut struct {
	history.Board
	tiles []history.Turn
}

// boards returns at least one board. The first also holds the tiles that name none, as the first release's do.
func (w *Workspace) boards(database int64) ([]laidOut, error) {
	stored, err := w.history.Boards(database)
	if err == nil && len(stored) == 0 {
		// Two windows that do this at once must make the same board.
		stored = []history.Board{{ID: fmt.Sprintf("%.6x-%d", sha256.Sum256([]byte(w.config.DataDir())), database),
			Name: "Board"}}
		err = w.history.AddBoard(database, stored[0])
	}
	tiles, unread := w.tiles(database)
	if err = cmp.Or(err, unread); err != nil {
		return nil, err
	}
	all := each(stored, func(b history.Board) laidOut { return laidOut{Board: b} })
	for _, tile := range tiles {
		b := &all[max(slices.IndexFunc(all, func(b laidOut) bool { return b.ID == tile.Pin.Board }), 0)]
		b.tiles = append(b.tiles, tile)
		if !slices.ContainsFunc(b.Items, func(item history.Item) bool { return item.ID == tile.Run }) {
			b.Items = append(b.Items, history.Item{ID: tile.Run, Kind: tileItem})
		}
	}
	for i, b := range all {
		all[i].Items = slices.DeleteFunc(b.Items, func(item history.Item) bool {
			return item.Kind == tileItem && b.tile(item.ID) == nil
		})
	}
	return all, nil
}

func (b laidOut) tile(id string) *history.Turn {
	if at := slices.IndexFunc(b.tiles, func(tile history.Turn) bool { return tile.Run == id }); at >= 0 {
		return &b.tiles[at]
	}
	return nil
}

// board finds a board by its id. With an empty id it gives the first.
func (w *Workspace) board(d *database, id string) (laidOut, error) {
	all, err := w.boards(d.record.ID)
	at := slices.IndexFunc(all, func(b laidOut) bool { return b.ID == id || id == "" })
	if at < 0 {
		return laidOut{}, cmp.Or(err, error(history.ErrGone))
	}
	return all[at], nil
}

func filtersOf(b history.Board) []board.Filter {
	return append([]board.Filter{}, each(b.Filters, func(f history.BoardFilter) board.Filter {
		return board.Filter(f)
	})...)
}

// Boards lists a database's boards, of which there is always one.
func (w *Workspace) Boards(id string) ([]Board, error) {
	d, err := w.database(id)
	if err != nil {
		return nil, err
	}
	all, err := w.boards(d.record.ID)
	return each(all, func(b laidOut) Board {
		return Board{
			ID: b.ID, Name: b.Name, Period: b.Period, Filters: filtersOf(b.Board),
			Items:   append([]Item{}, each(b.Items, func(item history.Item) Item { return Item(item) })...),
			Queries: append([]string{}, each(b.tiles, func(tile history.Turn) string { return tile.SQL })...),
			Folder:  w.folderOf(b.Board), Schedule: optional(b.Schedule, restoredSchedule),
			LastRun: optional(b.LastRun, func(run history.ScheduledRun) ScheduledRun { return ScheduledRun(run) }),
		}
	}), err
}

// SaveBoard stores a board's name, period, filters and items, and returns its id. It refreshes no tile.
func (w *Workspace) SaveBoard(id string, wanted Board) (string, error) {
	d, err := w.database(id)
	if err != nil {
		return "", err
	}
	all, err := w.boards(d.record.ID)
	wanted.Name = titleOf(wanted.Name)
	if err = cmp.Or(err, wanted.check(all)); err != nil {
		return "", err
	}
	change := func(b *history.Board) {
		b.Name, b.Period = wanted.Name, titleOf(wanted.Period)
		b.Filters = each(wanted.Filters, func(f board.Filter) history.BoardFilter { return history.BoardFilter(f) })
		b.Items = each(wanted.Items, func(item Item) history.Item { return history.Item(item) })
	}
	if wanted.ID != "" {
		return wanted.ID, w.history.AmendBoard(wanted.ID, change)
	}
	added := history.Board{ID: rand.Text()}
	change(&added)
	return added.ID, w.history.AddBoard(d.record.ID, added)
}

func (b Board) check(all []laidOut) error {
	switch {
	case b.Name == "":
		return errNoTitle
	case slices.ContainsFunc(all, func(o laidOut) bool { return o.ID != b.ID && strings.EqualFold(o.Name, b.Name) }):
		return problem.New(problem.BadInput, "There is a board called %s already. Choose another name.",
			words.Quoted(b.Name))
	case len(b.Items) > maxItems:
		return problem.New(problem.BadInput, "A board holds at most %d tiles, headings and texts. Start another.",
			maxItems)
	case slices.ContainsFunc(b.Items, func(item Item) bool {
		return utf8.RuneCountInString(item.Text) > maxTextLength
	}):
		return problem.New(problem.BadInput, "A text may have at most %s characters. Split it in two.",
			words.Number(maxTextLength))
	}
	_, err := board.NewSetting(calendar.Default, b.Period, nil, time.Now())
	return err
}

// DeleteBoard removes a board with its tiles and its schedule.
func (w *Workspace) DeleteBoard(job Job, id string) error {
	_, err := await(w, job, func(ctx context.Context, r *run) (any, error) {
		b, err := w.board(r.database, id)
		if err == nil {
			err = w.unschedule(ctx, b.Board)
		}
		if err != nil {
			return nil, err
		}
		return nil, w.history.DeleteBoard(b.ID, each(b.tiles, func(tile history.Turn) string { return tile.Run }))
	})
	return err
}

// DraftReview adds a board that reviews a month by the user's metrics, and returns its id. Its tiles have yet to run.
func (w *Workspace) DraftReview(job Job) (string, error) {
	return await(w, job, func(ctx context.Context, r *run) (string, error) {
		d, now := r.database, time.Now()
		runner, err := d.studied(ctx, false)
		if err != nil {
			return "", err
		}
		items, month, err := board.Draft(ctx, runner, now)
		all, unread := w.boards(d.record.ID)
		if err = cmp.Or(err, unread); err != nil {
			return "", err
		}
		b := history.Board{ID: rand.Text(), Name: freeName(all, "Monthly review"), Period: month}
		var tiles []history.Turn
		for _, item := range items {
			placed := history.Item{ID: rand.Text(), Kind: headingItem, Text: item.Title}
			if item.Request != nil {
				placed.Kind, placed.Text, placed.Wide = tileItem, "", item.Wide
				tiles = append(tiles, history.Turn{
					Run: placed.ID, Question: item.Title, AskedAt: now.UnixMilli(),
					Metrics: new(storedRequest(*item.Request)),
					Pin:     &history.Pin{Title: item.Title, Board: b.ID, Changes: []string{}},
				})
			}
			b.Items = append(b.Items, placed)
		}
		return b.ID, w.addBoard(d.record.ID, b, tiles)
	})
}

func freeName(all []laidOut, wanted string) string {
	name := wanted
	for n := 2; slices.ContainsFunc(all, func(b laidOut) bool { return strings.EqualFold(b.Name, name) }); n++ {
		name = fmt.Sprint(wanted, " ", n)
	}
	return name
}

func (w *Workspace) addBoard(database int64, b history.Board, tiles []history.Turn) error {
	err := w.history.AddBoard(database, b)
	for i := 0; err == nil && i < len(tiles); i++ {
		err = w.history.Add(history.Place{Database: database}, tiles[i])
	}
	return err
}

// copyBoards copies the boards of one database to another. The figures stay behind, since those are another file's,
// and so do the schedules.
func (w *Workspace) copyBoards(from, to int64) error {
	all, err := w.boards(from)
	own, unread := w.boards(to)
	if err = cmp.Or(err, unread); err != nil {
		return err
	}
	if len(own) == 1 && len(own[0].Items) == 0 && own[0].Schedule == nil {
		own, err = nil, w.history.DeleteBoard(own[0].ID, nil)
	}
	for _, b := range all {
		copied := history.Board{ID: rand.Text(), Name: freeName(own, b.Name), Period: b.Period, Filters: b.Filters}
		var tiles []history.Turn
		for _, item := range b.Items {
			tile := b.tile(item.ID)
			if item.ID = rand.Text(); tile != nil {
				tiles = append(tiles, unrun(*tile, item.ID, copied.ID))
			}
			copied.Items = append(copied.Items, item)
		}
		err = cmp.Or(err, w.addBoard(to, copied, tiles))
	}
	return err
}

// unrun copies what the user chose of a tile, and nothing that it found.
func unrun(tile history.Turn, id, board string) history.Turn {
	old, wish := tile.Pin, wishOf(tile)
	tile.Run, tile.Answer, tile.Pin = id, nil, &history.Pin{
		Title: old.Title, Doubts: old.Doubts, Kind: string(wish.Kind), Picks: wish.Picks, Moves: old.Moves,
		Board:    board,
		OwnDates: old.OwnDates, Alert: old.Alert, Changes: []string{},
	}
	return tile
}
