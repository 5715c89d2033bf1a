package workspace_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/answer/privacy"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// choose stores a policy. Each hidden column is written as table.column.
func (s *screen) choose(share privacy.Level, hidden ...string) {
	choice := service.PrivacyChoice{Policy: privacy.Policy{Share: share}}
	for _, name := range hidden {
		table, column, _ := strings.Cut(name, ".")
		choice.Hidden = append(choice.Hidden, source.ColumnName{Table: table, Column: column})
	}
	must(s.SetPrivacy(s.database.ID, choice))
}

func (s *screen) privacy() service.PrivacyReview { return must(s.Privacy(s.database.ID)) }

// restate answers from a query of the user's own, under the privacy choices.
func (s *screen) restate(sql string) *workspace.Answer {
	request := workspace.Request{Job: s.job(), Conversation: "c", Question: "Edited", SQL: sql}
	if err := s.Ask(request); err != nil {
		s.Fatal(err)
	}
	return s.finish(request.Run)
}

// join opens a file with some spreadsheets added to it.
func (s *screen) join(path string, added ...string) {
	s.database = must(s.OpenImport(s.Context(), "open", must(s.ImportOf(s.Context(), path, added))))
}

func writeFile(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func records() []string {
	return must(filepath.Glob(filepath.Join(os.Getenv("SQL_AGENT_HOME"), "databases", "*", "privacy.json")))
}

const staffRows = "Name,Dept,Hired,Salary\nAnn,Sales,2020-01-31,51234\nBo,Sales,2021-03-15,61234\n"

func openStaff(t *testing.T) *screen {
	t.Helper()
	server := llmtest.NewServer(t)
	testkit.Isolate(t, server.URL)
	return launch(t, server, writeFile(t, filepath.Join(t.TempDir(), "staff.csv"), staffRows))
}

func TestAnAnswerSaysWhyTheModelSawOnlyNamesUntilTheUserDecides(t *testing.T) {
	s := openStaff(t)
	s.server.Respond(llmtest.Answering("SELECT Name FROM staff", "Here they are."))
	s.choose(privacy.Results, "staff.Salary")
	writeFile(t, s.database.Path, strings.Replace(staffRows, "Salary", "Salary (EUR)", 1))
	ask := func(run string) (warned, sawRows bool) {
		before := len(s.server.Requests())
		s.start(run, run, "Who works here?")
		warnings := fmt.Sprint(s.finish(run).Warnings)
		for _, request := range s.server.Requests()[before:] {
			sawRows = sawRows || strings.Contains(request.Body, "Ann")
			if strings.Contains(request.Body, "Salary") {
				t.Errorf("the model was sent %s", request.Body)
			}
		}
		return strings.Contains(warnings, agent.PrivacyUndecided) && strings.Contains(warnings, "“Salary”"), sawRows
	}
	if warned, sawRows := ask("before"); !warned || sawRows {
		t.Errorf("warned: %v, saw rows: %v", warned, sawRows)
	}

	choice := s.privacy().PrivacyChoice
	isGone := func(name source.ColumnName) bool { return name.Column == "Salary" }
	choice.Hidden = slices.DeleteFunc(choice.Hidden, isGone)
	if review := must(s.SetPrivacy(s.database.ID, choice)); len(review.Doubts) > 0 || len(review.Hidden) != 1 {
		t.Errorf("got %+v", review)
	}
	if warned, sawRows := ask("after"); warned || !sawRows {
		t.Errorf("warned: %v, saw rows: %v", warned, sawRows)
	}
}

func TestAChoiceIsRefusedIfWhatTheUserSawHasChanged(t *testing.T) {
	for name, change := range map[string]func(*screen){
		"the file": func(s *screen) { writeFile(t, s.database.Path, strings.Replace(staffRows, "Salary", "Pay", 1)) },
		"the choices, in another window": func(s *screen) {
			launch(t, s.server, s.database.Path).choose(privacy.Results, "staff.Name")
		},
	} {
		s := openStaff(t)
		seen := s.privacy().PrivacyChoice
		change(s)
		if _, err := s.SetPrivacy(s.database.ID, seen); !problem.Is(err, problem.BadSetting) {
			t.Errorf("after a change of %s: %v", name, err)
		}
		must(s.SetPrivacy(s.database.ID, s.privacy().PrivacyChoice))
	}
}

func TestPersonalColumnsAreOfferedOnceForEachFile(t *testing.T) {
	s := openStaff(t)
	if got := fmt.Sprint(s.privacy().Personal); got != "[{staff Salary}]" {
		t.Errorf("got %s", got)
	}
	s.choose(privacy.Results)
	s = s.restart(s.database.Path)
	s.join(s.database.Path, writeFile(t, filepath.Join(t.TempDir(), "buyers.csv"), "Town,Email\nOslo,a@example.com\n"))
	if got := fmt.Sprint(s.privacy().Personal); got != "[{buyers Email}]" {
		t.Errorf("got %s", got)
	}
	if sample := must(s.OpenSample(t.Context(), "company")); len(must(s.Privacy(sample.ID)).Personal) > 0 {
		t.Error("the sample's made-up people are offered")
	}
}

func TestAMovedDatabaseIsGuardedEvenIfItCannotInherit(t *testing.T) {
	for name, spoil := range map[string]func(record string){
		"its record is damaged": func(record string) { writeFile(t, record, "{") },
		"its record is from the first release, and limits only the level": func(record string) {
			writeFile(t, record, `{"version": 1, "share": "schema", "hidden": []}`)
		},
		"its record is whole": func(string) {},
	} {
		t.Run(name, func(t *testing.T) {
			s := openSales(t)
			s.choose(privacy.Results, "sales.buyer")
			spoil(records()[0])
			moved := filepath.Join(t.TempDir(), "test.db")
			if err := os.Rename(s.database.Path, moved); err != nil {
				t.Fatal(err)
			}
			// A link that leads nowhere stands where the moved database's own folder would be made.
			opened := must(s.service.Open(t.Context(), service.Opening{Location: moved}))
			defer opened.Close()
			if err := os.Symlink(filepath.Join(t.TempDir(), "gone"), opened.Folder()); err != nil {
				t.Skip("no links here:", err)
			}
			for range 2 {
				if s = s.restart(moved); len(s.privacy().Doubts) == 0 {
					t.Errorf("got %+v", s.privacy())
				}
			}
		})
	}
}

func TestAForeignKeyToAHiddenColumnIsHiddenToo(t *testing.T) {
	server := llmtest.NewServer(t)
	testkit.Isolate(t, server.URL)
	s := launch(t, server, testkit.Database(t, `CREATE TABLE people(ssn TEXT PRIMARY KEY, town TEXT);
		CREATE TABLE payments(payee TEXT REFERENCES people, amount INTEGER); INSERT INTO payments VALUES ('X1', 5)`))
	s.choose(privacy.Results, "people.ssn")
	if got := s.restate("SELECT payee FROM payments"); got.Problem == nil {
		t.Errorf("got %+v", got)
	}
	if got := s.restate("SELECT amount FROM payments"); got.Problem != nil {
		t.Errorf("got %+v", got.Problem)
	}
}

func TestTheNotesThatAreMarkedAsHeldBackAreThoseThatAModelIsNotGiven(t *testing.T) {
	s := openStaff(t)
	t.Setenv("SQL_AGENT_MEMORY_ENABLED", "true")
	s = s.restart(s.database.Path)
	s.server.Respond(llmtest.Answering("SELECT Name FROM staff", "Here they are."))
	for _, entry := range []knowledge.Entry{
		{Kind: knowledge.Note, Text: "Salaries are yearly."}, {Kind: knowledge.Note, Text: "Sales is the oldest team."},
		{Kind: knowledge.Term, Subject: "veteran", Text: "hired before 2021"},
	} {
		must(s.SaveNote(s.database.ID, entry))
	}
	for share, held := range map[privacy.Level]int{privacy.Results: 1, privacy.Schema: 2} {
		s.choose(share, "staff.Salary")
		notes, before := must(s.Notes(s.database.ID)), len(s.server.Requests())
		s.start(string(share), string(share), "Who works here?")
		s.finish(string(share))
		for _, entry := range notes.Entries {
			sent := strings.Contains(s.server.Requests()[before].Body, entry.Text)
			if sent != (notes.HeldBack.Entries[entry.ID] == "") || len(notes.HeldBack.Entries) != held {
				t.Errorf("at %s, %q was sent: %v, with %v", share, entry.Text, sent, notes.HeldBack.Entries)
			}
		}
	}
}
