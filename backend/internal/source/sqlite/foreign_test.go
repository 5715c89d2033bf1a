package sqlite_test

import (
	"testing"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// withCollation runs a script, and then renames its RTRIM collation. The file's indexes are thus in an order that
// is not the one we would give them, as may happen with a phone's.
func withCollation(t *testing.T, collation, script string) source.Source {
	return openScript(t, script+`; ANALYZE; PRAGMA writable_schema = ON;
		UPDATE sqlite_schema SET sql = replace(sql, 'RTRIM', '`+collation+`')`)
}

const contacts = `
	CREATE TABLE people(id INTEGER PRIMARY KEY, name TEXT COLLATE RTRIM UNIQUE, age INT, notes BLOB);
	CREATE INDEX by_age ON people(age);
	INSERT INTO people(name, age) VALUES ('Zoe', 1), ('adam', 2), ('Émile', 3), ('Bo', 4), ('emile', 5), ('Åsa', 6)`

func TestAndroidsCollations(t *testing.T) {
	db := withCollation(t, "LOCALIZED", contacts)
	for sql, want := range map[string]string{
		"SELECT count(*) FROM people":                                   "6",
		"SELECT name FROM people ORDER BY name, id":                     "adam; Åsa; Bo; Émile; emile; Zoe",
		"SELECT id FROM people WHERE name = 'ADAM'":                     "2",
		"SELECT count(*) FROM people WHERE name = 'emile'":              "2",
		"SELECT 'adam' IN (SELECT name FROM people)":                    "1",
		"SELECT min(name), count(DISTINCT name) FROM people":            "adam,5",
		"SELECT count(*) FROM people a JOIN people b USING (name)":      "8",
		"SELECT id FROM people WHERE name = 'emile' COLLATE UNICODE":    "5",
		"SELECT name FROM people ORDER BY name COLLATE UNICODE LIMIT 2": "adam; Åsa",
		"SELECT name FROM people INDEXED BY by_age WHERE age = 4":       "Bo",
	} {
		wantRows(t, db, sql, want)
	}
	swedish := withCollation(t, "LOCALIZED",
		contacts+"; CREATE TABLE android_metadata(locale TEXT); INSERT INTO android_metadata VALUES ('sv_SE')")
	wantRows(t, swedish, "SELECT max(name) FROM people", "Åsa")
}

func TestAnUnknownCollationFailsOnlyWhatNeedsIt(t *testing.T) {
	db := withCollation(t, "unicase", contacts)
	wantRows(t, db, "SELECT count(*) FROM people", "6")
	wantRows(t, db, "SELECT name FROM people WHERE age = 4", "Bo")
	wantFault(t, db, "SELECT id FROM people WHERE name = 'Bo'", source.Failed, "COLLATE NOCASE")
	wantRows(t, db, "SELECT id FROM people WHERE name COLLATE NOCASE = 'bo'", "4")
}

func TestATableThatIsStoredInAForeignOrderIsNotSearched(t *testing.T) {
	db := withCollation(t, "LOCALIZED", `
		CREATE TABLE keyed(name TEXT COLLATE RTRIM PRIMARY KEY) WITHOUT ROWID;
		INSERT INTO keyed VALUES ('Bo'), ('Zoe'), ('adam');
		CREATE TABLE numbered(id INT PRIMARY KEY, name TEXT COLLATE RTRIM) WITHOUT ROWID;
		INSERT INTO numbered VALUES (1, 'Bo'), (2, 'adam')`)
	wantFault(t, db, "SELECT count(*) FROM keyed WHERE name = 'adam'", source.Failed, "")
	wantRows(t, db, "SELECT id FROM numbered WHERE name = 'ADAM'", "2")
}

func oldSearchFile(t *testing.T, more string) string {
	return testkit.Database(t, string(read(t, "testdata/old-search.sql"))+more)
}

func TestOldSearchTablesAreReadAsPlainOnes(t *testing.T) {
	db := open(t, oldSearchFile(t, `PRAGMA writable_schema = ON; INSERT INTO sqlite_schema VALUES
		('table', 'loop', 'loop', 0, 'CREATE VIRTUAL TABLE loop USING fts4(a, content=loop)'),
		('table', 'stale', 'stale', 0, 'CREATE VIRTUAL TABLE stale USING fts4(gone, content=notes)')`))
	catalog := catalogOf(t, db)
	wantTables(t, catalog, "loop", "mail", "notes", "plain", "stale", "subjects", "textless", "titles", "whole")
	wantEqual(t, catalog.Table("mail").Columns, []source.Column{{Name: "subject"}, {Name: "the body"}})
	wantEqual(t, catalog.Table("textless").Error,
		"Its definition cannot be used (it is a search index that keeps no text).")
	for sql, want := range map[string]string{
		"SELECT docid, rowid, subject FROM mail":                          "3,3,Rent; 7,7,Lunch; 9,9,Zoë",
		`SELECT count(*), count("the body") FROM mail`:                    "3,2",
		`SELECT subject FROM mail WHERE "the body" LIKE '%today%'`:        "Rent",
		"SELECT docid FROM mail WHERE docid > 3 ORDER BY docid DESC":      "9; 7",
		"SELECT docid FROM mail WHERE rowid IN (9, '3', 4) ORDER BY 1":    "3; 9",
		"SELECT title, subject FROM notes JOIN mail ON mail.docid = id":   "a,Rent; b,Zoë",
		"SELECT count(*) FROM mail a, mail b WHERE a.subject < b.subject": "3",
		"SELECT content FROM plain":                                       "hello",
		"SELECT docid, * FROM titles":                                     "3,a; 9,b",
		"SELECT * FROM whole":                                             "3,a,first; 9,b,second",
		"SELECT count(*) FROM subjects":                                   "3",
		"SELECT c0subject FROM mail_content LIMIT 1":                      "Rent",
	} {
		wantRows(t, db, sql, want)
	}
	for sql, words := range map[string]string{
		"SELECT subject FROM mail WHERE mail MATCH 'rent'":    "Use LIKE",
		"SELECT subject FROM mail WHERE subject MATCH 'rent'": "Use LIKE",
		"SELECT subject FROM mail('rent')":                    "Use LIKE",
		"SELECT * FROM loop":                                  "from itself",
	} {
		wantFault(t, db, sql, source.Failed, words)
	}
	wantFault(t, db, "SELECT * FROM stale", source.UnknownColumn, "gone")
	wantFault(t, db, "DELETE FROM mail", source.Refused, "")
}

func TestOldSearchTablesKeepHiddenColumnsHidden(t *testing.T) {
	path := oldSearchFile(t, "")
	mail := []string{`SELECT "the body" FROM mail`, "SELECT * FROM mail", `SELECT "c1the body" FROM mail_content`}
	for hidden, refused := range map[source.ColumnName][]string{
		{Table: "mail", Column: "the body"}:           append(mail, "SELECT root FROM mail_segdir"),
		{Table: "mail_content", Column: "c1the body"}: mail,
		{Table: "notes", Column: "title"}:             {"SELECT title FROM titles", "SELECT title FROM whole"},
	} {
		db, err := sqlite.Open(t.Context(), path, t.TempDir(), hidden)
		must(t, err)
		defer db.Close()
		for _, sql := range refused {
			wantFault(t, db, sql, source.Hidden, "")
		}
		wantRows(t, db, "SELECT content FROM plain", "hello")
	}
}
