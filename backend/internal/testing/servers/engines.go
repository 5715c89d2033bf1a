//go:build unix

package servers

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	_ "github.com/go-sql-driver/mysql" // registers the driver
	"github.com/jackc/pgx/v5/pgconn"
	_ "github.com/trinodb/trino-go-client/trino" // registers the driver
)

// Postgres starts a server with the database "shop", the administrator "admin" and the account "reader",
// which may read everything in the schema "public".
func Postgres(t testing.TB) *Server {
	initdb := program(t, "initdb", "/usr/lib/postgresql/*/bin")
	s := prepare(t)
	data, database := filepath.Join(s.folder, "data"), "postgres"
	s.run(initdb, "--no-sync", "--username=admin", "--auth-host=scram-sha-256", "--auth-local=trust", "--encoding=UTF8",
		"--locale=C", data)
	s.signal = syscall.SIGQUIT
	s.command = []string{
		filepath.Join(filepath.Dir(initdb), "postgres"), "-D", data, "-F", "-c", "TimeZone=UTC",
		"-h", "127.0.0.1", "-p", fmt.Sprint(s.Port), "-k", s.folder,
		"-c", "ssl=on", "-c", "ssl_cert_file=" + s.Authority,
		"-c", "ssl_key_file=" + filepath.Join(s.folder, "key.pem"),
	}
	s.Exec = func(script string) error {
		conn, err := pgconn.Connect(context.Background(),
			fmt.Sprintf("host=%s port=%d user=admin dbname=%s", s.folder, s.Port, database))
		if err != nil {
			return err
		}
		defer conn.Close(context.Background())
		return conn.Exec(context.Background(), script).Close()
	}
	s.Start()
	check(t, s.Exec("CREATE DATABASE shop"))
	database = "shop"
	check(t, s.Exec(fmt.Sprintf(`ALTER ROLE admin PASSWORD '%s'; CREATE ROLE reader LOGIN PASSWORD '%[1]s';
		ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT SELECT ON TABLES TO reader`, Password)))
	return s
}

// MariaDB starts a server with the database "shop", the administrator "admin" and the account "reader".
func MariaDB(t testing.TB) *Server {
	daemon, install := program(t, "mariadbd", "/usr/sbin"), program(t, "mariadb-install-db")
	s := prepare(t)
	socket, database := filepath.Join(s.folder, "socket"), ""
	options := []string{
		"--no-defaults", "--datadir=" + filepath.Join(s.folder, "data"), "--innodb-log-file-size=8M",
		"--innodb-buffer-pool-size=32M",
	}
	installing := []string{"--auth-root-authentication-method=normal", "--skip-test-db"}
	s.run(slices.Concat([]string{install}, options, installing)...)
	s.command = slices.Concat([]string{daemon}, options, []string{
		"--socket=" + socket, fmt.Sprint("--port=", s.Port), "--bind-address=127.0.0.1",
		"--character-set-server=utf8mb4",
		"--ssl-cert=" + s.Authority, "--ssl-key=" + filepath.Join(s.folder, "key.pem"),
	})
	s.Exec = func(script string) error {
		return runAll("mysql", "root@unix("+socket+")/"+database+"?multiStatements=true",
			strings.TrimSuffix("DO 0;"+script, ";"))
	}
	s.Start()
	check(t, s.Exec(fmt.Sprintf(`CREATE DATABASE shop;
		CREATE USER admin IDENTIFIED BY '%s', reader IDENTIFIED BY '%[1]s';
		GRANT ALL ON *.* TO admin; GRANT SELECT ON shop.* TO reader`, Password)))
	database = "shop"
	return s
}

// Trino starts a server with the catalogues tpch and memory, and no passwords.
// It skips the test unless TRINO_HOME names conda-forge's trino-server.
func Trino(t testing.TB) *Server {
	home := os.Getenv("TRINO_HOME")
	if home == "" {
		t.Skip("skipped: Trino is tested on request, with build/test trino")
	}
	s := prepare(t)
	s.account = nil
	installed := filepath.Join(home, "opt", "trino-server")
	for _, name := range []string{"tpch", "memory"} {
		s.write("etc/catalog/"+name+".properties", "connector.name="+name)
		s.write("plugin/README", "")
		check(t, os.Symlink(filepath.Join(installed, "plugin", name), filepath.Join(s.folder, "plugin", name)))
	}
	config := s.write("etc/config.properties", fmt.Sprintf(`coordinator=true
node.environment=test
node.bind-ip=127.0.0.1
node.internal-address=127.0.0.1
http-server.http.port=%d
discovery.uri=http://127.0.0.1:%[1]d
`, s.Port))
	s.command = []string{
		filepath.Join(home, "bin", "java"), "-Xmx2G", "-XX:+UseG1GC", "-XX:TieredStopAtLevel=1",
		"-Djdk.attach.allowAttachSelf=true", "-Dconfig=" + config,
		"-cp", filepath.Join(installed, "lib", "*"), "io.trino.server.TrinoServer",
	}
	s.Exec = func(script string) error {
		script = "SELECT count(*) FROM tpch.tiny.region;" + strings.TrimSpace(script)
		const address = "http://admin@127.0.0.1:%d?catalog=memory&schema=shop&request_retry_max_attempts=1"
		return runAll("trino", fmt.Sprintf(address, s.Port), strings.Split(strings.TrimSuffix(script, ";"), ";")...)
	}
	s.Start()
	check(t, s.Exec("CREATE SCHEMA memory.shop"))
	return s
}

func runAll(driver, address string, statements ...string) error {
	db, err := sql.Open(driver, address)
	if err != nil {
		return err
	}
	defer db.Close()
	for _, statement := range statements {
		if _, err := db.Exec(statement); err != nil {
			return fmt.Errorf("%.80s: %w", statement, err)
		}
	}
	return nil
}
