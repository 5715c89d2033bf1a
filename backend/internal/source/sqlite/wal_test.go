package sqlite_test

import (
	"database/sql"
	"os"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/testing/testkit"
)

const loggedShop = "PRAGMA journal_mode = WAL;" + shop

// liveLog returns a database whose fourth row is only in the log of a writer that is still connected.
func liveLog(t *testing.T) string {
	path := testkit.Database(t, loggedShop)
	owner(t, path, "INSERT INTO t(id) VALUES (4)")
	return path
}

// cutLog returns a crashed copy of liveLog whose log is cut to size.
func cutLog(t *testing.T, size int64, suffixes ...string) string {
	path := copyOf(t, liveLog(t), append(suffixes, "-wal")...)
	must(t, os.Truncate(path+"-wal", size))
	return path
}

var logStates = map[string]struct {
	create func(*testing.T) string
	rows   string
}{
	"no log kept":           {func(t *testing.T) string { return testkit.Database(t, shop) }, "3"},
	"closed":                {func(t *testing.T) string { return testkit.Database(t, loggedShop) }, "3"},
	"live writer":           {liveLog, "4"},
	"crashed":               {func(t *testing.T) string { return copyOf(t, liveLog(t), "-wal", "-shm") }, "4"},
	"log without index":     {func(t *testing.T) string { return copyOf(t, liveLog(t), "-wal") }, "4"},
	"index without log":     {func(t *testing.T) string { return copyOf(t, liveLog(t), "-shm") }, "3"},
	"empty log":             {func(t *testing.T) string { return cutLog(t, 0) }, "3"},
	"empty log with index":  {func(t *testing.T) string { return cutLog(t, 0, "-shm") }, "3"},
	"log of a header alone": {func(t *testing.T) string { return cutLog(t, 32, "-shm") }, "3"},
	"log cut in mid-write":  {func(t *testing.T) string { return cutLog(t, 1000) }, "3"},
	"live idle reader": {func(t *testing.T) string {
		path := testkit.Database(t, loggedShop)
		owner(t, path, "SELECT * FROM t")
		return path
	}, "3"},
}

func TestEveryLogStateIsReadAndLeftAlone(t *testing.T) {
	for name, state := range logStates {
		t.Run(name, func(t *testing.T) {
			path := state.create(t)
			before := fingerprint(t, path)
			db := open(t, path)
			wantRows(t, db, "SELECT count(*) FROM t", state.rows)
			_, err := db.Catalog(t.Context())
			must(t, err)
			wantUntouched(t, path, before)
			must(t, db.Close())
			wantUntouched(t, path, before)
		})
	}
}

func TestWriterComesAndGoes(t *testing.T) {
	path := testkit.Database(t, loggedShop)
	age(t, path)
	db := open(t, path)
	wantRows(t, db, "SELECT count(*) FROM t", "3")

	writer := owner(t, path, "INSERT INTO t(id) VALUES (4)")
	wantRows(t, db, "SELECT count(*) FROM t", "4")
	run(t, writer, "INSERT INTO t(id) VALUES (5)")
	must(t, writer.Close())
	wantRows(t, db, "SELECT count(*) FROM t", "5")
	if _, err := os.Stat(path + "-wal"); err == nil {
		t.Error("the writer could not tidy its log away")
	}
}

// Each write leaves the total unchanged, so a different total means that a query mixed two states of the file.
func TestAnswersAreConsistentWhileAnotherProgramWrites(t *testing.T) {
	for name, test := range map[string]struct {
		mode     string
		keepOpen int
	}{"rollback": {"DELETE", 1}, "log kept open": {"WAL", 1}, "log closed after each write": {"WAL", 0}} {
		t.Run(name, func(t *testing.T) {
			path := testkit.Database(t, "PRAGMA journal_mode = "+test.mode+";"+manyRows)
			db := open(t, path)
			writer := owner(t, path, "")
			writer.SetMaxIdleConns(test.keepOpen)
			written := make(chan error, 1)
			go func() { written <- transfer(writer, 40) }()

			for len(written) == 0 {
				var total result
				err := db.Query(t.Context(), "SELECT sum(i) FROM big", &total)
				if test.keepOpen == 0 && problem.Is(err, problem.BadFile) {
					wantBadFile(t, err, "changed by another program")
				} else if err != nil || total.String() != "12502500" {
					t.Errorf("got the total %s and the error %v", &total, err)
				}
			}
			must(t, <-written)
		})
	}
}

func transfer(writer *sql.DB, times int) error {
	for range times {
		_, err := writer.Exec(`PRAGMA busy_timeout = 10000; PRAGMA synchronous = OFF; PRAGMA wal_autocheckpoint = 10;
			UPDATE big SET i = i + iif(rowid <= 2500, 1, -1) WHERE rowid % 50 = 0`)
		if err != nil {
			return err
		}
		time.Sleep(5 * time.Millisecond)
	}
	return nil
}
