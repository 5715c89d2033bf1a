package sqlite_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/source"
)

func TestAddedFunctions(t *testing.T) {
	db := openScript(t, `
		CREATE TABLE s(x); INSERT INTO s VALUES (9), (2), (4), (NULL), (4), ('4'), (5), (5.0), (7);
		CREATE VIEW typical AS SELECT median(x) FROM s;`)
	for _, test := range [][2]string{
		{"SELECT * FROM typical", "4.5"},
		{"SELECT median(DISTINCT x + 0), median(x) FILTER (WHERE x < 5) FROM s", "5,4"},
		{"SELECT percentile(x, 0), percentile(x, 75), percentile(x, 100) FROM s", "2,5.5,9"},
		{"SELECT percentile_cont(x, 0.75), percentile_disc(x, 0.8), percentile_disc(x, 0) FROM s", "5.5,7,2"},
		{endless + "SELECT percentile_disc(i, 0.07) FROM (SELECT i FROM n LIMIT 100)", "7"},
		{"SELECT var_pop(x), stddev_pop(x), variance(x) * 7, var_samp(x) * 7 FROM s", "4,2,32,32"},
		{"SELECT round(stddev(x), 4), round(stdev(x), 4), round(stddev_samp(x), 4) FROM s", "2.1381,2.1381,2.1381"},
		{"SELECT var_pop(x + 1e12) FROM s", "4"},
		{endless + "SELECT stddev(0.1), stddev(19.99) FROM (SELECT i FROM n LIMIT 10000)", "0,0"},
		{"SELECT median(x), stddev(x), var_pop(x) FROM s WHERE 0", "NULL,NULL,NULL"},
		{"SELECT median(3), stddev(3), var_pop(3)", "3,NULL,0"},
		{
			`SELECT 'Zoë' REGEXP '^Zo.$', 'a' REGEXP '(?i)A', 123 REGEXP '^\d+$', '' REGEXP 'a', NULL REGEXP 'a'`,
			"1,1,1,0,NULL",
		},
	} {
		wantRows(t, db, test[0], test[1])
	}
	for _, test := range [][2]string{
		{"SELECT median('n/a')", "numbers"},
		{"SELECT stddev('')", "numbers"},
		{"SELECT variance(9e999)", "numbers"},
		{"SELECT variance(x * 1e200) FROM s", "too large"},
		{"SELECT percentile(x, 101) FROM s", "1 to 100"},
		{"SELECT percentile(x, 0.9) FROM s", "use percentile_cont"},
		{"SELECT percentile_cont(x, 90) FROM s", "0 to 1"},
		{"SELECT percentile_cont(x, NULL) FROM s", "0 to 1"},
		{"SELECT percentile(x, rowid) FROM s", "same for every row"},
		{"SELECT 'a' REGEXP '('", "REGEXP"},
		{"SELECT 'a' REGEXP printf('%20000d', 1)", "longer"},
	} {
		wantFault(t, db, test[0], source.Failed, test[1])
	}
}

func TestWindowsAgreeWithGroups(t *testing.T) {
	db := openScript(t, "")
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		rows := make([]string, 1+random.IntN(30))
		for i := range rows {
			value := []string{"NULL", "3", "1000000.25", fmt.Sprint(random.IntN(2000) - 1000)}[random.IntN(4)]
			rows[i] = fmt.Sprintf("(%d, %s)", i, value)
		}
		table := "WITH s(i, x) AS (VALUES " + strings.Join(rows, ", ") + ") "
		before, after := random.IntN(5), random.IntN(3)
		for _, function := range []string{"median(x)", "percentile_disc(x, 0.3)", "stddev(x)", "var_pop(x)"} {
			groups := fmt.Sprintf("SELECT (SELECT %s FROM s WHERE i BETWEEN o.i - %d AND o.i + %d) FROM s o",
				function, before, after)
			window := fmt.Sprintf("SELECT %s OVER (ORDER BY i ROWS BETWEEN %d PRECEDING AND %d FOLLOWING) FROM s",
				function, before, after)
			wantRows(t, db, table+window, query(t, db, table+groups).String())
		}
	}
}
