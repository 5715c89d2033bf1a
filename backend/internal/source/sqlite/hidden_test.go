package sqlite_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/testing/testkit"
)

func TestHiddenColumnsCannotBeReadInAnyWay(t *testing.T) {
	path := testkit.Database(t, `
		CREATE TABLE people(id INTEGER PRIMARY KEY, name TEXT, Passport TEXT DEFAULT 'X0',
			initial AS (substr(Passport, 1, 2)));
		CREATE INDEX ordered ON people(Passport);
		INSERT INTO people(name, Passport) VALUES ('Ann', 'X1'), ('Bo', 'X2');
		CREATE VIEW renamed AS SELECT name, Passport AS document FROM people;
		CREATE VIEW names AS SELECT name, length(name) AS size FROM people;
		CREATE TABLE badges(serial INTEGER PRIMARY KEY, colour TEXT); INSERT INTO badges VALUES (7, 'red');
		CREATE VIRTUAL TABLE letters USING fts5(title, body); INSERT INTO letters VALUES ('a', 'X3');
		CREATE VIRTUAL TABLE posts USING fts5(text); INSERT INTO posts VALUES ('hello');
		ANALYZE`)
	hidden := []source.ColumnName{
		{Table: "PEOPLE", Column: "passport"}, {Table: "badges", Column: "serial"},
		{Table: "letters", Column: "body"}, {Table: "names", Column: "size"},
	}
	db, err := sqlite.Open(t.Context(), path, t.TempDir(), hidden...)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()

	for _, sql := range []string{
		"SELECT Passport FROM people", `SELECT "passport" FROM main.people`, "SELECT * FROM people",
		"SELECT hex(passport) FROM people",
		"SELECT name FROM people WHERE passport LIKE 'X%'", "SELECT name FROM people ORDER BY passport",
		"SELECT initial FROM people",
		"WITH p AS (SELECT * FROM people) SELECT count(*) FROM p", "SELECT document FROM renamed",
		"SELECT size FROM names",
		"SELECT name FROM people JOIN (SELECT 'X1' AS passport) USING (passport)",
		"SELECT name FROM people NATURAL JOIN (SELECT 'X1' AS passport)",
		"SELECT name FROM people INDEXED BY ordered", "SELECT rowid FROM badges", "SELECT sql FROM sqlite_schema",
		"SELECT * FROM sqlite_stat1",
		"SELECT name FROM pragma_table_info('people')", "SELECT snippet(letters, 1, '', '', '', 5) FROM letters('a')",
		"SELECT c1 FROM letters_content",
	} {
		rows, err := source.Collect(t.Context(), db, sql, 10)
		if failure, ok := errors.AsType[*source.QueryError](err); !ok || failure.Fault != source.Hidden {
			t.Errorf("%s: got %v, %v", sql, rows, err)
		}
	}
	for _, sql := range []string{
		"SELECT id, name FROM people", "SELECT count(*) FROM people", "SELECT name FROM names",
		"SELECT colour FROM badges",
		"SELECT name FROM people JOIN names USING (name)", "SELECT text FROM posts('hello')",
		"SELECT value FROM json_each('[1]')",
	} {
		if rows, err := source.Collect(t.Context(), db, sql, 10); err != nil || len(rows) == 0 {
			t.Errorf("%s: got %v, %v", sql, rows, err)
		}
	}

	catalog, err := db.Catalog(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	listed, _ := json.Marshal(catalog)
	for name, want := range map[string]bool{
		"Passport": false, "initial": false, "renamed": false, "serial": false, "letters": false, "size": false,
		"names": true, "colour": true, "posts": true,
	} {
		if strings.Contains(string(listed), name) != want {
			t.Errorf("%s is listed: %v, in %s", name, !want, listed)
		}
	}
}
