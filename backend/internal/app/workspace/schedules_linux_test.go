package workspace_test

import (
	"fmt"
	"io"
	"io/fs"
	"mime"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/zalando/go-keyring"

	"sqlqueryagent/backend/internal/app/board"
	"sqlqueryagent/backend/internal/app/report"
	"sqlqueryagent/backend/internal/app/schedule"
	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/testing/mailtest"
)

// standInForSystemd puts a systemctl on the path that only notes its calls, and returns the folder that it notes them
// in.
func standInForSystemd(t *testing.T, script string) string {
	folder := t.TempDir()
	for _, name := range []string{"systemctl", "sql-agent"} {
		must("", os.WriteFile(filepath.Join(folder, name), []byte("#!/bin/sh\necho \"$@\" >>"+folder+"/calls\n"+
			script), 0o700))
	}
	t.Setenv("PATH", folder)
	t.Setenv("XDG_CONFIG_HOME", folder)
	keyring.MockInit()
	return folder
}

func unitsIn(folder string) []string {
	return must(filepath.Glob(filepath.Join(folder, "systemd", "user", "*")))
}

func monthly(port int) workspace.Schedule {
	return workspace.Schedule{Day: 2, Hour: 7, Period: "last month", Format: report.HTML, Mail: &schedule.Mail{
		Host: "127.0.0.1", Port: port, Encryption: "none", User: mailtest.User, From: "me@example.com",
		To: "boss@example.com; Team <team@example.com>",
	}}
}

func TestAScheduledReportIsSentOnlyWhenItIsNews(t *testing.T) {
	s, mail := openScript(t, grocerScript, ""), mailtest.Start(t)
	system, tile := standInForSystemd(t, ""), s.pin("Takings", allTakings+inMarch)
	_ = s.SetTile(tile.Run, workspace.TileChoices{Alert: &board.Alert{Column: "takings", Limit: 50}})
	id := s.boards()[0].ID
	if err := s.Schedule(s.job(), id, monthly(mail.Port), "wrong"); err == nil || len(unitsIn(system)) > 0 {
		t.Fatalf("with a wrong password: %v", err)
	}
	must("", s.Schedule(s.job(), id, monthly(mail.Port), mailtest.Password))
	has(t, string(must(os.ReadFile(unitsIn(system)[0]))), `"report" "--scheduled" "`+id+`" "--home"`)
	has(t, string(must(os.ReadFile(unitsIn(system)[1]))), "OnCalendar=*-*-02 07:00:00")

	now := time.Now()
	day := time.Date(now.Year(), now.Month()-1, 15, 0, 0, 0, 0, time.UTC)
	for _, step := range []struct{ change, outcome, subject, says string }{
		{"", workspace.RunNoNews, "Board: no new data", "has nothing for " + day.Format("January 2006")},
		{"UPDATE orders SET day = '" + day.Format(time.DateOnly) + "' WHERE id = 3", workspace.RunMade,
			"Alert: Board, " + day.Format("January 2006"), "Takings is below 50: 44."},
		{"", workspace.RunNoNews, "Board: no new data", "has not changed"},
		{"ALTER TABLE lines DROP COLUMN price", workspace.RunFailed, "Board: could not be made", "price"},
	} {
		if step.change != "" {
			change(t, s.database.Path, step.change)
		}
		s = s.restart(s.database.Path)
		run := must(s.RunScheduled(t.Context(), id))
		if len(mail.Received) != 1 {
			t.Fatalf("got %+v, and no mail", run)
		}
		got := <-mail.Received
		body := strings.ReplaceAll(string(must(io.ReadAll(got.Body))), "=\r\n", "")
		has(t, body, step.says)
		if subject := must(new(mime.WordDecoder).DecodeHeader(got.Header.Get("Subject"))); subject != step.subject ||
			run.Outcome != step.outcome || *s.boards()[0].LastRun != run || len(got.To) != 2 ||
			strings.Contains(body, "attachment") != (step.outcome == workspace.RunMade) {
			t.Errorf("got %+v, and %q to %v", run, subject, got.To)
		}
	}
	has(t, fmt.Sprint(must(os.ReadDir(s.boards()[0].Folder))), "Board "+day.Format("January 2006")+".html",
		"could not be made - Board.txt")
	home := os.DirFS(os.Getenv("SQL_AGENT_HOME"))
	must("", fs.WalkDir(home, ".", func(path string, _ fs.DirEntry, err error) error {
		if content, _ := fs.ReadFile(home, path); strings.Contains(string(content), mailtest.Password) {
			t.Errorf("%s holds the password", path)
		}
		return err
	}))

	must("", s.DeleteBoard(s.job(), id))
	has(t, string(must(os.ReadFile(filepath.Join(system, "calls")))), "--user enable --now", "--user disable --now")
	_, err := keyring.Get("sql-query-agent", monthly(mail.Port).Mail.Link())
	if _, gone := s.RunScheduled(t.Context(), id); len(unitsIn(system)) > 0 || err == nil || gone == nil {
		t.Errorf("left: %v; the password: %v; a run: %v", unitsIn(system), err, gone)
	}
}

func TestAScheduleThatCannotWorkIsRefused(t *testing.T) {
	s, mail := openScript(t, grocerScript, ""), mailtest.Start(t)
	system := standInForSystemd(t, "echo Failed to connect to bus; exit 1")
	s.pin("Takings", allTakings)
	for want, spoil := range map[string]func(*workspace.Schedule){
		"must move":      func(w *workspace.Schedule) { w.Period = "2024-03" },
		"1 to 28":        func(w *workspace.Schedule) { w.Day = 31 },
		"An address":     func(w *workspace.Schedule) { w.Mail.To = "a@example.com\r\nBcc: b@example.com" },
		"STARTTLS":       func(w *workspace.Schedule) { w.Mail.Encryption = "starttls" },
		"connect to bus": func(*workspace.Schedule) {},
	} {
		wanted := monthly(mail.Port)
		spoil(&wanted)
		has(t, fmt.Sprint(s.Schedule(s.job(), s.boards()[0].ID, wanted, mailtest.Password)), want)
		if s.boards()[0].Schedule != nil || len(unitsIn(system)) > 0 {
			t.Errorf("%s: something was left", want)
		}
	}
}
