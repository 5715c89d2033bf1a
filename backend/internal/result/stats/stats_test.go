package stats_test

import (
	"testing"
	"time"

	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/result/stats"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/testing/testkit"
)

func TestEveryRowCounts(t *testing.T) {
	src, err := sqlite.Open(t.Context(), testkit.Database(t, "CREATE TABLE t(a)"), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer src.Close()
	rows, err := result.Run(t.Context(), src,
		`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 5000)
		SELECT i, iif(i > 4000, 'late', iif(i % 2, 'odd', NULL)) AS word,
			9007199254740992 + i % 2 AS big, NULL AS none FROM n`,
		result.Options{Dir: t.TempDir(), Timeout: time.Minute, Preview: 10, MaxBytes: result.DefaultMaxBytes})
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	summary, err := stats.Of(t.Context(), rows)
	if err != nil || summary.Rows != 5000 || !summary.Whole {
		t.Fatalf("got %+v, %v", summary, err)
	}
	for column, want := range map[int]string{
		0: "i: 5,000 values, 0 missing, 5,000 distinct; " +
			"min 1, quartiles 1250.75 / 2500.5 / 3750.25, max 5000, mean 2500.5",
		1: "word: 3,000 values, 2,000 missing, 2 distinct; from late to odd; " +
			"commonest odd (2,000 times), late (1,000 times)",
		3: "none: 0 values, 5,000 missing, 0 distinct",
	} {
		if got := summary.Columns[column].String(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	big := summary.Columns[2]
	if big.Min.Text != "9007199254740992" || big.Max.Text != "9007199254740993" || big.Distinct != 2 {
		t.Errorf("got %+v", big)
	}
}
