//go:build built && window && linux

package speed_test

import (
	"database/sql"
	"testing"

	_ "modernc.org/sqlite"

	"sqlqueryagent/backend/internal/testing/built"
)

// BenchmarkWorkload is the analyst's work from which build/sqlite.pgo is recorded.
func BenchmarkWorkload(b *testing.B) {
	db := built.Must(sql.Open("sqlite", "file:"+orders(500_000)+"?mode=ro&_pragma=cache_size(-32768)"))
	defer db.Close()
	for range b.N {
		for _, query := range []string{
			"SELECT count(*), avg(amount), max(quantity) FROM orders WHERE amount BETWEEN 10 AND 500",
			"SELECT count(*) FROM orders WHERE lower(product) LIKE '%duct 1%' AND ordered_on >= '2022'",
			"SELECT strftime('%Y-%m', ordered_on), sum(quantity * amount) FROM orders GROUP BY 1",
			"SELECT product, count(DISTINCT customer_id) FROM orders GROUP BY 1 ORDER BY 2 DESC LIMIT 5",
			"SELECT c.name, sum(o.amount) FROM orders o JOIN customers c ON c.id = o.customer_id " +
				"GROUP BY c.id ORDER BY 2 DESC LIMIT 20",
			"SELECT count(*) FROM orders o WHERE NOT EXISTS (SELECT 1 FROM customers c WHERE c.id = o.customer_id)",
			"SELECT count(*) FROM customers WHERE id NOT IN (SELECT customer_id FROM orders)",
			"SELECT id, product, amount FROM orders ORDER BY amount LIMIT 100",
			"SELECT DISTINCT date(ordered_on) FROM orders",
			"SELECT max(place) FROM (SELECT rank() OVER (PARTITION BY product ORDER BY amount) AS place FROM orders " +
				"WHERE quantity = 1)",
		} {
			built.Must(db.Exec(query))
		}
	}
}
