package workspace_test

import (
	"fmt"
	"testing"

	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/testing/llmtest"
)

func TestEachPartIsStoredAndPinnedByItself(t *testing.T) {
	s := openScript(t, grocerScript, "")
	part := func(title, sql string) llmtest.Reply {
		return llmtest.Call("query_database", fmt.Sprintf(`{"query": %q, "part": %q}`, sql, title))
	}
	s.server.Script(part("March", allTakings+inMarch), part("Per order", "SELECT sum(id) / count(*) AS n FROM orders"),
		llmtest.Text("March took {takings}."))
	s.start("r", "c", "March, and the ratio")
	var ends []workspace.RunEvent
	for len(ends) < 3 {
		if event := <-s.events; event.Type == workspace.EndEvent {
			ends = append(ends, event)
		}
	}
	whole := ends[2].Answer
	if ends[2].Run != "r" || whole.Text != "March took 66." || whole.Result != nil || len(whole.Warnings) > 0 ||
		len(ends[0].Answer.Warnings) > 0 || !warns(ends[1].Answer, "integer_division") {
		t.Fatalf("got %+v, %+v and %+v", ends[0].Answer, ends[1].Answer, whole)
	}
	if rows := must(s.Behind(s.job(), ends[0].Answer.Result.ID, 0, 0)); rows.Preview.Total != 4 {
		t.Errorf("behind March stand %d rows", rows.Preview.Total)
	}
	t.Setenv("SQL_AGENT_MEMORY_ENABLED", "true")
	s = s.restart(s.database.Path)
	turns := must(s.Turns("c"))
	if tile := must(s.Pin(s.job(), turns[1].Run, "")); len(turns) != 3 || tile.Pin.Title != "March" ||
		rowsOf(tile) != "66" {
		t.Errorf("got %+v", tile.Pin)
	}
	// The last part's query alone is no example for the whole question.
	must("", s.MarkRight(workspace.Request{Job: s.job(), Conversation: "c"},
		service.Given{Run: "r", Question: "March, and the ratio", SQL: whole.SQL}))
	if notes := must(s.Notes(s.database.ID)); len(notes.Entries) > 0 {
		t.Errorf("got %+v", notes.Entries)
	}
	if talk := s.reply("As an email", llmtest.Text("Dear all, March took {takings}.")); talk.Text != "Dear all, "+
		"March took 66." {
		t.Errorf("got %+v", talk)
	}
}
