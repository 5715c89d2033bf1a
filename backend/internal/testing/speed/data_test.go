//go:build built && window && linux

package speed_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"sqlqueryagent/backend/internal/testing/built"
)

// dataFolder is read before any benchmark clears the variables.
var dataFolder = os.Getenv("SQL_AGENT_BENCH_DATA")

// made returns the path of a data file, which the sqlite3 shell makes from a script the first time.
// The file is the script's database or, if its name ends in .csv, the script's output.
func made(name, script string) string {
	path := filepath.Join(dataFolder, name)
	if _, err := os.Stat(path); err == nil {
		return path
	}
	partial := path + ".partial"
	built.Must("", os.MkdirAll(dataFolder, 0o700))
	file := built.Must(os.Create(partial))
	defer file.Close()
	shell := exec.Command("sqlite3", "-bail", "-cmd", "PRAGMA synchronous = OFF", partial)
	if filepath.Ext(name) == ".csv" {
		shell = exec.Command("sqlite3", "-bail", "-csv", "-header")
		shell.Stdout = file
	}
	shell.Stdin, shell.Stderr = strings.NewReader(script), os.Stderr
	built.Must("", shell.Run())
	built.Must("", os.Rename(partial, path))
	return path
}

func orderRows(count int) string {
	return fmt.Sprintf(`SELECT value AS id, 1 + value * 7919 %% 50000 AS customer_id,
		date('2020-01-01', '+' || (value * 31 %% 1826) || ' days') AS ordered_on,
		'Product ' || (value * 104729 %% 997) AS product, 1 + value %% 9 AS quantity,
		(value * 2654435761 %% 99991) / 100.0 AS amount
		FROM generate_series(1, %d)`, count)
}

func orders(count int) string {
	return made(fmt.Sprintf("orders-%d.db", count), `
		CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, country TEXT);
		INSERT INTO customers
			SELECT value, 'Customer ' || value, 'Country ' || (value % 40) FROM generate_series(1, 50000);
		CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers,
			ordered_on TEXT, product TEXT, quantity INTEGER, amount REAL);
		INSERT INTO orders `+orderRows(count))
}

// ordersInDuckDB has the same rows and types as orders, in a file that DuckDB's own shell makes.
func ordersInDuckDB(count int) string {
	path := filepath.Join(dataFolder, fmt.Sprintf("orders-%d.duckdb", count))
	if _, err := os.Stat(path); err != nil {
		rows := strings.NewReplacer(
			"date('2020-01-01', '+' || (value * 31 % 1826) || ' days')",
			"CAST(DATE '2020-01-01' + CAST(value * 31 % 1826 AS INTEGER) AS TEXT)",
		).Replace(orderRows(count))
		command("duckdb", path+".partial", `CREATE OR REPLACE TABLE customers AS
			SELECT value AS id, 'Customer ' || value AS name, 'Country ' || (value % 40) AS country
			FROM generate_series(1, 50000) t(value);
			CREATE OR REPLACE TABLE orders AS `+rows+" t(value)")()
		built.Must("", os.Rename(path+".partial", path))
	}
	return path
}

func fiveGigabytes() string {
	return made("5GB.db",
		"CREATE TABLE orders AS SELECT *, printf('%.*c', 450, 'x') AS remark FROM ("+orderRows(10_000_000)+")")
}

func oneGigabyteOfCSV() string { return made("1GB.csv", orderRows(22_000_000)) }

func manyTables(count int) string {
	var script strings.Builder
	for i := range count {
		fmt.Fprintf(&script, `
			CREATE TABLE part_%d (id INTEGER PRIMARY KEY, parent_id INTEGER REFERENCES part_%d,
				name TEXT, status TEXT, made_on TEXT, quantity INTEGER, price REAL, remark TEXT);
			INSERT INTO part_%[1]d
				SELECT value, value, 'Name ' || value, 'open', '2024-01-05', value, value * 1.5, NULL
				FROM generate_series(1, 20);`, i, i/2)
	}
	return made(fmt.Sprintf("tables-%d.db", count), "BEGIN;"+script.String()+"COMMIT")
}
