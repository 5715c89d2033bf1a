package sample_test

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/app/sample"
	"sqlqueryagent/backend/internal/base/problem"
)

// today is late in the evening, so that the date in UTC is already the next one.
var today = time.Date(2026, time.July, 15, 23, 30, 0, 0, time.FixedZone("west", -8*60*60))

func TestShopIsConsistentAndBelievable(t *testing.T) {
	db := open(t, write(t, today))
	tests := []struct{ name, query, want string }{
		{"file is sound", `PRAGMA integrity_check`, "ok"},
		{"keys hold", `SELECT count(*) FROM pragma_foreign_key_check`, "0"},
		{"orders end today", `SELECT min(order_date) || ' ' || max(order_date) FROM orders`, "2023-01-01 2026-07-15"},
		{
			"no day is empty",
			`SELECT julianday(max(order_date)) - julianday(min(order_date)) + 1 = count(DISTINCT order_date)
				FROM orders`,
			"1",
		},
		{"totals match items exactly", `SELECT count(*) FROM orders o
			WHERE total IS NOT (SELECT sum(quantity * unit_price) FROM order_items WHERE order_id = o.id)`, "0"},
		{
			"nobody orders before signing up",
			`SELECT count(*) FROM orders o JOIN customers c ON c.id = o.customer_id WHERE order_date < signup_date`,
			"0",
		},
		{"names are distinct", `SELECT count(*) - count(DISTINCT name) FROM customers`, "0"},
		{
			"some customers never order",
			`SELECT count(*) > 0 FROM customers WHERE id NOT IN (SELECT customer_id FROM orders)`, "1",
		},
		{
			"statuses by frequency",
			`SELECT group_concat(status, ' ' ORDER BY n DESC) FROM (SELECT status, count(*) n FROM orders GROUP BY 1)`,
			"paid cancelled refunded pending",
		},
		{
			"only recent orders are pending",
			`SELECT min(order_date) >= '2026-07-01' FROM orders WHERE status = 'pending'`, "1",
		},
		{"each whole year beats the last", `SELECT group_concat(year, ' ' ORDER BY revenue) FROM
			(SELECT strftime('%Y', order_date) year, sum(total) revenue FROM orders
				WHERE order_date < '2026' GROUP BY 1)`, "2023 2024 2025"},
		{
			"December is busiest",
			`SELECT strftime('%m', order_date) FROM orders WHERE order_date < '2026' GROUP BY 1 ORDER BY count(*) DESC`,
			"12",
		},
		{"Saturday is quietest", `SELECT strftime('%w', order_date) FROM orders GROUP BY 1 ORDER BY count(*)`, "6"},
		{
			"products have a long tail",
			`SELECT max(n) > 20 * min(n) FROM (SELECT sum(quantity) n FROM order_items GROUP BY product_id)`, "1",
		},
		{
			"customers have a long tail",
			`SELECT max(n) > 5 * avg(n) FROM (SELECT count(*) n FROM orders GROUP BY customer_id)`, "1",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := value(t, db, test.query); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestSameDayGivesSameFile(t *testing.T) {
	if !bytes.Equal(read(t, write(t, today)), read(t, write(t, today.Add(-12*time.Hour)))) {
		t.Error("two samples of one day differ")
	}
}

func TestPastStaysAsTodayMoves(t *testing.T) {
	const settledOrders = `SELECT group_concat(concat_ws(' ', id, customer_id, order_date, status, total))
		FROM orders WHERE order_date < '2026-07-01'`
	newYearsEve := time.Date(2026, time.December, 31, 0, 0, 0, 0, time.UTC)

	if value(t, open(t, write(t, today)), settledOrders) != value(t, open(t, write(t, newYearsEve)), settledOrders) {
		t.Error("settled orders changed")
	}
}

func TestCreatesFoldersWithAwkwardNames(t *testing.T) {
	name := "sales #1 100%25 é"
	if runtime.GOOS != "windows" {
		name += "?mode=ro"
	}
	t.Chdir(t.TempDir())
	path := filepath.Join("new", name, name+".db")

	if err := sample.Shop.Write(t.Context(), path, today, false); err != nil {
		t.Fatal(err)
	}
	if got := value(t, open(t, path), `SELECT count(*) > 0 FROM orders`); got != "1" {
		t.Error("no orders")
	}
	wantAlone(t, path)
}

func TestKeepsExistingFile(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	path := filepath.Join(t.TempDir(), "mine.db")
	put(t, path, []byte("precious"))

	err := sample.Shop.Write(t.Context(), path, today, false)
	if !problem.Is(err, problem.BadInput) || !strings.Contains(err.Error(), "--overwrite") {
		t.Errorf("without overwrite: got %v, want bad input that mentions --overwrite", err)
	}
	if err := sample.Shop.Write(cancelled, path, today, true); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
	if got := string(read(t, path)); got != "precious" {
		t.Error("the file was changed")
	}
	wantAlone(t, path)
}

func TestRefusesImpossiblePlaces(t *testing.T) {
	folder := t.TempDir()
	file := filepath.Join(folder, "file")
	put(t, file, nil)

	if err := sample.Shop.Write(t.Context(), folder, today, true); !problem.Is(err, problem.BadInput) {
		t.Errorf("onto a folder: got %v, want bad input", err)
	}
	belowFile := filepath.Join(file, "shop.db")
	if err := sample.Shop.Write(t.Context(), belowFile, today, true); !problem.Is(err, problem.BadFile) {
		t.Errorf("below a file: got %v, want bad file", err)
	}
}

func TestOverwriteDropsOldJournals(t *testing.T) {
	live := filepath.Join(t.TempDir(), "live.db")
	const leaveJournal = `PRAGMA journal_mode = WAL; CREATE TABLE old (n); INSERT INTO old VALUES (1)`
	if _, err := open(t, live).Exec(leaveJournal); err != nil {
		t.Fatal(err)
	}
	// These are the files as a crash would leave them.
	path := filepath.Join(t.TempDir(), "shop.db")
	put(t, path, read(t, live))
	put(t, path+"-wal", read(t, live+"-wal"))
	put(t, path+"-shm", nil)
	put(t, path+"-journal", nil)

	if err := sample.Shop.Write(t.Context(), path, today, true); err != nil {
		t.Fatal(err)
	}
	wantAlone(t, path)
	got := value(t, open(t, path),
		`SELECT group_concat(name, ' ' ORDER BY name) FROM sqlite_schema WHERE type = 'table'`)
	if want := "customers order_items orders products"; got != want {
		t.Errorf("got tables %q, want %q", got, want)
	}
}

func write(t *testing.T, day time.Time) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "shop.db")
	if err := sample.Shop.Write(t.Context(), path, day, false); err != nil {
		t.Fatal(err)
	}
	return path
}

func open(t *testing.T, path string) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(path))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

// value returns the first cell of a query's result.
func value(t *testing.T, db *sql.DB, query string) string {
	t.Helper()
	var cell string
	if err := db.QueryRow(query).Scan(&cell); err != nil {
		t.Fatal(err)
	}
	return cell
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func put(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
}

func wantAlone(t *testing.T, path string) {
	t.Helper()
	entries, err := os.ReadDir(filepath.Dir(path))
	if err != nil {
		t.Fatal(err)
	}
	if len(entries) != 1 || entries[0].Name() != filepath.Base(path) {
		t.Errorf("folder holds %v, want only %s", entries, filepath.Base(path))
	}
}

func TestTheOtherSamplesAddUpAndTheirCardsRun(t *testing.T) {
	for name, mustBeZero := range map[string]string{
		"company": `SELECT count(*) FROM departments d
			WHERE budget < (SELECT sum(salary) FROM employees WHERE department_id = d.id)`,
		"finance": `SELECT count(*) FROM accounts a WHERE abs(balance -
			(SELECT total(amount) FROM transactions WHERE account_id = a.id AND status = 'posted')) > 0.001`,
	} {
		kind, err := sample.Find(name)
		path := filepath.Join(t.TempDir(), "a.db")
		if err = errors.Join(err, kind.Write(t.Context(), path, today, false)); err != nil {
			t.Fatal(err)
		}
		queries := []string{"SELECT (" + mustBeZero + ") = 0"}
		cards, _ := knowledge.Place{Database: path, Own: t.TempDir()}.Cards()
		for _, card := range cards {
			for _, example := range card.Examples {
				queries = append(queries, "SELECT count(*) > 0 FROM ("+example.Text+")")
			}
		}
		if want := map[string]int{"company": 1, "finance": 6}[name]; len(queries) != want {
			t.Errorf("%s has %d queries, want %d", name, len(queries), want)
		}
		for _, query := range queries {
			var holds bool
			if err := open(t, path).QueryRowContext(t.Context(), query).Scan(&holds); err != nil || !holds {
				t.Errorf("%s: %v, %v", query, holds, err)
			}
		}
	}
}
