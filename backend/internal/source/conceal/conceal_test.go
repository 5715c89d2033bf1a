package conceal_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/conceal"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/testing/testkit"
)

const firm = `
CREATE TABLE staff(badge TEXT PRIMARY KEY, name TEXT, salary INTEGER, monthly AS (salary / 12));
CREATE TABLE posts(id INTEGER PRIMARY KEY, holder TEXT REFERENCES staff, salary INTEGER);
CREATE TABLE pins(pin TEXT);
CREATE VIEW pay AS SELECT salary AS amount FROM staff;
CREATE VIEW highest AS SELECT max(amount) AS top FROM pay;
CREATE VIEW opaque AS SELECT id FROM posts;
CREATE VIEW abroad AS SELECT id FROM posts;
CREATE VIEW vacancies AS SELECT id FROM posts;
INSERT INTO staff VALUES ('b1', 'x', 1200);
INSERT INTO posts VALUES (1, 'b1', 900);`

// server is a SQLite database whose catalogue also says what a server's would: which columns are generated,
// and what each view reads. The definition of the view called opaque is withheld.
type server struct {
	source.Source
	// failure, if set, is the outcome of every query.
	failure error
}

func (s *server) Catalog(ctx context.Context) (*source.Catalog, error) {
	catalog, err := s.Source.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	catalog.Table("staff").Column("monthly").Generated = true
	for view, reads := range map[string]string{
		"pay": `"Staff"`, "highest": "pay", "vacancies": "posts", "abroad": "hr.unlisted",
	} {
		catalog.Table(view).Basis = "SELECT 1 FROM " + reads
	}
	return catalog, nil
}

func (s *server) Query(ctx context.Context, sql string, sink source.Sink) error {
	if s.failure != nil {
		return s.failure
	}
	return s.Source.Query(ctx, sql, sink)
}

func open(t *testing.T) (whole *server, concealed source.Source) {
	t.Helper()
	src, err := sqlite.Open(t.Context(), testkit.Database(t, firm), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = src.Close() })
	whole = &server{Source: src}
	return whole, conceal.Columns(whole, []source.ColumnName{
		{Table: "STAFF", Column: "Salary"}, {Table: "staff", Column: "badge"}, {Table: "pins", Column: "pin"},
		{Table: "since_dropped", Column: "name"}, {Table: "hr.unlisted", Column: "pay"},
	})
}

func TestTheCatalogueLacksWhateverIsMadeFromAHiddenColumn(t *testing.T) {
	_, src := open(t)
	catalog, err := src.Catalog(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, table := range catalog.Tables {
		for _, column := range table.Columns {
			names = append(names, table.Name+"."+column.Name)
		}
		if len(table.ForeignKeys) > 0 {
			t.Errorf("%s still names a hidden key: %v", table.Name, table.ForeignKeys)
		}
	}
	if got := strings.Join(names, " "); got != "posts.id posts.holder posts.salary staff.name vacancies.id" {
		t.Errorf("got %s", got)
	}
}

func TestWhatIsMadeFromAHiddenColumnCannotBeQueried(t *testing.T) {
	_, src := open(t)
	for _, sql := range []string{
		"SELECT monthly FROM staff",
		"SELECT top FROM highest",
		"SELECT id FROM opaque",
		"SELECT count(*) FROM pins",
		"SELECT sql FROM sqlite_schema",
		"SELECT name FROM pragma_table_info('staff')",
		"SELECT count(*) FILTER (WHERE salary > 1000) FROM staff",
		"SELECT rank() OVER (ORDER BY salary) FROM staff",
		"SELECT s.salary FROM staff s JOIN posts p ON p.id = 1",
	} {
		rows, err := source.Collect(t.Context(), src, sql, 1)
		failure, refused := errors.AsType[*source.QueryError](err)
		if !refused || failure.Fault != source.Hidden && failure.Fault != source.UnknownTable {
			t.Errorf("%s: got %v, %v", sql, rows, err)
		}
	}
}

func TestANamesakeOfAHiddenColumnCanBeQueried(t *testing.T) {
	_, src := open(t)
	for sql, want := range map[string]string{
		"SELECT salary FROM posts":                              "[[900]]",
		"SELECT p.salary FROM staff s JOIN posts p ON p.id = 1": "[[900]]",
		"SELECT name AS salary FROM staff":                      "[[x]]",
		"SELECT count(*) FROM staff WHERE name <> 'salary'":     "[[1]]",
		"SELECT * FROM vacancies":                               "[[1]]",
	} {
		if rows, err := source.Collect(t.Context(), src, sql, 1); err != nil || fmt.Sprint(rows) != want {
			t.Errorf("%s: got %v (%v), want %s", sql, rows, err, want)
		}
	}
}

func TestAnEnginesErrorDoesNotNameAHiddenColumn(t *testing.T) {
	whole, src := open(t)
	for message, withheld := range map[string]bool{
		`Perhaps you meant to reference the column "staff.salary".`: true,
		"Candidate bindings: 'Salary'":                              true,
		`Perhaps you meant to reference the column "staff.name".`:   false,
	} {
		whole.failure = &source.QueryError{Fault: source.UnknownColumn, Message: message}
		want := whole.failure
		if withheld {
			want = source.ErrHidden
		}
		if _, err := source.Collect(t.Context(), src, "SELECT wage FROM staff", 1); !errors.Is(err, want) {
			t.Errorf("%s: got %v", message, err)
		}
	}
}

func TestClosingLeavesTheWholeSourceOpen(t *testing.T) {
	whole, src := open(t)
	if err := src.Close(); err != nil {
		t.Fatal(err)
	}
	if rows, err := source.Collect(t.Context(), whole, "SELECT salary FROM staff", 1); fmt.Sprint(rows) != "[[1200]]" {
		t.Errorf("got %v, %v", rows, err)
	}
}
