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
		"-c", "ssl=on", "-c", "ssl_cert_file=" + s.certificate, "-c", "ssl_key_file=" + s.key,
	}
	s.Exec = func(script string) error {
		return runPostgres(fmt.Sprintf("host=%s port=%d user=admin dbname=%s", s.folder, s.Port, database), script)
	}
	s.Start()
	check(t, s.Exec("CREATE DATABASE shop"))
	database = "shop"
	check(t, s.Exec(fmt.Sprintf(`ALTER ROLE admin PASSWORD '%s'; CREATE ROLE reader LOGIN PASSWORD '%[1]s';
		ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT SELECT ON TABLES TO reader`, Password)))
	return s
}

// PgBouncer starts a pooler in front of a PostgreSQL server, which lends a connection for one transaction at a
// time. It encrypts on one side only: towards its clients if forClients is set, and else towards the server.
func PgBouncer(t testing.TB, behind *Server, forClients bool) *Server {
	daemon := program(t, "pgbouncer", "/usr/sbin")
	s := prepare(t)
	clients, server := "disable", "require"
	if forClients {
		clients, server = server, clients
	}
	accounts := s.write("accounts", fmt.Sprintf("\"admin\" %q\n\"reader\" %[1]q\n", Password))
	s.command = []string{daemon, s.write("pgbouncer.ini", fmt.Sprintf(`[databases]
shop = host=127.0.0.1 port=%d
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
pool_mode = transaction
auth_type = md5
auth_file = %s
client_tls_sslmode = %s
client_tls_cert_file = %s
client_tls_key_file = %s
server_tls_sslmode = %s
`, behind.Port, s.Port, accounts, clients, s.certificate, s.key, server))}
	s.Exec = func(script string) error {
		return runPostgres(fmt.Sprintf("host=127.0.0.1 port=%d user=admin password=%s dbname=shop", s.Port, Password),
			script)
	}
	s.Start()
	return s
}

func runPostgres(address, script string) error {
	conn, err := pgconn.Connect(context.Background(), address)
	if err != nil {
		return err
	}
	defer conn.Close(context.Background())
	return conn.Exec(context.Background(), script).Close()
}

// MariaDB starts a server with the database "shop", the administrator "admin" and the account "reader".
func MariaDB(t testing.TB) *Server {
	daemon, install := program(t, "mariadbd", "/usr/sbin"), program(t, "mariadb-install-db")
	s := prepare(t)
	options := []string{
		"--no-defaults", "--datadir=" + filepath.Join(s.folder, "data"), "--innodb-log-file-size=8M",
		"--innodb-buffer-pool-size=32M",
	}
	installing := []string{"--auth-root-authentication-method=normal", "--skip-test-db"}
	s.run(slices.Concat([]string{install}, options, installing)...)
	s.command = slices.Concat([]string{daemon}, options)
	s.startMySQL()
	return s
}

// MySQL starts Oracle's server of a version such as "8.4", set up as MariaDB is. It skips the test unless
// SQL_AGENT_TEST_MYSQL names a folder that holds conda-forge's mysql-server under the name mysql-VERSION.
func MySQL(t testing.TB, version string) *Server {
	if mySQLTools == "" {
		t.Skip("skipped: Oracle's MySQL is not installed; build/test installs it where there is a conda client")
	}
	s := prepare(t)
	// The program may lie in root's home, where no other account can run it. The server heeds --user only as root.
	s.account = nil
	command := []string{
		filepath.Join(mySQLTools, "mysql-"+version, "bin", "mysqld"), "--no-defaults", "--user=root",
		"--datadir=" + filepath.Join(s.folder, "data"), "--innodb-buffer-pool-size=32M", "--skip-log-bin",
		"--innodb-redo-log-capacity=32M", "--innodb-flush-method=nosync", "--innodb-doublewrite=OFF",
	}
	s.run(append(command, "--initialize-insecure", "--auto-generate-certs=OFF")...)
	s.command = slices.Concat(command, []string{"--mysqlx=OFF", "--secure-file-priv="})
	s.startMySQL()
	return s
}

func (s *Server) startMySQL() {
	socket, database := filepath.Join(s.folder, "socket"), ""
	s.command = append(s.command,
		"--socket="+socket, fmt.Sprint("--port=", s.Port), "--bind-address=127.0.0.1", "--character-set-server=utf8mb4",
		"--ssl-cert="+s.certificate, "--ssl-key="+s.key)
	s.Exec = func(script string) error {
		return runAll("mysql", "root@unix("+socket+")/"+database+"?multiStatements=true",
			strings.TrimSuffix("DO 0;"+script, ";"))
	}
	s.Start()
	check(s.t, s.Exec(fmt.Sprintf(`CREATE DATABASE shop CHARACTER SET utf8mb4;
		CREATE USER admin IDENTIFIED BY '%s', reader IDENTIFIED BY '%[1]s';
		GRANT ALL ON *.* TO admin; GRANT SELECT ON shop.* TO reader`, Password)))
	database = "shop"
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
