//go:build built && linux

package sturdiness_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/testing/built"
	"sqlqueryagent/backend/internal/testing/llamatest"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// victims tell the kinds of process apart.
var victims = []struct {
	name string
	is   func(app *built.App, id int) bool
}{
	{"app", func(app *built.App, id int) bool { return id == int(app.Family) }},
	{"worker", func(_ *built.App, id int) bool { return strings.Contains(built.Fact(id, "environ"), "SQLITE_WORKER") }},
	{"model server", func(_ *built.App, id int) bool {
		return strings.Contains(built.Fact(id, "cmdline"), "--ctx-size")
	}},
}

// analyst asks questions and takes notes, and remembers those that the app said were done.
type analyst struct {
	*testing.T
	app      *built.App
	database workspace.Database
	asked    int
	answers  map[string][]string
	notes    []string
}

// slowCount keeps the worker busy for a good share of the time, so that kills also land during a query.
const slowCount = "SELECT count(DISTINCT hex(amount) || town) AS sales FROM sales"

// work asks one question and saves one note. It returns an error only once the app has gone.
func (a *analyst) work(path, conversation string) (answered bool, err error) {
	if a.database.ID == "" {
		if a.database, err = a.app.Open(path); err != nil {
			return false, a.ifGone(err)
		}
	}
	a.asked++
	question, note := fmt.Sprint("How many sales? Try ", a.asked), fmt.Sprintf("Code c%d means m%[1]d.", a.asked)
	answer, err := a.app.Ask(a.database, conversation, question, "")
	if err != nil {
		return false, err
	}
	if answered = answer.Status == agent.Answered; answered {
		if answer.Result == nil || answer.Result.Preview.Rows[0][0].Text != "20000" {
			a.Errorf("a kill led to the answer %+v", answer)
		}
		a.answers[conversation] = append(a.answers[conversation], question)
	}
	entry := knowledge.Entry{Kind: knowledge.Term, Subject: note, Text: note}
	if _, err = built.Call[any](a.app, "SaveNote", a.database.ID, entry); err == nil {
		a.notes = append(a.notes, note)
	}
	return answered, err
}

func (a *analyst) ifGone(err error) error {
	if slices.Contains(a.app.Members(), int(a.app.Family)) {
		return nil
	}
	return err
}

func (a *analyst) wantAllKept() (kept int) {
	for conversation, questions := range a.answers {
		turns := built.Must(built.Call[[]workspace.Turn](a.app, "Turns", conversation))
		for _, question := range questions {
			i := slices.IndexFunc(turns, func(turn workspace.Turn) bool { return turn.Question == question })
			if i < 0 || turns[i].Answer == nil {
				a.Fatalf("the answer to %q is lost", question)
			}
			ref := workspace.Ref{Database: a.database.ID, Result: turns[i].Answer.Result.ID}
			if page, err := built.Call[workspace.Page](a.app, "Page", ref, 0, 1); err != nil || page.Total != 1 {
				a.Fatalf("the rows of %q are lost (%v)", question, err)
			}
			kept++
		}
	}
	entries := built.Must(built.Call[workspace.Notes](a.app, "Notes", a.database.ID)).Entries
	for _, note := range a.notes {
		if !slices.ContainsFunc(entries, func(entry knowledge.Entry) bool { return entry.Text == note }) {
			a.Fatalf("the note %q is lost", note)
		}
	}
	return kept
}

// TestKills kills the app's processes at random moments, and requires that no finished work is lost.
// SQL_AGENT_TEST_KILLS sets the number of kills.
func TestKills(t *testing.T) {
	kills := built.Must(strconv.Atoi(cmp.Or(os.Getenv("SQL_AGENT_TEST_KILLS"), "21")))
	program, model := isolate(t)
	model.Respond(llmtest.Answering(slowCount, "Here is the count of all the sales that there are."))
	t.Setenv("PATH", llamatest.ServerFolder(t))
	path, weights := testkit.Database(t, sales), llamatest.Weights(t, model.URL)
	before, random := built.Must(os.ReadFile(path)), rand.New(rand.NewPCG(1, 2))

	a := &analyst{T: t, answers: map[string][]string{}}
	restart := func() {
		a.app = built.Start(t, program, "ui", "--provider", "builtin", "--model", weights)
		a.database = workspace.Database{}
	}
	restart()
	for round := range kills {
		victim, killed, app := victims[random.IntN(len(victims))], make(chan struct{}), a.app
		pick := random.Int()
		time.AfterFunc(time.Duration(random.IntN(500))*time.Millisecond, func() {
			defer close(killed)
			for t.Context().Err() == nil {
				found := slices.DeleteFunc(app.Members(), func(id int) bool { return !victim.is(app, id) })
				if len(found) > 0 && syscall.Kill(found[pick%len(found)], syscall.SIGKILL) == nil {
					return
				}
				time.Sleep(time.Millisecond)
			}
		})

		conversation, since := fmt.Sprint("c", round), 0
		for answered := false; !answered || since < 2 || victim.name == "app"; {
			select {
			case <-killed:
				since++
			default:
			}
			var err error
			if answered, err = a.work(path, conversation); err != nil && victim.name == "app" {
				break
			} else if err != nil || since > 3 {
				t.Fatalf("round %d: no answer came after the %s was killed (%v)", round, victim.name, err)
			}
		}
		if <-killed; victim.name == "app" {
			if left := app.Left(); len(left) > 0 {
				t.Fatalf("round %d left %q", round, left)
			}
			app.Kill()
			restart()
		}
	}

	a.app.Kill()
	restart()
	a.database = built.Must(a.app.Open(path))
	kept := a.wantAllKept()
	if t.Logf("%d kills; %d answers and %d notes are kept", kills, kept, len(a.notes)); kept == 0 || len(a.notes) == 0 {
		t.Error("nothing was finished")
	}
	if !slices.Equal(before, built.Must(os.ReadFile(path))) {
		t.Error("the database has changed")
	}
}
