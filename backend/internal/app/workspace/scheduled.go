package workspace

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/app/history"
	"sqlqueryagent/backend/internal/app/report"
	"sqlqueryagent/backend/internal/app/schedule"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/result/chart"
)

// ScheduledRun is how a scheduled run went. At is in Unix milliseconds. Scripts depend on its JSON.
type ScheduledRun struct {
	At      int64  `json:"at"`
	Outcome string `json:"outcome" tstype:"'made' | 'no_news' | 'failed'"`
	Message string `json:"message"`
}

// The outcomes.
const (
	RunMade   = "made"
	RunNoNews = "no_news"
	RunFailed = "failed"
)

// scheduledRun is a run on its way.
type scheduledRun struct {
	*Workspace
	board  history.Board
	wanted Schedule
	letter schedule.Letter
	// data is the version of the data in the report, once that has been written.
	data string
}

// RunScheduled does what a board's schedule says. If there is no report, or none that is news, it says so in the same
// places: the folder, the mail and the board.
func (w *Workspace) RunScheduled(ctx context.Context, id string) (ScheduledRun, error) {
	location, stored, err := w.history.BoardWithOwner(id)
	if err != nil || stored.Schedule == nil {
		return ScheduledRun{}, problem.New(problem.BadSetting,
			"That board has no schedule any more. Remove it from the system’s scheduler.")
	}
	r := &scheduledRun{Workspace: w, board: stored, wanted: restoredSchedule(*stored.Schedule)}
	run := ScheduledRun{At: time.Now().UnixMilli(), Outcome: RunMade}
	noNews, err := r.make(ctx, location)
	switch {
	case err != nil:
		run.Outcome, run.Message = RunFailed, "No report was made. "+problem.From(service.FitToShow(err)).Message
		r.explain("could not be made", run.Message)
	case noNews != "":
		run.Outcome, run.Message = RunNoNews, "No report was made. "+noNews
		r.explain("no new data", run.Message)
	default:
		run.Message = "The report was written to " + r.letter.Attachment + "."
	}
	if mail := r.wanted.Mail; mail != nil {
		password := ""
		if mail.User != "" {
			password = w.config.Password(ctx, mail.Link())
		}
		if err := mail.Send(ctx, password, r.letter); err != nil {
			// The next run is to send these figures again.
			run.Outcome, run.Message, r.data = RunFailed, run.Message+" No mail was sent. "+err.Error(), ""
		} else {
			run.Message += " A mail went to " + mail.To + "."
		}
	}
	return run, w.history.AmendBoard(id, func(b *history.Board) {
		b.LastRun, b.LastData = new(history.ScheduledRun(run)), cmp.Or(r.data, b.LastData)
	})
}

// make writes the report, or says why there is no news.
func (r *scheduledRun) make(ctx context.Context, location string) (noNews string, err error) {
	id, d, err := r.visit(ctx, location)
	if err != nil {
		return "", err
	}
	b, err := r.boardNamed(d, r.board.ID)
	if err != nil {
		return "", err
	}
	version := d.Version()
	if version == b.LastData && !d.HasServer() {
		return "The data in " + d.record.Name + " has not changed since the last report.", nil
	}
	b.Period = r.wanted.Period
	if err := d.runAll(ctx, b); err != nil {
		return "", err
	}
	if failures := b.failures(); len(failures) > 0 {
		return "", problem.New(problem.BadInput, "%s", strings.Join(failures, " "))
	}
	doc := r.document(id, d, b)
	if b.isBlank() {
		return "The data has nothing for " + doc.Setting + ".", nil
	}
	path, err := r.pathFor(doc.Title+" "+strings.Split(doc.Setting, " · ")[0], string(r.wanted.Format))
	if err != nil {
		return "", err
	}
	saved, err := r.writeReport(ctx, Destination{Path: path}, r.wanted.Format, doc)
	if err == nil {
		r.letter, r.data = letterOf(doc, path, saved.Notice), version
	}
	return "", err
}

// isBlank reports whether some tiles cover just the board's period, and all of those have only zeros or no rows.
func (b laidOut) isBlank() (isBlank bool) {
	for _, tile := range b.tiles {
		if tile.Pin.Period == "" || !strings.HasPrefix(tile.Pin.Setting+" ·", tile.Pin.Period+" ·") {
			continue
		}
		result := tile.Answer.Result
		for _, row := range result.Preview.Rows {
			for i, cell := range row {
				if (result.Columns[i].Role == string(chart.Measure) || len(row) == 1) &&
					strings.Trim(cell.Text, "0.-") != "" {
					return false
				}
			}
		}
		isBlank = true
	}
	return isBlank
}

func (r *scheduledRun) pathFor(title, ending string) (string, error) {
	folder := r.folderOf(r.board)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", problem.New(problem.BadInput, "The folder for the report cannot be used (%v). Choose another.", err)
	}
	return filepath.Join(folder, fileName(title, ending)), nil
}

// explain leaves a note in the folder in place of the report, and makes the same of the mail.
func (r *scheduledRun) explain(gist, message string) {
	r.letter = schedule.Letter{Subject: r.board.Name + ": " + gist, Body: message + "\n"}
	if path, err := r.pathFor(time.Now().Format(time.DateOnly)+" "+gist+" - "+r.board.Name, "txt"); err == nil {
		// The mail and the board say the same, so a folder that cannot be written loses nothing.
		_ = os.WriteFile(path, []byte(r.letter.Body), 0o600)
	}
}

func letterOf(doc report.Document, path, notice string) schedule.Letter {
	letter := schedule.Letter{Subject: doc.Title + ", " + doc.Setting, Attachment: path}
	lines := doc.Alerts()
	if len(lines) > 0 {
		letter.Subject = "Alert: " + letter.Subject
	}
	for _, block := range doc.Blocks {
		if block.Tile == nil || block.Tile.Figures() == nil || block.Tile.Words() != "" {
			continue
		}
		lines = append(lines, "", strings.TrimSuffix(block.Tile.Title+", "+block.Tile.Period, ", "))
		for _, figure := range block.Tile.Figures() {
			lines = append(lines, strings.TrimSuffix(figure.Name+": "+figure.Value+", "+figure.Movement, ", "))
		}
		for _, warning := range block.Tile.Warnings {
			lines = append(lines, "Warning: "+warning)
		}
	}
	letter.Body = strings.TrimSpace(strings.Join(slices.Concat(lines,
		[]string{"", "The whole report is attached. " + doc.Origin, notice}), "\n")) + "\n"
	return letter
}
