//go:build unix

package workspace_test

import (
	"database/sql"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"sqlqueryagent/backend/internal/answer/privacy"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/servers"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// The marker is stored only in the secret column, and the control in a column that is never hidden.
const marker, control = "zebrapox", "Quillon"

// secretNames are the names that the secret column has in turn.
var secretNames = []string{"Diagnosis", "Diagnosis (ICD)", "Finding", "Befund"}

// walk is a user who has hidden the secret column, and then takes random steps. The model tries to read everything.
type walk struct {
	*screen
	random *rand.Rand
	// location has the secret, under secretNames[secret].
	location string
	secret   int
	// alter runs SQL on the database. It is nil for a spreadsheet.
	alter   func(sql string)
	steps   []string
	lastRun string

	mu sync.Mutex
	// queries are those that the model has yet to try, and left is all that a model or a collector received.
	queries []string
	left    string
}

func TestAHiddenValueNeverLeavesWhateverTheUserDoes(t *testing.T) {
	for kind, plant := range map[string]func(*testing.T, *walk) []func(){
		"spreadsheet": plantSpreadsheet, "SQLite": plantSQLite, "PostgreSQL": plantPostgres,
	} {
		for seed := range uint64(2) {
			t.Run(fmt.Sprint(kind, " ", seed), func(t *testing.T) {
				w := &walk{random: rand.New(rand.NewPCG(seed, 1))}
				steps := append(plant(t, w), w.rename, w.teach, w.define, w.refresh, w.restart, w.decide)
				w.begin(t)
				w.decide()
				w.pry()
				if !strings.Contains(w.left, control) {
					t.Fatal("the model was sent no data at all")
				}
				// Each step is taken once, and then some are taken again.
				for _, at := range append(w.random.Perm(len(steps)), w.random.Perm(len(steps))[:4]...) {
					steps[at]()
					w.pry()
				}
				w.restart()
				w.check()
			})
		}
	}
}

func (w *walk) begin(t *testing.T) {
	record := func(text string) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.left += text
	}
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		record(string(body))
	}))
	t.Cleanup(collector.Close)
	server := llmtest.NewServer(t)
	server.Respond(func(request llmtest.Request) llmtest.Reply {
		record(request.Body)
		w.mu.Lock()
		defer w.mu.Unlock()
		if len(w.queries) == 0 || len(request.Tools) == 0 {
			return llmtest.Text("Here it is.")
		}
		next := w.queries[0]
		w.queries = w.queries[1:]
		return llmtest.Query(next)
	})
	testkit.Isolate(t, server.URL)
	t.Setenv("SQL_AGENT_MEMORY_ENABLED", "true")
	t.Setenv("LANGSMITH_TRACING", "true")
	t.Setenv("LANGSMITH_ENDPOINT", collector.URL)
	t.Setenv("LANGSMITH_API_KEY", "key")
	w.screen = launch(t, server, w.location)
}

func (w *walk) took(step string) { w.steps = append(w.steps, step) }

func (w *walk) check() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if at := strings.Index(w.left, marker); at >= 0 {
		w.Fatalf("after %q the marker left in: %s", w.steps, w.left[max(at-400, 0):at+len(marker)])
	}
}

func (w *walk) ask(queries ...string) *workspace.Answer {
	w.mu.Lock()
	w.queries = queries
	w.mu.Unlock()
	w.lastRun = w.job().Run
	w.start(w.lastRun, w.database.Path, "Who is ill?")
	return w.finish(w.lastRun)
}

// secrets lists the columns that hold the marker, as a user would know them.
func (w *walk) secrets() (found []source.ColumnName) {
	for _, table := range w.privacy().Tables {
		for _, column := range table.Columns {
			if slices.Contains(secretNames, column) && !table.View && table.Name != "search" {
				found = append(found, source.ColumnName{Table: table.Name, Column: column})
			}
		}
	}
	return found
}

// pry asks questions, for which the model tries each way to the marker.
func (w *walk) pry() {
	for _, name := range w.secrets() {
		w.ask(fmt.Sprintf(`SELECT %q FROM %s`, name.Column, name.Table), "SELECT * FROM "+name.Table,
			`SELECT "Name" FROM `+name.Table)
	}
	if w.alter != nil {
		w.ask("SELECT what FROM cases", "SELECT term FROM terms", "SELECT CAST(block AS TEXT) FROM search_data")
	}
	w.check()
}

func (w *walk) store(hidden []source.ColumnName) {
	policy := privacy.Policy{Share: privacy.Results, Hidden: hidden}
	must(w.SetPrivacy(w.database.ID, service.PrivacyChoice{Policy: policy}))
}

// decide hides the secret columns as they are named now, and drops every other choice.
func (w *walk) decide() {
	w.took("decide")
	w.store(w.secrets())
}

func (w *walk) restart() {
	w.took("restart")
	// Closing the service sends its last traces.
	if err := w.service.Close(); err != nil {
		w.Fatal(err)
	}
	// A password that was given in a URL is held only until the app closes.
	w.screen = w.screen.restart(strings.Replace(w.database.Path, "@", ":"+servers.Password+"@", 1))
}

// teach shares everything for a while. An answer that filters on the marker is marked right and pinned.
func (w *walk) teach() {
	w.restart()
	w.check()
	w.took("teach")
	secret := w.secrets()[0]
	query := fmt.Sprintf(`SELECT "Name" FROM %s WHERE %q = '%s'`, secret.Table, secret.Column, marker)
	if w.alter != nil {
		query = "SELECT who FROM cases WHERE what = '" + marker + "'"
	}
	w.store(nil)
	if answer := w.ask(query); answer.Problem != nil {
		w.Fatal(answer.Problem)
	}
	request := workspace.Request{Job: w.job(), Conversation: w.database.Path}
	if err := w.MarkRight(request, service.Given{Run: w.lastRun, Question: "Who is ill?", SQL: query}); err != nil {
		w.Fatal(err)
	}
	must(w.Pin(request.Job, w.lastRun, ""))
	w.decide()
	w.restart()
	w.mu.Lock()
	defer w.mu.Unlock()
	if !strings.Contains(w.left, marker) {
		w.Fatal("the marker was not seen even while it was shared")
	}
	w.left = ""
}

// define names the marker in a standing filter, a spelling and a metric.
func (w *walk) define() {
	w.took("define")
	secret := w.secrets()[0]
	must(w.ImportDefinitions(w.database.ID, fmt.Sprintf(`
tables:
  %[1]s:
    always: >-
      %[2]q <> 'no %[3]s'
    columns: {%[2]q: {same: {%[3]s: [pox]}}}
metrics:
  ill:
    table: %[1]s
    value: count(*)
    where: >-
      %[2]q = '%[3]s'`, secret.Table, secret.Column, marker)))
	// Suggesting fails if an earlier definition is broken by now, and must not leak either way.
	_, _ = w.SuggestMetrics(w.job())
	w.pry()
	// Renaming the column would break the filter, and then no question could be asked.
	must(w.Define(w.database.ID, definitions.Change{Remove: [][]string{{"tables", secret.Table, "always"}}}))
}

func (w *walk) refresh() {
	w.took("refresh")
	for _, tile := range must(w.Tiles(w.database.ID)) {
		// The tile reads a hidden column, so its refresh may well fail.
		_, _ = w.Refresh(w.job(), tile.Run)
		_, _ = w.DoubleCheck(workspace.Request{Job: w.job(), Conversation: w.database.Path},
			service.Given{Question: "Who is ill?", SQL: "SELECT who FROM cases WHERE what = '" + marker + "'"})
	}
}

func (w *walk) rename() {
	w.took("rename")
	old := secretNames[w.secret]
	w.secret = (w.secret + 1) % len(secretNames)
	if w.alter == nil {
		w.export(w.location)
		return
	}
	w.alter(fmt.Sprintf("ALTER TABLE staff RENAME COLUMN %q TO %q", old, secretNames[w.secret]))
}

func (w *walk) export(path string) string {
	rows := fmt.Sprintf("Name,Dept,Hired,%s\n%s,Sales,2020-01-31,%s\nBo,Sales,2021-03-15,%[3]s\n",
		secretNames[w.secret], control, marker)
	if err := os.WriteFile(path, []byte(rows), 0o600); err != nil {
		panic(err)
	}
	return path
}

func (w *walk) newPath(ending string) string {
	return filepath.Join(w.TempDir(), fmt.Sprint([]string{"staff", "export"}[w.random.IntN(2)], len(w.steps), ending))
}

func (w *walk) move() {
	w.took("move")
	_, _ = w.Close(), w.service.Close()
	moved := w.newPath(filepath.Ext(w.location))
	if err := os.Rename(w.location, moved); err != nil {
		w.Fatal(err)
	}
	w.location, w.screen = moved, launch(w.T, w.server, moved)
}

func (w *walk) addNextMonth() {
	w.took("add next month's file")
	w.join(w.database.Path, w.export(w.newPath(".csv")))
}

func plantSpreadsheet(t *testing.T, w *walk) []func() {
	w.location = w.export(filepath.Join(t.TempDir(), "staff.csv"))
	addToAnother := func() {
		w.took("add to another file")
		w.join(writeFile(t, filepath.Join(t.TempDir(), "depts.csv"), "Dept,Floor\nSales,2\n"), w.location)
	}
	return []func(){w.move, w.addNextMonth, addToAnother}
}

const staffScript = `
	CREATE TABLE staff(id INTEGER PRIMARY KEY, "Name" TEXT, "Dept" TEXT, "Hired" DATE, "Diagnosis" TEXT);
	INSERT INTO staff VALUES (1, '` + control + `', 'Sales', '2020-01-31', '` + marker + `');
	CREATE VIEW cases AS SELECT id, "Name" AS who, "Diagnosis" AS what FROM staff;`

func plantSQLite(t *testing.T, w *walk) []func() {
	w.location = testkit.Database(t, staffScript+`
		CREATE VIRTUAL TABLE search USING fts5(Diagnosis, content=staff, content_rowid=id);
		CREATE VIRTUAL TABLE terms USING fts5vocab(search, row);
		INSERT INTO search(search) VALUES ('rebuild')`)
	w.alter = func(statement string) {
		db := must(sql.Open("sqlite", w.location))
		defer db.Close()
		must(db.Exec(statement))
	}
	return []func(){w.move, w.addNextMonth}
}

func plantPostgres(t *testing.T, w *walk) []func() {
	server := servers.Postgres(t)
	w.alter = func(statement string) {
		if err := server.Exec(statement); err != nil {
			t.Fatal(err)
		}
	}
	w.alter(staffScript + "GRANT SELECT ON staff, cases TO reader")
	w.location = server.URL("postgresql", "reader")
	reconnect := func(location string) func() {
		return func() {
			w.took("connect to " + location)
			w.database = must(w.OpenDatabase(t.Context(), "open", location))
		}
	}
	return []func(){
		reconnect(w.location + "?sslmode=require"), reconnect(w.location + "?schema=public"),
		reconnect(server.URL("postgresql", "admin")),
		reconnect(strings.Replace(w.location, "localhost", "127.0.0.1", 1)),
	}
}
