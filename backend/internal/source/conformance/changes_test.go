//go:build unix

package conformance

import (
	"fmt"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/app/board"
	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/base/calendar"
	"sqlqueryagent/backend/internal/sql/change"
	"sqlqueryagent/backend/internal/sql/query"
)

func (s *suite) studied(t *testing.T) *query.Runner {
	db := s.defined(t, "joins: [orders.customer_id -> customers.id]", config.Overrides{})
	db.Study(t.Context())()
	runner, err := db.Runner(t.Context(), true, false)
	must(t, err)
	return runner
}

// changes splits the last point of a line, and sets the same query to a board's period and filter.
func (s *suite) changes(t *testing.T) {
	runner := s.studied(t)
	month := fmt.Sprintf(runner.Schema.Dialect.Month, "placed_at")
	sql := "SELECT " + month + " AS period, sum(amount) AS total FROM orders GROUP BY 1 ORDER BY 1 DESC"
	line, err := runner.Peek(t.Context(), sql)
	must(t, err)
	c, err := change.Why(t.Context(), runner, change.Figure{SQL: sql, Columns: line.Columns, Row: line.Rows[0],
		Column: 1},
		false, time.Now())
	must(t, err)
	after, _ := line.Rows[0][1].Float()
	before, _ := line.Rows[1][1].Float()
	if c.Total != change.NewPart("Total", before, after) || len(c.Splits) < 2 {
		t.Errorf("got %+v for %v", c, line.Rows)
	}

	setting, err := board.NewSetting(calendar.Default, line.Rows[0][0].Text,
		[]board.Filter{{Column: "customers.country", Values: []string{"France"}}}, time.Now())
	must(t, err)
	followed := setting.Follow(t.Context(), runner, agent.Method{
		SQL: "SELECT sum(amount) FROM orders WHERE " + month + " = '1999-01'",
	})
	want := s.try(t, "SELECT sum(amount) FROM orders JOIN customers c ON c.id = customer_id WHERE country = "+
		"'France' AND "+
		month+" = '"+line.Rows[0][0].Text+"'")
	if got := s.try(t, followed.SQL); followed.Unfollowed != nil || want.Empty() ||
		rounded(got.Rows) != rounded(want.Rows) {
		t.Errorf("got %v from %+v, want %v", got.Rows, followed, want.Rows)
	}
}
