package workspace_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/app/workspace"
)

func (s *screen) pin(question, sql string) workspace.Turn {
	s.Helper()
	s.answer(question, question, sql)
	return must(s.PinAnswer(workspace.Request{Job: s.job(), Conversation: question}, question))
}

func TestRefreshingABoard(t *testing.T) {
	s := openSales(t)
	towns, buyers := s.pin("Towns", byTown), s.pin("Buyers", "SELECT count(buyer) FROM sales")
	calls := len(s.server.Requests())
	if same := must(s.Refresh(s.job(), towns.Run)); same.Answer.Text != "Here it is." ||
		fmt.Sprint(same.Pin.Changes) != "[Nothing has changed.]" || same.Pin.Period != "All dates" {
		t.Errorf("with the same data: %s %+v", same.Answer.Text, same.Pin)
	}

	change(t, s.database.Path,
		"ALTER TABLE sales DROP COLUMN buyer; UPDATE sales SET town = 'Rome' WHERE amount = 10; INSERT INTO sales "+
			"VALUES ('2024-03-02', 'Oslo', 13)")
	s = s.restart(s.database.Path)
	if broken := must(s.Refresh(s.job(), buyers.Run)); !strings.Contains(broken.Pin.Failure, "buyer") ||
		broken.Pin.RanAt != buyers.Pin.RanAt || broken.Answer == nil {
		t.Errorf("a broken tile: %+v", broken.Pin)
	}
	towns = must(s.Refresh(s.job(), towns.Run))
	if got := fmt.Sprint(towns.Answer.Text,
		towns.Pin.Changes); got != "The result has 2 rows: Oslo (39) and Rome (10).[Oslo: Amount went from 26 to 39 "+
		"(+50.0%). New: Rome. Gone: Zürich.]" {
		t.Errorf("got %s", got)
	}
	if len(s.server.Requests()) != calls {
		t.Error("a refresh called the model")
	}
}

func TestLastMonthMovesWithTheCalendar(t *testing.T) {
	s := openSales(t)
	tile := s.pin("Sales last month", "SELECT count(*) FROM sales WHERE day >= '2024-01-01' AND day < '2024-02-01'")
	if tile.Pin.Period != "January 2024" {
		t.Fatalf("got %+v", tile.Pin)
	}
	asked := time.Date(2024, 2, 10, 12, 0, 0, 0, time.Local).UnixMilli()
	change(t, historyFile(), fmt.Sprintf("UPDATE entries SET body = json_set(body, '$.asked_at', %d)", asked))
	now := time.Now()
	if tile = must(s.Refresh(s.job(), tile.Run)); tile.Pin.Period != now.AddDate(0, 0,
		-now.Day()).Format("January 2006") || tile.Answer.Text != "The result is 0." {
		t.Errorf("got %s %+v", tile.Answer.Text, tile.Pin)
	}
}
