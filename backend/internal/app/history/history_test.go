package history_test

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"sqlqueryagent/backend/internal/app/history"
	"sqlqueryagent/backend/internal/result"
)

// store is a history in a real file, with one database recorded in it.
type store struct {
	*history.Store
	t        *testing.T
	path     string
	database int64
}

func newStore(t *testing.T) *store {
	t.Helper()
	return openAt(t, filepath.Join(t.TempDir(), "history.db"))
}

func openAt(t *testing.T, path string) *store {
	t.Helper()
	s := &store{Store: history.Open(path), t: t, path: path}
	t.Cleanup(func() { _ = s.Close() })
	s.database = s.record("/data/shop.db")
	return s
}

func (s *store) reopen() *store {
	s.check(s.Close())
	return openAt(s.t, s.path)
}

func (s *store) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (s *store) record(path string) int64 {
	record := history.Database{Path: path, Name: filepath.Base(path)}
	s.check(s.Opened(&record))
	return record.ID
}

func (s *store) place(conversation string) history.Place {
	return history.Place{Database: s.database, Conversation: conversation, Title: conversation}
}

// answer stores an answered turn. The question is its run too, and its result has the id "rows of <question>".
func (s *store) answer(conversation, question, text string) {
	s.t.Helper()
	s.check(s.Add(s.place(conversation), history.Turn{Run: question, Question: question}))
	must(s.Amend(question, func(turn *history.Turn) {
		turn.Answer = &history.Answer{Text: text, Result: &history.Result{ID: "rows of " + question}}
	}, &result.Copy{SQL: "SELECT 1", Columns: []string{"one"}, Rows: []byte(text)}))
}

func (s *store) questions(conversation string) string {
	var questions []string
	for _, turn := range must(s.Turns(s.place(conversation))) {
		questions = append(questions, turn.Question)
	}
	return strings.Join(questions, ", ")
}

func (s *store) titles(search string) string {
	var titles []string
	for _, conversation := range must(s.Conversations(s.database, search)) {
		titles = append(titles, conversation.Title)
	}
	return strings.Join(titles, ", ")
}

// tamper changes the file behind the store's back.
func (s *store) tamper(statement string, arguments ...any) {
	db := must(sql.Open("sqlite", s.path))
	defer db.Close()
	must(db.Exec(statement, arguments...))
}

func TestTurnsAndTheirRowsOutlastARestart(t *testing.T) {
	s := newStore(t)
	s.answer("Sales", "first", "One.")
	s.answer("", "tile", "Pinned.")
	s.answer("Sales", "second", "Two.")

	s = s.reopen()
	if got := s.questions("Sales") + "; " + s.questions(""); got != "first, second; tile" {
		t.Errorf("got %q", got)
	}
	if rows := must(s.Copy("rows of second")); string(rows.Rows) != "Two." || rows.Columns[0] != "one" {
		t.Errorf("got %+v", rows)
	}
	if owner := must(s.Owner("rows of tile")); owner != "tile" {
		t.Errorf("the tile's rows belong to %q", owner)
	}
}

func TestASearchNeedsEveryWordInAnyCaseOrAccent(t *testing.T) {
	s := newStore(t)
	s.answer("Towns", "Sales in Zürich?", "They rose by 5%.")
	s.answer("Buyers", "Who buys most?", "Sales to Oslo rose.")
	s.check(s.Rename("Buyers", "Best customers"))
	for search, want := range map[string]string{
		"": "Best customers, Towns", "ZURICH rose": "Towns", "zurich oslo": "", "best oslo": "Best customers",
		"' OR 1 --": "",
	} {
		if got := s.titles(search); got != want {
			t.Errorf("%q: got %q, want %q", search, got, want)
		}
	}
}

func TestADeletedConversationLeavesNothingInTheFile(t *testing.T) {
	s := newStore(t)
	s.answer("Private", "Salaries?", "The highest is 98765.")
	s.answer("Other", "Towns?", "There are two.")
	s.check(s.DeleteConversation("Private"))

	_, unread := s.Read("Salaries?")
	_, unchanged := s.Amend("Salaries?", func(*history.Turn) {}, nil)
	_, uncopied := s.Copy("rows of Salaries?")
	if !errors.Is(unread, history.ErrGone) || !errors.Is(unchanged, history.ErrGone) ||
		!errors.Is(uncopied, result.ErrGone) {
		t.Errorf("got %v, %v and %v", unread, unchanged, uncopied)
	}
	if strings.Contains(string(must(os.ReadFile(s.path))), "98765") || s.titles("") != "Other" {
		t.Errorf("the file still holds the answer, or lost another: %q", s.titles(""))
	}
}

func TestTwoCopiesOfTheAppLoseNoChange(t *testing.T) {
	const each = 5
	first := newStore(t)
	first.answer("c", "run", "")
	var both sync.WaitGroup
	for _, s := range []*store{first, openAt(t, first.path)} {
		both.Go(func() {
			for range each {
				if _, err := s.Amend("run", func(turn *history.Turn) { turn.AskedAt++ }, nil); err != nil {
					t.Error(err)
				}
			}
		})
	}
	both.Wait()
	if got := must(first.Read("run")).AskedAt; got != 2*each {
		t.Errorf("%d changes were kept, want %d", got, 2*each)
	}
}

func TestAPanicInAChangeLeavesTheStoreUsable(t *testing.T) {
	s := newStore(t)
	s.answer("c", "run", "Before.")
	func() {
		defer func() { _ = recover() }()
		_, _ = s.Amend("run", func(turn *history.Turn) { turn.Answer.Text, turn.Pin.Title = "After.", "No pin" }, nil)
	}()
	if got := must(s.Read("run")).Answer.Text; got != "Before." {
		t.Errorf("got %q", got)
	}
}

func TestAnUnreadableTurnDoesNotHideTheOthers(t *testing.T) {
	s := newStore(t)
	s.answer("c", "first", "One.")
	s.answer("c", "second", "Two.")
	s.tamper("UPDATE entries SET body = '{broken' WHERE id = 'first'")
	if got := s.questions("c"); got != "A damaged entry, second" {
		t.Errorf("got %q", got)
	}
}

func TestDamageThatIsMetOnTheWayIsMendedAtTheNextStart(t *testing.T) {
	const pageSize = 4096
	s := newStore(t)
	s.answer("c", "kept", "One.")
	s.check(s.Add(s.place("c"), history.Turn{Run: "lost", Question: "lost"}))
	must(s.Amend("lost", func(turn *history.Turn) {
		turn.Answer = &history.Answer{Result: &history.Result{ID: "long"}}
	}, &result.Copy{Rows: make([]byte, 10*pageSize)}))
	s.check(s.Close())
	// This breaks the chain of pages that hold the long copy, which is at the end of the file.
	content := must(os.ReadFile(s.path))
	copy(content[len(content)-3*pageSize:], "\xff\xff\xff\xff")
	s.check(os.WriteFile(s.path, content, 0o600))

	s = openAt(t, s.path)
	if _, err := s.Copy("long"); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Fatalf("got %v", err)
	}
	s = s.reopen()
	aside := must(filepath.Glob(s.path + ".*.damaged"))
	if len(aside) != 1 || !strings.Contains(s.Notice, aside[0]) || s.questions("c") != "kept, lost" ||
		string(must(s.Copy("rows of kept")).Rows) != "One." {
		t.Errorf("got %q, with %q and the files %v", s.Notice, s.questions("c"), aside)
	}
	if s = s.reopen(); s.Notice != "" {
		t.Errorf("the start after that said %q", s.Notice)
	}
}

func TestADatabaseKeepsItsConversationsWhenMovedOrUnlisted(t *testing.T) {
	s := newStore(t)
	s.answer("Sales", "run", "One.")
	s.check(s.Opened(&history.Database{ID: s.database, Path: "/moved/shop.db"}))
	s.check(s.Unlist("/moved/shop.db"))
	if known := must(s.Databases()); len(known) != 1 || known[0].OpenedAt != 0 || known[0].IsOpen {
		t.Errorf("got %+v", known)
	}
	if s.database = s.record("/moved/shop.db"); s.titles("") != "Sales" {
		t.Errorf("the moved database has %q", s.titles(""))
	}

	earlier := s.database
	s.database = s.record("/data/next month.db")
	before := s.titles("")
	s.check(s.SettleOffer(s.database, earlier))
	if before != "" || s.titles("") != "Sales" {
		t.Errorf("another database had %q before it took them over, and %q after", before, s.titles(""))
	}
}

// released has every field that the first release could store for a turn.
const released = `{"run":"r","parent":"p","question":"Q","sql":"S","is_goal":true,"asked_at":1,"verdict":"right",
"answer":{"status":"failed","text":"T","problem":{"kind":"stopped","message":"M"},
	"warnings":[{"kind":"k","message":"M"}],"caveats":["C"],"explanation":["E"],"choices":["C"],"skills":["S"],
	"figures":[{"text":"1","source":"cell","cells":[{"row":1,"column":2}]}],
	"notes":[{"id":"i","kind":"term","subject":"S","text":"T","unconfirmed":true}],
	"steps":[%[1]s],"sql":"S","model":"M","duration_ms":3,
	"result":{"id":"i","columns":[{"name":"n","title":"N","role":"measure","adds":true,"total":true}],"kinds":["bar"],
		"preview":{"rows":[[{"kind":"integer","text":"1"}]],"total":1,"complete":true,"notice":"N"}},
	"chart":{"kind":"bar","title":"T","axis":"A","labels":["L"],"times":[4],"grain":"day","note":"N",
		"edges":[{"kind":"real","text":"1.5"}],
		"series":[{"name":"N","values":[{"kind":"null","text":""}],"column":1,"rows":[-1]}]}},
"check":{"agreement":"differs","message":"M","steps":[%[1]s],
	"ways":[{"agreement":"differs","summary":"S","explanation":["E"],"sql":"S"}],
	"usage":{"model_calls":1,"input_tokens":2,"output_tokens":3,"tool_calls":4,"valid_tool_calls":5}},
"later_steps":[%[1]s],
"recap":{"question":"Q","sql":"S","written":"W","rows":"R","answer":"A","run":"r",
	"policy":{"share":"samples","hidden":[{"table":"t","column":"c"}]}},
"pin":{"title":"T","sentence":"S","digest":"d","doubts":[{"kind":"k","message":"M"}],"kind":"bar","ran_at":5,
	"period":"P","changes":["C"],"compared_with":6,"failure":"F"}}`

const releasedStep = `{"index":1,"kind":"model","label":"L","reason":"R","status":"done","input":"I","recipient":"R",
"output":"O","sql":"S","error":"E","duration_ms":2,"input_tokens":3,"output_tokens":4}`

func TestATurnOfTheFirstReleaseIsWrittenBackAsItWas(t *testing.T) {
	s, body := newStore(t), fmt.Sprintf(released, releasedStep)
	s.check(s.Add(s.place("c"), history.Turn{Run: "r"}))
	s.tamper("UPDATE entries SET body = ?", body)
	must(s.Amend("r", func(*history.Turn) {}, nil))

	var got, want any
	s.check(json.Unmarshal(must(json.Marshal(must(s.Read("r")))), &got))
	s.check(json.Unmarshal([]byte(body), &want))
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

func TestTheStoredFormBorrowsNoType(t *testing.T) {
	turn := reflect.TypeFor[history.Turn]()
	var visit func(reflect.Type)
	visit = func(part reflect.Type) {
		switch {
		case part.PkgPath() != "" && part.PkgPath() != turn.PkgPath():
			t.Errorf("a change to %s would change what is stored", part)
		case part.Kind() == reflect.Pointer || part.Kind() == reflect.Slice:
			visit(part.Elem())
		case part.Kind() == reflect.Struct:
			for field := range part.Fields() {
				visit(field.Type)
			}
		}
	}
	visit(turn)
}
