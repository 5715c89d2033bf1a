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

func TestWhatSQLiteDerivesFromAHiddenColumnIsHiddenToo(t *testing.T) {
	path := testkit.Database(t, `
		CREATE TABLE staff(id INTEGER PRIMARY KEY, name TEXT, bio TEXT, diagnosis TEXT, summary TEXT, touched TEXT);
		CREATE VIEW cases AS SELECT id, diagnosis AS finding FROM staff;
		CREATE VIEW ward AS SELECT name, diagnosis FROM staff;
		CREATE TABLE log(entry TEXT);
		CREATE TABLE archive(line TEXT);
		CREATE TABLE arrivals(who TEXT, headcount INTEGER);
		CREATE VIRTUAL TABLE external USING fts5(name, diagnosis, content='staff', content_rowid='id');
		CREATE VIRTUAL TABLE external_words USING fts5vocab('external', 'row');
		CREATE VIRTUAL TABLE through_view USING fts5(finding, content=cases, content_rowid=id);
		CREATE VIRTUAL TABLE contentless USING fts5(words, content='');
		CREATE VIRTUAL TABLE contentless_words USING fts5vocab(contentless, row);
		CREATE VIRTUAL TABLE outdated USING fts5(illness, content=staff);
		CREATE VIRTUAL TABLE copied USING fts5(diagnosis);
		CREATE VIRTUAL TABLE bios USING fts5(bio, content='staff', content_rowid='id');
		CREATE VIRTUAL TABLE bios_words USING fts5vocab('bios', 'row');
		CREATE TABLE letters(id INTEGER PRIMARY KEY, sender TEXT, body TEXT);
		CREATE VIRTUAL TABLE letters_index USING fts5(body, content=letters);
		CREATE TRIGGER arrive AFTER INSERT ON staff BEGIN
			INSERT INTO contentless(rowid, words) VALUES (new.id, new.diagnosis);
			INSERT INTO arrivals SELECT new.name, count(*) FROM staff;
			INSERT OR IGNORE INTO log VALUES ('new: ' || new.diagnosis);
			UPDATE staff SET summary = new.name || new.diagnosis WHERE id = new.id;
			UPDATE staff SET touched = 'today' WHERE id = new.id;
		END;
		CREATE TRIGGER keep AFTER INSERT ON log BEGIN INSERT INTO archive VALUES (new.entry); END;
		CREATE TRIGGER admit INSTEAD OF INSERT ON ward BEGIN
			INSERT INTO staff(name, diagnosis) VALUES (new.name, new.diagnosis);
		END;
		INSERT INTO staff(name, bio, diagnosis) VALUES ('Ann', 'sails', 'zebrapox');
		INSERT INTO letters VALUES (1, 'Bo', 'zebrapox');
		INSERT INTO copied VALUES ('zebrapox');
		INSERT INTO external(external) VALUES ('rebuild');
		INSERT INTO through_view(through_view) VALUES ('rebuild');
		INSERT INTO bios(bios) VALUES ('rebuild');
		-- This is what FTS4 leaves in a file.
		CREATE TABLE old_segdir(level INTEGER, root BLOB); INSERT INTO old_segdir VALUES (0, 'zebrapox');
		CREATE TABLE old_content(docid INTEGER PRIMARY KEY, c0diagnosis);
		INSERT INTO old_content VALUES (1, 'zebrapox');
		PRAGMA writable_schema = ON;
		INSERT INTO sqlite_schema VALUES ('table', 'old', 'old', 0, 'CREATE VIRTUAL TABLE old USING fts4(diagnosis)')`)
	db, err := sqlite.Open(t.Context(), path, t.TempDir(),
		source.ColumnName{Table: "staff", Column: "diagnosis"},
		source.ColumnName{Table: "letters_index", Column: "body"})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()

	for _, sql := range []string{
		"SELECT name FROM external('zebrapox')", "SELECT term FROM external_words", "SELECT block FROM external_data",
		"SELECT term FROM external_idx", "SELECT block FROM through_view_data",
		"SELECT rowid FROM contentless('zebra*')",
		"SELECT term FROM contentless_words", "SELECT c0 FROM copied_content", "SELECT entry FROM log",
		"SELECT line FROM archive", "SELECT summary FROM staff", "SELECT body FROM letters",
		"SELECT root FROM old_segdir",
		"SELECT c0diagnosis FROM old_content", "SELECT block FROM outdated_data",
	} {
		rows, err := source.Collect(t.Context(), db, sql, 10)
		if failure, ok := errors.AsType[*source.QueryError](err); !ok || failure.Fault != source.Hidden {
			t.Errorf("%s: got %v, %v", sql, rows, err)
		}
	}
	for _, sql := range []string{
		"SELECT name, bio, touched FROM staff", "SELECT bio FROM bios('sails')", "SELECT term FROM bios_words",
		"SELECT who, headcount FROM arrivals", "SELECT sender FROM letters",
	} {
		if rows, err := source.Collect(t.Context(), db, sql, 10); err != nil || len(rows) == 0 {
			t.Errorf("%s: got %v, %v", sql, rows, err)
		}
	}
	catalog, err := db.Catalog(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var listed []string
	for _, table := range catalog.Tables {
		listed = append(listed, table.Name)
	}
	if got, want := strings.Join(listed, " "), "arrivals bios bios_words letters staff"; got != want {
		t.Errorf("the catalogue lists %s, want %s", got, want)
	}
}
