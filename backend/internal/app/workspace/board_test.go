package workspace_test

import (
	"fmt"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/app/workspace"
)

func (s *screen) pin(question, sql string) workspace.Turn {
	s.Helper()
	s.answer(question, question, sql)
	return must(s.Pin(s.job(), question, ""))
}

func TestRefreshingABoard(t *testing.T) {
	s := openSales(t)
	towns, buyers := s.pin("Towns", byTown), s.pin("Buyers", "SELECT count(buyer) FROM sales")
	calls := len(s.server.Requests())
	if same := must(s.Refresh(s.job(), towns.Run)); same.Answer.Text != "Here it is." ||
		fmt.Sprint(same.Pin.Changes) != "[Nothing has changed.]" || same.Pin.Period != "All dates" {
		t.Errorf("with the same data: %s %+v", same.Answer.Text, same.Pin)
	}

	change(t, s.database.Path, `ALTER TABLE sales DROP COLUMN buyer; UPDATE sales SET town = 'Rome' WHERE amount = 10;
		INSERT INTO sales VALUES ('2024-03-02', 'Oslo', 13)`)
	s = s.restart(s.database.Path)
	if broken := must(s.Refresh(s.job(), buyers.Run)); !strings.Contains(broken.Pin.Failure, "buyer") ||
		broken.Pin.RanAt != buyers.Pin.RanAt || broken.Answer == nil {
		t.Errorf("a broken tile: %+v", broken.Pin)
	}
	towns = must(s.Refresh(s.job(), towns.Run))
	const want = "The amount, highest first: Oslo (39) and Rome (10)." +
		"[Oslo: Amount went from 26 to 39 (+50.0%). New: Rome. Gone: Zürich.]"
	if got := fmt.Sprint(towns.Answer.Text, towns.Pin.Changes); got != want {
		t.Errorf("got %s", got)
	}
	if len(s.server.Requests()) != calls {
		t.Error("a refresh called the model")
	}
}
