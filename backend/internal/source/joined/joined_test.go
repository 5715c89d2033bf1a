package joined_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/joined"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/testing/testkit"
)

const (
	shop = `CREATE TABLE sales (id INTEGER PRIMARY KEY, region TEXT, amount INTEGER, sold_on TEXT, remark TEXT);
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000)
		INSERT INTO sales
			SELECT i, iif(i % 2, 'North', 'South'), i % 10, date('2020-01-01', i || ' days'), 'x' FROM n;
		CREATE TABLE notes (text); INSERT INTO notes VALUES ('of the shop');`
	plans = `CREATE TABLE targets (region TEXT, target REAL); INSERT INTO targets VALUES ('North', 10.5), ('West', 2);
		CREATE TABLE Notes (text); INSERT INTO Notes VALUES ('of the plans');`
)

// overheard is a source that keeps the last query that it was sent.
type overheard struct {
	source.Source
	last *string
}

func (o overheard) Query(ctx context.Context, sql string, sink source.Sink) error {
	*o.last = sql
	return o.Source.Query(ctx, sql, sink)
}

func join(t *testing.T, shopScript string) (_ *joined.Source, sentToShop *string) {
	t.Helper()
	sentToShop = new(string)
	var members []joined.Member
	for i, script := range []string{shopScript, plans} {
		db, err := sqlite.Open(t.Context(), testkit.Database(t, script), t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		name := []string{"shop", "plans"}[i]
		members = append(members, joined.Member{Source: db, Name: name + ".db", Prefix: name})
	}
	members[0].Source = overheard{members[0].Source, sentToShop}
	all, err := joined.New(members)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = all.Close() })
	return all, sentToShop
}

func answer(t *testing.T, src source.Source, sql string) string {
	rows, err := source.Collect(t.Context(), src, sql, 100)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(rows)
}

func TestJoining(t *testing.T) {
	testkit.WithDuckDB(t)
	t.Run("only what is needed is read", func(t *testing.T) {
		all, sent := join(t, shop)
		for _, c := range []struct{ sql, want, sent string }{
			{
				"SELECT t.target, sum(amount) FROM sales s JOIN targets t USING (region) " +
					"WHERE s.region = 'North' GROUP BY 1",
				"[[10.5 5000]]", "SELECT region, amount FROM sales WHERE region = 'North'",
			},
			{"SELECT sum(amount) FROM sales WHERE year(sold_on) = 2021", "[[1650]]", "sold_on >= '2020-12-30'"},
			{"SELECT count(*) FROM sales, targets", "[[4000]]", "SELECT count(*)"},
			{"SELECT remark FROM sales LIMIT 1", "[[x]]", "SELECT remark FROM sales LIMIT 1"},
			{"SELECT * FROM notes, plans_Notes", "[[of the shop of the plans]]", "FROM notes"},
		} {
			if got := answer(t, all, c.sql); got != c.want || !strings.Contains(*sent, c.sent) {
				t.Errorf("%s gave %s by sending %s", c.sql, got, *sent)
			}
		}
	})

	t.Run("past the cap", func(t *testing.T) {
		all, _ := join(t, shop)
		all.LimitRows(1000)
		_, err := source.Collect(t.Context(), all, "SELECT sum(amount) FROM sales", 1)
		if failure, ok := errors.AsType[*source.QueryError](err); !ok || failure.Fault != source.TooLarge ||
			!strings.Contains(failure.Message, "1,000 rows") || !strings.Contains(failure.Message, "Trino") {
			t.Errorf("got %v", err)
		}
		if got := answer(t, all, "SELECT sum(amount) FROM sales WHERE region = 'South'"); got != "[[4000]]" {
			t.Errorf("at the cap: %s", got)
		}
	})

	t.Run("a value of another type", func(t *testing.T) {
		all, _ := join(t, shop+"UPDATE sales SET amount = 'n/a', sold_on = '03/04/2021' WHERE id = 1999")
		for _, sql := range []string{
			"SELECT sum(amount) FROM sales", "SELECT count(*) FROM sales WHERE amount < 3",
			"SELECT count(*) FROM sales WHERE year(sold_on) = 2021",
		} {
			if got := answer(t, all, sql); !strings.Contains(got, "are not of its type") {
				t.Errorf("%s gave %s", sql, got)
			}
		}
		if got := answer(t, all, "SELECT count(region) FROM sales"); got != "[[2000]]" {
			t.Errorf("another column: %s", got)
		}
	})

	t.Run("the worker has no files", func(t *testing.T) {
		all, _ := join(t, shop)
		for _, sql := range []string{"SELECT * FROM read_text('joined.go')", "SELECT * FROM fetched_0"} {
			if _, err := source.Collect(t.Context(), all, sql, 1); err == nil {
				t.Errorf("%s ran", sql)
			}
		}
	})
}
