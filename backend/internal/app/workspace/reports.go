package workspace

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"sqlqueryagent/backend/internal/app/history"
	"sqlqueryagent/backend/internal/app/report"
	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/result/chart"
)

// ExportBoard saves a board with its tiles as they last ran.
func (w *Workspace) ExportBoard(job Job, id string, format report.Format) (Saved, error) {
	d, err := w.database(job.Database)
	if err != nil {
		return Saved{}, err
	}
	b, err := w.board(d, id)
	if err = cmp.Or(err, format.Check()); err != nil {
		return Saved{}, err
	}
	destination, err := w.screen.ChooseFile(fileName(b.Name, string(format)))
	if err != nil || destination.Path == "" {
		return Saved{}, err
	}
	return await(w, job, func(ctx context.Context, _ *run) (Saved, error) {
		return w.writeReport(ctx, destination, format, w.document(job.Database, d, b))
	})
}

func (w *Workspace) writeReport(
	ctx context.Context, to Destination, f report.Format, d report.Document,
) (Saved, error) {
	var notice string
	saved, err := w.save(to, func(out io.Writer) (err error) {
		notice, err = d.Write(ctx, out, f)
		return err
	})
	saved.Notice = notice
	return saved, err
}

// document lays out a board whose tiles have run. Its heading names only a setting under which all of them did.
func (w *Workspace) document(databaseID string, d *database, b laidOut) report.Document {
	doc := report.Document{Title: b.Name}
	var settings []string
	ran := time.Now()
	for _, item := range b.Items {
		switch tile := b.tile(item.ID); {
		case tile != nil:
			doc.Blocks = append(doc.Blocks, report.Block{Tile: w.printed(databaseID, d, *tile)})
			if at := time.UnixMilli(tile.Pin.RanAt); tile.Answer != nil && at.Before(ran) {
				ran = at
			}
			settings = append(settings, tile.Pin.Setting)
		case item.Text == "":
		case item.Kind == headingItem:
			doc.Blocks = append(doc.Blocks, report.Block{Heading: item.Text})
		default:
			doc.Blocks = append(doc.Blocks, report.Block{Text: item.Text})
		}
	}
	if settings = slices.Compact(settings); len(settings) == 1 {
		doc.Setting = settings[0]
	}
	doc.Origin = "From " + d.record.Name + ", as it was on " + ran.Format("2 January 2006 at 15:04") + "."
	return doc
}

var withoutMarkdown = strings.NewReplacer("**", "", "`", "")

func (w *Workspace) printed(databaseID string, d *database, tile history.Turn) *report.Tile {
	pin, answer := tile.Pin, tile.Answer
	t := &report.Tile{Title: pin.Title}
	if pin.Failure != "" || answer == nil || answer.Result == nil {
		// Old figures would pass for new ones in a file, so they are left out.
		t.Warnings = []string{"This could not be worked out. " + cmp.Or(pin.Failure, "It has not been refreshed yet.")}
		return t
	}
	t.Period, t.Alert, t.Movements = pin.Period, pin.Raised, pin.Movements
	t.Warnings = append(slices.Clone(pin.Unfollowed), each(answer.Warnings, func(w history.Warning) string {
		return w.Message
	})...)
	t.Sentence, t.Caveats = withoutMarkdown.Replace(answer.Text), answer.Caveats
	_, rows, err := w.result(Ref{databaseID, answer.Result.ID})
	var data chart.Data
	if err == nil {
		data, err = d.chartData(rows)
	}
	if err != nil {
		t.Warnings = append(t.Warnings, "Its rows could not be read. Refresh the board, and export it again.")
		return t
	}
	if shown := answer.Chart; shown != nil {
		data.Picks = shown.Picks
		t.Chart = data.Draw(chart.Kind(shown.Kind))
	}
	page, _ := rows.Page(0, maxCopiedRows)
	t.Columns, t.Rows = data.Columns, page.Rows
	t.IsCut = !page.Whole() || page.Total > len(page.Rows)
	return t
}

// Wanted names a report for a program that has no screen.
type Wanted struct {
	// Location is the database, and Board a board's name or id. With no Board, there must be just one that has tiles.
	Location, Board string
	// Period, unless it is empty, takes the place of the board's own.
	Period string
	// Path is the file to write. Its ending gives the format.
	Path string
}

// Made is a report that was written. Scripts depend on its JSON.
type Made struct {
	Board   string `json:"board"`
	Setting string `json:"setting"`
	File    string `json:"file"`
	// Alerts lists those that were raised, and Failures the tiles that could not be worked out.
	Alerts   []string `json:"alerts"`
	Failures []string `json:"failures"`
	Notice   string   `json:"notice"`
}

// Report runs a board's tiles and writes them to a file. It changes nothing that the window shows.
func (w *Workspace) Report(ctx context.Context, wanted Wanted) (Made, error) {
	format := report.Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(wanted.Path), ".")))
	if format == "htm" {
		format = report.HTML
	}
	if err := format.Check(); err != nil {
		return Made{}, err
	}
	id, d, err := w.visit(ctx, wanted.Location)
	if err != nil {
		return Made{}, err
	}
	b, err := w.boardNamed(d, wanted.Board)
	if err != nil {
		return Made{}, err
	}
	b.Period = cmp.Or(wanted.Period, b.Period)
	if err := d.runAll(ctx, b); err != nil {
		return Made{}, err
	}
	doc := w.document(id, d, b)
	saved, err := w.writeReport(ctx, Destination{Path: wanted.Path}, format, doc)
	return Made{b.Name, doc.Setting, wanted.Path, append([]string{}, doc.Alerts()...), b.failures(), saved.Notice}, err
}

func (b laidOut) failures() []string {
	failures := []string{}
	for _, tile := range b.tiles {
		if tile.Pin.Failure != "" {
			failures = append(failures, tile.Pin.Title+": "+tile.Pin.Failure)
		}
	}
	return failures
}

func (w *Workspace) boardNamed(d *database, name string) (laidOut, error) {
	all, err := w.boards(d.record.ID)
	all = slices.DeleteFunc(all, func(b laidOut) bool { return len(b.tiles) == 0 })
	at := slices.IndexFunc(all, func(b laidOut) bool {
		return b.ID == name || strings.EqualFold(b.Name, titleOf(name)) || name == "" && len(all) == 1
	})
	switch {
	case at >= 0:
		return all[at], nil
	case err != nil || len(all) == 0:
		return laidOut{}, cmp.Or(err, error(errNoBoard))
	}
	names := each(all, func(b laidOut) string { return words.Quoted(b.Name) })
	return laidOut{}, problem.New(problem.BadSetting, "Name one of this database's boards: %s.",
		words.List(names, "or"))
}

var errNoBoard = problem.New(problem.BadSetting,
	"This database has no board with tiles. Open it in the window or with 'sql-agent ui', and make one.")

// tilesAtOnce leaves one of a database's four queries at a time to a question.
const tilesAtOnce = 3

// runAll gives each of b's tiles its answer, in memory only.
func (d *database) runAll(ctx context.Context, b laidOut) error {
	d.Study(ctx)()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(tilesAtOnce)
	for i := range b.tiles {
		group.Go(func() (err error) {
			defer applog.Recover(&err)
			ran, err := d.runTile(ctx, b.Board, b.tiles[i])
			if err != nil {
				return err
			}
			if ran.apply(b.tiles[i].Pin); ran.view != nil {
				b.tiles[i].Answer = new(storedAnswer(*ran.view))
				d.results.Keep(ran.answer.FinalQuery().Result)
			}
			return nil
		})
	}
	return group.Wait()
}
