package workspace

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"sqlqueryagent/backend/internal/app/board"
	"sqlqueryagent/backend/internal/app/history"
	"sqlqueryagent/backend/internal/app/report"
	"sqlqueryagent/backend/internal/app/schedule"
	"sqlqueryagent/backend/internal/base/calendar"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/subprocess"
)

// Schedule says when a board's report is made each month, and whether it is sent.
type Schedule struct {
	Day    int            `json:"day"`
	Hour   int            `json:"hour"`
	Period string         `json:"period"`
	Format report.Format  `json:"format"`
	Mail   *schedule.Mail `json:"mail,omitempty"`
}

func storedSchedule(s Schedule) history.Schedule {
	mail := optional(s.Mail, func(m schedule.Mail) history.Mail { return history.Mail(m) })
	return history.Schedule{Day: s.Day, Hour: s.Hour, Period: s.Period, Format: string(s.Format), Mail: mail}
}

func restoredSchedule(s history.Schedule) Schedule {
	mail := optional(s.Mail, func(m history.Mail) schedule.Mail { return schedule.Mail(m) })
	return Schedule{Day: s.Day, Hour: s.Hour, Period: s.Period, Format: report.Format(s.Format), Mail: mail}
}

// folderOf is where a board's scheduled reports go.
func (w *Workspace) folderOf(b history.Board) string {
	home, err := os.UserHomeDir()
	if err != nil || w.config.Home() != "" {
		return cmp.Or(b.Folder, filepath.Join(w.config.DataDir(), "reports"))
	}
	return cmp.Or(b.Folder, filepath.Join(home, "Documents", "Reports"))
}

// ChooseReportFolder asks where a board's scheduled reports are to go. The page never names a path to write to.
func (w *Workspace) ChooseReportFolder(id string) error {
	if w.screen.ChooseFolder == nil {
		return problem.New(problem.BadInput, "A browser cannot name a folder. Choose it in the app’s own window.")
	}
	folder, err := w.screen.ChooseFolder()
	if err != nil || folder == "" {
		return err
	}
	return w.history.AmendBoard(id, func(b *history.Board) { b.Folder = folder })
}

// Schedule has the system make a board's report every month. An empty password keeps the one that is saved.
func (w *Workspace) Schedule(job Job, id string, wanted Schedule, password string) error {
	_, err := await(w, job, func(ctx context.Context, r *run) (any, error) {
		b, err := w.board(r.database, id)
		if err = cmp.Or(err, w.checkSchedule(r.database, wanted)); err != nil {
			return nil, err
		}
		program, err := subprocess.Find("sql-agent")
		if err != nil {
			return nil, problem.New(problem.Internal,
				"The program “sql-agent”, which makes the report, is not beside the app. Install the app again.")
		}
		if err := w.keepPassword(ctx, wanted.Mail, password); err != nil {
			return nil, err
		}
		command := []string{program, "report", "--scheduled", b.ID}
		if home := w.config.Home(); home != "" {
			command = append(command, "--home", home)
		}
		stored := new(storedSchedule(wanted))
		if err = schedule.Register(ctx, schedule.Job{ID: b.ID, Day: wanted.Day, Hour: wanted.Hour,
			Command: command}); err != nil {
			// The system has let go of any earlier schedule too.
			stored = nil
		}
		err = cmp.Or(err, w.history.AmendBoard(b.ID, func(b *history.Board) { b.Schedule = stored }))
		w.forgetUnusedPassword(ctx, b.Schedule)
		w.forgetUnusedPassword(ctx, new(storedSchedule(wanted)))
		return nil, err
	})
	return err
}

func (w *Workspace) checkSchedule(d *database, wanted Schedule) error {
	setting, err := board.NewSetting(calendar.Default, wanted.Period, nil, time.Now())
	switch {
	case err != nil:
		return err
	case setting.Days.Moves == "":
		return problem.New(problem.BadInput, "The period must move with the calendar, as “last month” does.")
	case wanted.Day < 1 || wanted.Day > schedule.LastDay || wanted.Hour < 0 || wanted.Hour > 23:
		return problem.New(problem.BadInput, "Choose a day from 1 to %d, and an hour from 0 to 23.", schedule.LastDay)
	case slices.ContainsFunc(d.Files(), w.service.IsUpload):
		return problem.New(problem.BadInput, "This is a copy that the browser handed over, so it will never have new "+
			"figures. Open the file itself, in the window or with --db.")
	}
	return wanted.Format.Check()
}

// keepPassword signs in to the mail server, if there is one, and saves a password that works.
func (w *Workspace) keepPassword(ctx context.Context, mail *schedule.Mail, password string) error {
	if mail == nil {
		return nil
	} else if mail.User == "" {
		return mail.Check(ctx, "")
	}
	password = cmp.Or(password, w.config.Password(ctx, mail.Link()))
	if err := mail.Check(ctx, password); err != nil || w.config.SavePassword(ctx, mail.Link(), password) {
		return err
	}
	return problem.New(problem.Internal, "The system keyring is locked or not available, so the password cannot be "+
		"kept for later runs. Unlock it and try again, or have the report only written to its folder.")
}

// forgetUnusedPassword leaves a password that some board's schedule still needs.
func (w *Workspace) forgetUnusedPassword(ctx context.Context, former *history.Schedule) {
	if former == nil || former.Mail == nil || former.Mail.User == "" {
		return
	}
	link := schedule.Mail(*former.Mail).Link()
	databases, err := w.history.Databases()
	for _, known := range databases {
		boards, unread := w.history.Boards(known.ID)
		if unread != nil || slices.ContainsFunc(boards, func(b history.Board) bool {
			return b.Schedule != nil && b.Schedule.Mail != nil && schedule.Mail(*b.Schedule.Mail).Link() == link
		}) {
			return
		}
	}
	if err == nil {
		w.config.ForgetPassword(ctx, link)
	}
}

// Unschedule takes a board's schedule out of the system.
func (w *Workspace) Unschedule(job Job, id string) error {
	_, err := await(w, job, func(ctx context.Context, r *run) (any, error) {
		b, err := w.board(r.database, id)
		if err != nil {
			return nil, err
		}
		return nil, w.unschedule(ctx, b.Board)
	})
	return err
}

func (w *Workspace) unschedule(ctx context.Context, b history.Board) error {
	if b.Schedule == nil {
		return nil
	} else if err := schedule.Remove(ctx, b.ID); err != nil {
		return err
	}
	defer w.forgetUnusedPassword(ctx, b.Schedule)
	return w.history.AmendBoard(b.ID, func(b *history.Board) { b.Schedule, b.LastRun, b.LastData = nil, nil, "" })
}
