//go:build unix

package conformance

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/testing/servers"
)

func TestConnections(t *testing.T) {
	isolate(t)
	const mySQLScript = "CREATE TABLE t (a INT COMMENT 'How many') COMMENT 'Things'; CREATE DATABASE other;" +
		"CREATE TABLE other.`Order` (id INT PRIMARY KEY, `Net Total` INT); " +
		"CREATE TABLE other.t (order_id INT, FOREIGN KEY (order_id) REFERENCES other.`Order` (id));"
	type tests = map[string]func(connections, *testing.T)
	for name, engine := range map[string]struct {
		start          func(testing.TB) *servers.Server
		scheme, script string
		own            tests
	}{
		"PostgreSQL": {servers.Postgres, "postgresql",
			`CREATE TABLE t (a INT); COMMENT ON TABLE t IS 'Things'; COMMENT ON COLUMN t.a IS 'How many';
			CREATE SCHEMA other; CREATE TABLE other."Order" (id INT PRIMARY KEY, "Net Total" INT);
			CREATE TABLE other.t (order_id INT REFERENCES other."Order");`,
			tests{"pooler": connections.pooler, "named schema": connections.namedSchema}},
		"MariaDB": {servers.MariaDB, "mysql", mySQLScript,
			tests{"zones": connections.zones, "cleartext": connections.cleartext}},
		"MySQL": {func(t testing.TB) *servers.Server { return servers.MySQL(t, "8.4") }, "mysql", mySQLScript,
			tests{"zones": connections.zones}},
	} {
		t.Run(name, func(t *testing.T) {
			server := engine.start(t)
			must(t, server.Exec(engine.script+"INSERT INTO other.t VALUES (NULL)"))
			c := connections{server, server.URL(engine.scheme, "reader"), server.URL(engine.scheme, "admin")}
			t.Run("messages", c.messages)
			t.Run("password", c.password)
			t.Run("schemas", c.schemas)
			for title, test := range engine.own {
				t.Run(title, func(t *testing.T) { test(c, t) })
			}
			t.Run("recovery", c.recovery)
		})
	}
}

type connections struct {
	*servers.Server
	reader, admin string
}

func (c connections) messages(t *testing.T) {
	byNumber := strings.Replace(c.reader, "localhost", "127.0.0.1", 1)
	wrongPassword := strings.Replace(c.reader, servers.Password, servers.Password+"x", 1)
	wrongPort := strings.Replace(c.reader, fmt.Sprint(c.Port), fmt.Sprint(servers.FreePort(t)), 1)
	authority := "&sslrootcert=" + c.Authority
	wantOutcomes(t, map[string]string{
		c.reader:                      "1 table. The connection is encrypted.|",
		c.reader + "?sslmode=disable": "not encrypted.|",
		c.admin:                       "|This account",

		c.reader + "?sslmode=verify-full" + authority: "is encrypted",
		c.reader + "?sslmode=verify-full":             "could not prove who it is",
		byNumber + "?sslmode=verify-full" + authority: "could not prove who it is",
		byNumber + "?sslmode=verify-ca" + authority:   "is encrypted",

		wrongPassword:  "did not accept the user “reader”",
		c.reader + "s": "has no database “shops”",
		wrongPort:      "Nothing answers",
	})
}

// wantOutcomes tests each link, and looks for a text in the error, or in the message and caution joined by "|".
func wantOutcomes(t *testing.T, outcomes map[string]string) {
	t.Helper()
	svc := newService(t, config.Overrides{})
	for link, want := range outcomes {
		connection, err := service.ReadConnection(link)
		must(t, err)
		test, err := svc.TestConnection(t.Context(), connection, false)
		got := test.Message + "|" + test.Caution
		if err != nil {
			got = problem.From(err).Message
		}
		if !strings.Contains(got, want) || strings.HasSuffix(want, "|") && test.Caution != "" ||
			strings.Contains(got+test.Location, "s3cr") {
			t.Errorf("%s: %s", link, got)
		}
	}
}

func (c connections) password(t *testing.T) {
	connection, _ := service.ReadConnection(c.reader)
	test, err := newService(t, config.Overrides{}).TestConnection(t.Context(), connection, true)
	must(t, err)
	later := newService(t, config.Overrides{AuditLog: filepath.Join(os.Getenv("SQL_AGENT_HOME"), "audit.log")})
	db, err := later.Open(t.Context(), service.Opening{Location: test.Location})
	must(t, err)
	answerBy(t, db, "SELECT count(*) FROM t").Close()
	must(t, db.Close())
	_, err = later.Open(t.Context(), service.Opening{Location: test.Location + "?sslmode=disable"})
	if !problem.Is(err, problem.WrongPassword) {
		t.Errorf("the password went to another address: %v", err)
	}
	must(t, filepath.WalkDir(os.Getenv("SQL_AGENT_HOME"), func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); strings.Contains(path+string(content), "s3cr") {
			t.Errorf("%s holds the password", path)
		}
		return err
	}))
}

func (c connections) schemas(t *testing.T) {
	link, own := c.admin, "t"
	if strings.HasPrefix(link, "mysql") {
		link, own = strings.TrimSuffix(link, "shop"), "shop.t"
	}
	s := suite{subject: subject{location: link}}
	s.db = s.open(t, config.Overrides{})
	tables := s.tables(t)
	described := strings.NewReplacer("`", `"`, "integer", "int").Replace(tables.Describe(tables.Readable()))
	for _, line := range []string{
		"CREATE TABLE " + own + " (a int /* How many */); /* Things */",
		`CREATE TABLE other.t (order_id int references other."Order"(id));`,
	} {
		if !strings.Contains(described, line) {
			t.Errorf("no %s in:\n%s", line, described)
		}
	}
	if count, err := s.db.CountRows(t.Context(), tables.Table("other.t")); count != 1 {
		t.Errorf("counted %d: %v", count, err)
	}
	got := s.try(t, `SELECT count(*) FROM other.t JOIN other."Order" o ON o.id = t.order_id`)
	if fmt.Sprint(kinds(got)) != "[dropped_rows]" {
		t.Errorf("%v %s", got.Warnings, got.Error)
	}
}

func (c connections) recovery(t *testing.T) {
	s := suite{subject: subject{location: c.reader}}
	s.db = s.open(t, config.Overrides{})
	c.Stop()
	c.Start()
	s.rows(t, "SELECT 1")
	c.Stop()
	if _, err := s.db.Rows(t.Context(), "SELECT 1", 1); !problem.Is(err, problem.NoConnection) {
		t.Errorf("with the server down: %v", err)
	}
	c.Start()
	s.rows(t, "SELECT 1")
}
