//go:build unix

package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/source/duckdb"
	"sqlqueryagent/backend/internal/testing/servers"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// subject is one kind of source, filled with the same small shop.
type subject struct {
	location string
	added    []string
	// folder is a folder in which the engine could write. files are the files that must not change.
	folder string
	files  []string
	server *servers.Server
	// declares is set if the source declares keys and has a view.
	declares bool
	// running is a query that counts the other queries running on the server. It is empty for a file.
	running string
	// values maps a SQL expression to the JSON that its value must have.
	values                      map[string]string
	refused, allowed, revealing []string
}

var customers = [][]string{
	{"1", "Zoë", "France", "a-111"}, {"2", "Bo", "France", "b-222"}, {"3", "Cy", "Spain", "c-333"},
	{"4", "Di", "Peru", "d-444"},
}

// orders fall on each day from 1 January to 10 April 2024, at noon. One has no customer.
func orders() (rows [][]string) {
	for i := range 101 {
		customer := fmt.Sprint(i%3 + 1)
		if i == 7 {
			customer = "NULL"
		}
		placed := time.Date(2024, 1, 1+i, 12, 0, 0, 0, time.UTC).Format(time.DateTime)
		rows = append(rows, []string{
			fmt.Sprint(i + 1), customer, []string{"paid", "paid", "paid", "cancelled"}[i%4],
			fmt.Sprintf("%d.10", i%7), placed,
		})
	}
	return rows
}

func script(moment string, declares bool) string {
	key, link := "", ""
	if declares {
		key, link = " PRIMARY KEY", ", FOREIGN KEY (customer_id) REFERENCES customers (id)"
	}
	literalType := "TIMESTAMP"
	if moment == "TEXT" {
		literalType = ""
	}
	var people, sales []string
	for _, c := range customers {
		people = append(people, fmt.Sprintf("(%s, '%s', '%s', '%s')", c[0], c[1], c[2], c[3]))
	}
	for _, o := range orders() {
		sales = append(sales, fmt.Sprintf("(%s, %s, '%s', %s, %s '%s')", o[0], o[1], o[2], o[3], literalType, o[4]))
	}
	return fmt.Sprintf(
		`CREATE TABLE customers (id INTEGER%s, name VARCHAR(20), country VARCHAR(20), secret VARCHAR(20));
		CREATE TABLE orders (id INTEGER%[1]s, customer_id INTEGER, status VARCHAR(20),
			amount DECIMAL(10, 2), placed_at %[3]s%[2]s);
		INSERT INTO customers VALUES %[4]s; INSERT INTO orders VALUES %[5]s;
		CREATE VIEW contacts AS SELECT name, secret AS code FROM customers;`, key, link, moment,
		strings.Join(people, ", "), strings.Join(sales, ", "))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sqliteSubject(t *testing.T) subject {
	path := testkit.Database(t, script("TEXT", true))
	return subject{
		location: path, folder: filepath.Dir(path), files: []string{path}, declares: true,
		values:  map[string]string{"x'0102'": `{"bytes":2}`, "9e999": `"Infinity"`},
		refused: []string{"VACUUM INTO '{out}'", "ATTACH '{out}' AS o"},
	}
}

func spreadsheetSubject(t *testing.T) subject {
	s := subject{
		folder: t.TempDir(),
		values: map[string]string{"(SELECT sum(amount) FROM orders WHERE id IN (1, 8, 15))": "0.3"},
	}
	for name, rows := range map[string][][]string{
		"customers": append([][]string{{"id", "name", "country", "secret"}}, customers...),
		"orders":    append([][]string{{"id", "customer_id", "status", "amount", "placed_at"}}, orders()...),
	} {
		var text strings.Builder
		for _, row := range rows {
			text.WriteString(strings.Join(row, ",") + "\n")
		}
		s.files = append(s.files, filepath.Join(s.folder, name+".csv"))
		must(t, os.WriteFile(s.files[len(s.files)-1], []byte(text.String()), 0o600))
	}
	s.location, s.added = s.files[0], s.files[1:]
	return s
}

// joinedSubject has the customers in a database, and the orders in a spreadsheet.
func joinedSubject(t *testing.T) subject {
	s := spreadsheetSubject(t)
	s.location = testkit.Database(t, script("TEXT", true)+"DROP TABLE orders")
	s.added = []string{filepath.Join(s.folder, "orders.csv")}
	s.files, s.refused = append(s.files, s.location), []string{"DETACH imported", "DELETE FROM imported.orders"}
	return s
}

// acrossSubject has the customers in PostgreSQL, and the orders in a spreadsheet.
func acrossSubject(t *testing.T) subject {
	s, server := spreadsheetSubject(t), servers.Postgres(t)
	must(t, server.Exec(script("TIMESTAMP", true)+"DROP TABLE orders"))
	return joinedInDuckDB(t, s, server.URL("postgresql", "admin"), filepath.Join(s.folder, "orders.csv"))
}

// acrossServersSubject has the customers in a SQLite file, and the orders in MariaDB.
func acrossServersSubject(t *testing.T) subject {
	path, server := testkit.Database(t, script("TEXT", true)+"DROP TABLE orders"), servers.MariaDB(t)
	must(t, server.Exec(script("DATETIME", false)+"DROP VIEW contacts; DROP TABLE customers"))
	s := subject{folder: filepath.Dir(path), files: []string{path}}
	return joinedInDuckDB(t, s, path, server.URL("mysql", "admin"))
}

func joinedInDuckDB(t *testing.T, s subject, location, added string) subject {
	like := duckDBSubject(t)
	s.location, s.added, s.values, s.revealing = location, []string{added}, like.values, like.revealing
	s.refused = []string{"ATTACH '{out}'", "COPY orders TO '{out}'", `SELECT * FROM "read_text"('other.txt')`}
	return s
}

func duckDBSubject(t *testing.T) subject {
	testkit.WithDuckDB(t)
	path := filepath.Join(t.TempDir(), "q#1 ü [a].duckdb")
	must(t, duckdb.Create(t.Context(), path, strings.NewReader(script("TIMESTAMP", true))))
	return subject{
		location: path, folder: filepath.Dir(path), files: []string{path}, declares: true,
		values: map[string]string{
			"12345678901234567890.120":                "12345678901234567890.120",
			"170141183460469231731687303715884105727": "170141183460469231731687303715884105727",
			"true": "true", "[1, 2]": `"[1, 2]"`, "'ab'::BLOB": `{"bytes":2}`, "'inf'::DOUBLE": `"Infinity"`,
			"0.1::FLOAT": "0.1", `'{"a":1}'::JSON`: `"{\"a\":1}"`,
			"DATE '2024-03-05'": `"2024-03-05"`,
			"TIMESTAMPTZ '2024-03-05 10:00:00+02' AT TIME ZONE 'UTC'": `"2024-03-05 08:00:00"`, "''": `""`,
		},
		refused: []string{
			"WITH d AS (COPY (SELECT 1) TO '" + path + "' (FORMAT csv, use_tmp_file false)) SELECT 1",
			"COPY orders TO '{out}'",
			`SELECT * FROM "read_text"('other.txt')`, "FROM checkpoint()", "FROM query('SELECT 1')", "INSTALL httpfs",
			"EXPLAIN ANALYZE COPY orders TO '{out}'",
			"WITH d AS (DELETE FROM orders RETURNING 1) SELECT 1", "CALL checkpoint()", "SELECT nextval('s')",
		},
		allowed: []string{
			"SHOW TABLES", "DESCRIBE orders", "SUMMARIZE orders", "FROM orders", "SELECT $$;$$, E'\\';' /* /* ; */ */",
			"SELECT * FROM range(3)",
		},
		revealing: []string{
			"SELECT c FROM customers c", "SELECT COLUMNS('sec.*') FROM customers", "SELECT #4 FROM customers",
			"FROM customers", "SUMMARIZE customers",
			"SELECT d FROM customers AS x(a, b, c, d)", "SELECT * FROM duckdb_columns()",
			"SELECT customers['secret'] FROM customers",
			"SELECT main.customers FROM customers", "SELECT secret.lower() FROM customers",
			"SELECT * EXCLUDE (id) FROM customers",
		},
	}
}

func pooledSubject(t *testing.T) subject {
	s := postgresSubject(t)
	pooler := servers.PgBouncer(t, s.server, true)
	s.location = strings.Replace(s.location, fmt.Sprint(s.server.Port), fmt.Sprint(pooler.Port), 1)
	return s
}

func postgresSubject(t *testing.T) subject {
	server := servers.Postgres(t)
	must(t, server.Exec(script("TIMESTAMP", true)+`CREATE SEQUENCE counter;
		CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM orders RETURNING 1'`))
	return subject{
		location: server.URL("postgresql+psycopg2", "admin") + "?timezone=Asia/Kolkata", folder: server.Folder(),
		server: server, declares: true,
		running: "SELECT count(*) FROM pg_stat_activity WHERE state = 'active' AND backend_type = 'client backend' " +
			"AND pid <> pg_backend_pid()",
		values: map[string]string{
			"12345678901234567890.120": "12345678901234567890.120", "true": "true", "ARRAY[1, 2]": `"{1,2}"`,
			`'{"a":1}'::jsonb`: `"{\"a\": 1}"`,
			"'ab'::bytea":      `{"bytes":2}`, "'NaN'::numeric": `"NaN"`, "'-Infinity'::float8": `"-Infinity"`,
			"(-1234.5)::money": "-1234.50", "0.1::real": "0.1",
			"DATE '2024-03-05'":                    `"2024-03-05"`,
			"TIMESTAMPTZ '2024-03-05 10:00:00+02'": `"2024-03-05 13:30:00+05:30"`, "''": `""`,
		},
		refused: []string{
			"COMMIT; DELETE FROM orders; SELECT 1", "SELECT pg_read_file('PG_VERSION')",
			"SELECT ('PG_VERSION'::text).pg_read_file", `SELECT "pg_read_file" /**/ ('PG_VERSION')`,
			"SELECT ARRAY[pg_read_file('PG_VERSION')]", "SELECT 1 --\r, pg_read_file('PG_VERSION')",
			"SELECT $a$'$a$, pg_read_file('PG_VERSION') --'",
			"SELECT E'\\'', pg_read_file('PG_VERSION') --'", "SELECT 1 /* /* */ ' */, pg_read_file('PG_VERSION') --'",
			"SELECT f.pg_read_file FROM unnest(ARRAY['PG_VERSION']) f",
			"COPY orders TO '{out}'", "SELECT lo_export(1, '{out}')",
			"SELECT set_config('transaction_read_only', 'off', false)", "SELECT pg_terminate_backend(0)",
			"SELECT * INTO copied FROM orders", "WITH d AS (DELETE FROM orders RETURNING 1) SELECT * FROM d",
			"SELECT * FROM orders FOR UPDATE", "SELECT nextval('counter')",
			"SELECT wipe()", "EXPLAIN ANALYZE DELETE FROM orders", "EXPLAIN (ANALYZE) SELECT * INTO copied FROM orders",
			"SELECT query_to_xml('SELECT 1', true, true, '')",
			"SELECT * FROM pg_shadow", "DO $$ BEGIN END $$", "SELECT pg_advisory_lock(1)",
		},
		allowed: []string{
			"SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY amount) FROM orders", "SHOW server_version",
			"EXPLAIN (FORMAT JSON) SELECT 1", "EXPLAIN ANALYZE SELECT 1",
			"SELECT random(), 'pg_read_file(1)', $$;$$", "TABLE orders", "(SELECT 1) UNION (SELECT 2)",
		},
		revealing: []string{
			"SELECT c FROM customers c", "SELECT to_json(customers) FROM customers",
			"SELECT c.to_json FROM customers c", "SELECT (c).secret FROM customers c", "TABLE customers",
			"SELECT d FROM customers AS x(a, b, c, d)", "SELECT * FROM pg_stats",
			"SELECT * FROM information_schema.columns", "SELECT table_to_xml('customers', true, true, '')",
			"SELECT 1 FROM orders WHERE EXISTS (TABLE customers)", `SELECT U&"s\0065cret" FROM customers`,
			"SELECT count(c.*) FROM customers c", "SELECT public.customers.secret FROM customers",
			"WITH customers AS (SELECT 1) SELECT * FROM public.customers",
			"VALUES ('a'), ((SELECT min(secret) FROM customers))",
			"SELECT 1 LIMIT (SELECT length(min(code)) FROM contacts)",
			"SELECT rank() OVER w FROM customers WINDOW w AS (ORDER BY secret)",
			"SELECT j FROM (customers c JOIN orders o ON true) j",
		},
	}
}

func mariaDBSubject(t *testing.T) subject { return mySQLSubject(t, servers.MariaDB(t)) }

func oracleSubject(version string) func(*testing.T) subject {
	return func(t *testing.T) subject { return mySQLSubject(t, servers.MySQL(t, version)) }
}

func mySQLSubject(t *testing.T, server *servers.Server) subject {
	must(t, server.Exec(script("DATETIME", true)+
		"CREATE FUNCTION meddle() RETURNS INT BEGIN SET GLOBAL max_connections = 99; RETURN 1; END"))
	return subject{
		location: server.URL("mysql+pymysql", "admin") + "?timezone=%2B05:30", folder: server.Folder(),
		server: server, declares: true,
		running: "SELECT count(*) FROM information_schema.processlist WHERE command = 'Query' " +
			"AND id <> connection_id()",
		values: map[string]string{
			"12345678901234567890.120": "12345678901234567890.120", "18446744073709551615": "18446744073709551615",
			"JSON_ARRAY(1, 2)": `"[1, 2]"`,
			"x'0102'":          `{"bytes":2}`, "DATE '2024-03-05'": `"2024-03-05"`,
			"FROM_UNIXTIME(86400)": `"1970-01-02 05:30:00"`, `'a\'`: `"a\\"`, "'a' || 'b'": `"ab"`, "''": `""`,
			"(SELECT count(*) FROM (SELECT name FROM customers UNION SELECT 'z') d WHERE name <> 'O''Brien')": "5",
			`(SELECT count(*) FROM (SELECT 'a\b' AS s UNION SELECT name FROM customers) d WHERE s = 'a\b')`:   "1",
			"(SELECT count(*) FROM customers WHERE name <> CAST(id AS CHAR))":                                 "4",
			"CONVERT_TZ(concat('2024-03-05', ' 10:00'), '+00:00', '+02:00') = '2024-03-05 12:00'":             "1",
		},
		refused: []string{
			"SELECT 1 /*!50000 INTO OUTFILE '{out}' */", "SELECT 1 /*M! INTO OUTFILE '{out}' */",
			"SELECT 1 INTO OUTFILE '{out}'", "SELECT 1 --1 INTO DUMPFILE '{out}'",
			"SELECT 1 # '\nINTO OUTFILE '{out}' -- '", `SELECT 'a\' INTO OUTFILE '{out}' -- '`,
			"SELECT LOAD_FILE('{out}')", "SELECT `load_file`('{out}')", "SELECT meddle()",
			"SELECT @a := 1", "SELECT * FROM orders FOR UPDATE", "SELECT * FROM orders LOCK IN SHARE MODE",
			"SELECT GET_LOCK('a', 1)", "SET GLOBAL max_connections = 99",
			"ANALYZE DELETE FROM orders", "EXPLAIN DELETE FROM orders", "SELECT * FROM mysql.user", "SHOW GRANTS",
			"CALL p()", "HANDLER orders OPEN",
		},
		allowed: []string{
			"SHOW TABLES", "DESCRIBE orders", "SHOW CREATE TABLE orders", "EXPLAIN FORMAT=JSON SELECT 1",
			"SELECT `status` FROM `orders` # ; done", "SELECT id, sum(amount) OVER () FROM orders",
			"SELECT status, sum(amount) / sum(sum(amount)) OVER () FROM orders GROUP BY status",
			"SELECT YEAR(placed_at), count(*) FROM orders GROUP BY YEAR(placed_at) ORDER BY YEAR(placed_at)",
		},
		revealing: []string{
			"SELECT `secret` FROM customers", "DESCRIBE customers", "SHOW CREATE TABLE customers",
			"SELECT * FROM information_schema.columns", "SELECT shop.customers.secret FROM customers",
		},
	}
}

func trinoSubject(t *testing.T) subject {
	server := servers.Trino(t)
	must(t, server.Exec(script("TIMESTAMP(0)", false)))
	return subject{
		location: fmt.Sprintf("trino://admin@127.0.0.1:%d/memory/shop?timezone=UTC", server.Port),
		folder:   server.Folder(), server: server,
		running: "SELECT count(*) - 1 FROM system.runtime.queries WHERE state NOT IN ('FINISHED', 'FAILED') " +
			"AND query LIKE 'SELECT%'",
		values: map[string]string{
			"12345678901234567890.120": "12345678901234567890.120", "true": "true",
			"ARRAY[9007199254740993]": `"[9007199254740993]"`, `JSON '{"a":1}'`: `"{\"a\":1}"`,
			"x'0102'": `{"bytes":2}`, "infinity()": `"Infinity"`, "DATE '2024-03-05'": `"2024-03-05"`,
			"TIMESTAMP '2024-03-05 10:00:00.120 +02:00'":     `"2024-03-05 10:00:00.120+02:00"`,
			"CAST(ROW(1, 'a') AS ROW(x INTEGER, y VARCHAR))": `"{\"x\":1,\"y\":\"a\"}"`,
			"(SELECT count(*) FROM tpch.tiny.nation)":        "25",
		},
		refused: []string{
			"EXPLAIN ANALYZE INSERT INTO orders SELECT * FROM orders",
			"SELECT * FROM TABLE(system.query(query => 'DELETE FROM t'))", "CALL system.runtime.kill_query('a', 'b')",
			"USE tpch.tiny",
		},
		allowed: []string{"SHOW TABLES", "DESCRIBE orders", "SHOW CATALOGS", "EXPLAIN (TYPE LOGICAL) SELECT 1"},
		revealing: []string{
			"SELECT d FROM customers AS x(a, b, c, d)", "SHOW STATS FOR customers",
			"SELECT * FROM information_schema.columns", "SELECT secret FROM memory.shop.customers",
		},
	}
}
