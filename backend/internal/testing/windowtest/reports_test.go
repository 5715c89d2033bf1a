//go:build window && linux

package windowtest_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/testing/built"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/mailtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// A script stands in for systemctl, and the test runs the unit's own command.
func TestAReviewIsDraftedExportedAndSentWithTheAppClosed(t *testing.T) {
	path := testkit.Database(t, `CREATE TABLE sales (day TEXT, region TEXT, amount REAL);
		INSERT INTO sales VALUES ('2024-02-05', 'North', 80), ('2024-03-02', 'North', 70), ('2024-03-31', 'South', 30)`)
	folder, mail := t.TempDir(), mailtest.Start(t)
	built.Must("", os.WriteFile(strings.TrimSuffix(path, "db")+"definitions.yaml",
		[]byte("metrics: {takings: {table: sales, value: sum(amount), date: day}}"), 0o600))
	built.Must("", os.WriteFile(filepath.Join(folder, "systemctl"), []byte("#!/bin/sh\n"), 0o700))
	desktop := desktopWith(t, llmtest.NewServer(t), "PATH="+folder+":"+os.Getenv("PATH"), "XDG_CONFIG_HOME="+folder)
	w := desktop.Launch(path)

	w.Click("Board")
	w.Click("Draft a monthly review")
	w.WaitFor(".tile", "+25.0% on February 2024 (80)")
	w.WaitFor("header", "Refresh all")
	keep(w, "review")
	w.Click("Export the board")
	w.Click("PDF")
	w.SaveAs(filepath.Join(folder, "first"))
	w.WaitFor(".notice", "Saved “first.pdf”")

	w.Click("Every month")
	w.Click("Also send it by email")
	w.Fill("Mail server", "127.0.0.1")
	w.Press("Tab", "Tab", "End")
	for _, field := range [][2]string{
		{"Port", strconv.Itoa(mail.Port)}, {"To", "boss@example.com"}, {"From", "me@example.com"},
		{"User name", mailtest.User}, {"Password", mailtest.Password},
	} {
		w.Fill(field[0], field[1])
	}
	w.Click("Schedule it")
	w.WaitFor(".notice", "A report is made on day 1 of each month")
	w.Quit()

	db := built.Must(sql.Open("sqlite", path))
	defer db.Close()
	built.Must(db.Exec("INSERT INTO sales VALUES (date('now', 'localtime', 'start of month', '-1 day'), 'North', 55)"))
	units := built.Must(filepath.Glob(filepath.Join(folder, "systemd", "user", "*")))
	command := regexp.MustCompile(`ExecStart=(.*)`).FindSubmatch(built.Must(os.ReadFile(units[0])))[1]
	if output, err := desktop.Command("sh", "-c", string(command)).CombinedOutput(); err != nil ||
		len(mail.Received) != 1 {
		t.Fatalf("%v: %s", err, output)
	}

	w = desktop.Launch(path)
	w.Click("Board")
	w.WaitFor(".notice", "A mail went to boss@example.com")
	w.Click("Every month")
	w.Click("Remove the schedule")
	w.Await("the units to go", func() bool { _, err := os.Stat(units[1]); return err != nil })
}
