//go:build built && linux

package sturdiness_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/testing/built"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// capped starts the app so that the system ends any of its processes that takes 2 GB or 100 s of the processor.
func capped(t *testing.T, flags ...string) (*built.App, workspace.Database, *llmtest.Server) {
	t.Helper()
	program, model := isolate(t)
	app := built.Start(t, append([]string{"prlimit", "--data=2147483648", "--cpu=100", program, "ui"}, flags...)...)
	return app, built.Must(app.Open(testkit.Database(t, sales))), model
}

func TestQueriesPastALimit(t *testing.T) {
	const greedy = endless + "SELECT length(group_concat(x)), length(group_concat(x, 1)), length(group_concat(x, 2)) " +
		"FROM (SELECT hex(zeroblob(500000)) || i AS x FROM n LIMIT 250)"
	app, database, _ := capped(t, "--timeout", "100")
	for _, c := range []struct{ limit, sql, want string }{
		{"statement", "SELECT 1 /*" + strings.Repeat(" ", 1<<20) + "*/ + 1", "1 MB"},
		{"brackets", "SELECT " + strings.Repeat("(", 400_000) + "1" + strings.Repeat(")", 400_000), "deep"},
		{"terms", "SELECT 1" + strings.Repeat("+1", 400_000), "deep"},
		{"columns", "SELECT 1" + strings.Repeat(",1", 2000), "too many columns"},
		{"value", "SELECT zeroblob(300000000)", "256 MB"},
		{"row", "SELECT hex(zeroblob(17000000))", "32 MB"},
		{"memory", greedy, "memory"},
		{"pattern", "SELECT 'a' REGEXP hex(zeroblob(6000))", "pattern"},
	} {
		t.Run(c.limit, func(t *testing.T) {
			wantComplaint(t, complaint(app.Ask(database, c.limit, "Run this", c.sql)), c.want)
			wantCount(t, app, database, "20000")
		})
	}
}

func TestAQueryPastItsDeadline(t *testing.T) {
	app, database, _ := capped(t, "--timeout", "2")
	wantComplaint(t, complaint(app.Ask(database, "c", "Run this", endless+"SELECT count(*) FROM n")), "2 s")
	wantCount(t, app, database, "20000")
}

func TestAResultPastItsSizeKeepsItsFirstRows(t *testing.T) {
	app, database, _ := capped(t, "--timeout", "100")
	rows := built.Must(app.Ask(database, "c", "Run this", endless+"SELECT i, hex(zeroblob(5000)) FROM n")).Result
	page := rows.Preview
	for ; !page.Complete; time.Sleep(100 * time.Millisecond) {
		page = built.Must(built.Call[workspace.Page](app, "Page",
			workspace.Ref{Database: database.ID, Result: rows.ID}, 0, 1))
	}
	if wantComplaint(t, page.Notice, "first"); page.Total < 20_000 {
		t.Errorf("only %d rows are kept", page.Total)
	}
}

func TestWordsPastALimit(t *testing.T) {
	app, database, model := capped(t)
	wantComplaint(t, complaint(app.Ask(database, "long", strings.Repeat("why ", 5_000_000), "")), "10,000")

	save := func(text string) (workspace.Notes, error) {
		return built.Call[workspace.Notes](app, "SaveNote", database.ID,
			knowledge.Entry{Kind: knowledge.Note, Text: text})
	}
	_, err := save(strings.Repeat("note ", 5_000_000))
	wantComplaint(t, complaint(nil, err), "2,000")

	model.Script(func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			llmtest.Events(fmt.Sprintf(`{"choices":[{"delta":{"content":%q}}]}`, strings.Repeat("and on ", 100)))(w, r)
		}
	})
	wantComplaint(t, complaint(app.Ask(database, "c", "Tell me all", "")), "cut off")
	wantCount(t, app, database, "20000")

	write(t, built.Must(save("A short one.")).File, strings.Repeat("- A note.\n", 500_000))
	wantComplaint(t, complaint(app.Ask(database, "c", "How many sales are there?", "")), "4 MB")
}

// swollenWorkbook is a small file whose list of sheets unpacks to 100 MB.
func swollenWorkbook() string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, name := range []string{"_rels/.rels", "xl/workbook.xml", "xl/_rels/workbook.xml.rels"} {
		built.Must(built.Must(archive.Create(name)).Write(bytes.Repeat([]byte("<a>"), 35_000_000)))
	}
	built.Must("", archive.Close())
	return file.String()
}

func TestSpreadsheetsPastALimit(t *testing.T) {
	app, database, _ := capped(t)
	for _, c := range []struct{ name, content, want string }{
		{"wide.csv", "a" + strings.Repeat(",a", 5_000_000) + "\n", "2000 columns"},
		{"unclosed.csv", "a,b\n1,\"" + strings.Repeat("text\n", 10_000_000), "line 2"},
		{"swollen.xlsx", swollenWorkbook(), "64 MB"},
	} {
		_, err := app.Open(write(t, c.name, c.content))
		wantComplaint(t, complaint(nil, err), c.want)
	}
	wantCount(t, app, database, "20000")
}
