//go:build built && linux

package sturdiness_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/app/history"
	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/testing/built"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// startOnSmallDisk gives the app a home of 8 MB, which this process reaches through /proc.
func startOnSmallDisk(t *testing.T, program string) *built.App {
	mount := []string{
		"unshare", "--map-root-user", "--mount", "sh", "-c",
		`mount -t tmpfs -o size=8m small "$SQL_AGENT_HOME" && exec "$@"`, "-",
	}
	if output, err := exec.Command(mount[0], append(mount[1:], "true")...).CombinedOutput(); err != nil {
		t.Skipf("skipped: a user may not mount a disk here: %s", output)
	}
	return built.Start(t, append(mount, program, "ui")...)
}

func TestAFullDisk(t *testing.T) {
	program, _ := isolate(t)
	app := startOnSmallDisk(t, program)
	database := built.Must(app.Open(testkit.Database(t, sales)))
	note := func(text string) error {
		_, err := built.Call[any](app, "SaveNote", database.ID, knowledge.Entry{Kind: knowledge.Note, Text: text})
		return err
	}
	rows := built.Must(app.Ask(database, "c", "All", "SELECT * FROM sales")).Result
	built.Must("", note("Amounts are in francs."))

	filler := fmt.Sprintf("/proc/%d/root%s/filler", app.Family, os.Getenv("SQL_AGENT_HOME"))
	if os.WriteFile(filler, make([]byte, 9<<20), 0o600) == nil {
		t.Fatal("the disk is not full")
	}
	wantComplaint(t, complaint(app.Ask(database, "c", "How many sales are there?", "")), "disk")
	wantComplaint(t, complaint(app.Ask(database, "c", "All", "SELECT * FROM sales")), "disk")
	wantComplaint(t, complaint(nil, note("Towns are where the shop is.")), "disk")
	_, err := built.Call[any](app, "Export", built.Job(database), workspace.Export{Result: rows.ID, Format: "csv"})
	wantComplaint(t, complaint(nil, err), "disk")
	_, err = app.Open(write(t, "targets.csv", "town,goal\nBern,5\n"))
	wantComplaint(t, complaint(nil, err), "disk")

	built.Must("", os.Remove(filler))
	wantCount(t, app, database, "20000")
	turns := built.Must(built.Call[[]workspace.Turn](app, "Turns", "c"))
	notes := built.Must(built.Call[workspace.Notes](app, "Notes", database.ID)).Entries
	if turns[0].Answer.Result.ID != rows.ID || len(notes) != 1 || notes[0].Text != "Amounts are in francs." {
		t.Errorf("got %+v and %+v", turns[0], notes)
	}
}

func TestADatabaseThatIsReplacedDamagedAndDeleted(t *testing.T) {
	program, _ := isolate(t)
	app, path := built.Start(t, program, "ui"), testkit.Database(t, sales)
	database, whole := built.Must(app.Open(path)), built.Must(os.ReadFile(path))
	ask := func() string { return complaint(app.Ask(database, "c", "How many sales are there?", "")) }
	wantCount(t, app, database, "20000")

	built.Must("", os.Rename(testkit.Database(t, sales+"DELETE FROM sales WHERE amount > 5"), path))
	wantCount(t, app, database, "5")

	write(t, path, string(whole[:len(whole)/2])+strings.Repeat("x", len(whole)/2))
	wantComplaint(t, ask(), "damaged")
	write(t, path, string(whole[:len(whole)/2]))
	wantComplaint(t, ask(), "damaged")
	built.Must("", os.Remove(path))
	wantComplaint(t, ask(), "moved")

	write(t, path, string(whole))
	wantCount(t, app, database, "20000")
}

func TestDamageInsideTheHistoryCostsOnlyWhatItHit(t *testing.T) {
	const conversations = 30
	program, _ := isolate(t)
	app, path := built.Start(t, program, "ui"), testkit.Database(t, sales)
	database := built.Must(app.Open(path))
	for i := range conversations {
		built.Must(app.Ask(database, fmt.Sprint("c", i), fmt.Sprint("Question ", i), count))
	}
	app.Kill()

	const pageSize = 4096
	store := filepath.Join(os.Getenv("SQL_AGENT_HOME"), "history.db")
	content := built.Must(os.ReadFile(store))
	clear(content[bytes.Index(content, []byte(`"question":"Question 15"`))/pageSize*pageSize:][:pageSize])
	write(t, store, string(content))

	app = built.Start(t, program, "ui")
	_, err := built.Call[any](app, "Turns", "c15")
	wantComplaint(t, complaint(nil, err), "damaged")
	app.Kill()

	app = built.Start(t, program, "ui")
	database = built.Must(app.Open(path))
	wantComplaint(t, built.Must(built.Call[workspace.Recent](app, "Recent")).Notice, "It is kept as")
	answers := 0
	for _, conversation := range built.Must(built.Call[[]history.Conversation](app, "Conversations", database.ID, "")) {
		answers += len(built.Must(built.Call[[]workspace.Turn](app, "Turns", conversation.ID)))
	}
	if answers < conversations-4 {
		t.Errorf("only %d of %d answers are left", answers, conversations)
	}
	wantCount(t, app, database, "20000")
}
