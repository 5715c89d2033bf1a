package workspace_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/answer/privacy"
	"sqlqueryagent/backend/internal/testing/testkit"
)

func TestAJoinIsRememberedAndKeepsEachSourcesPrivacy(t *testing.T) {
	const joined = "SELECT sum(goal) AS goals FROM staff JOIN goals ON team = Dept"
	testkit.WithDuckDB(t)
	s := openStaff(t)
	staff, goals := s.database.Path, testkit.Database(t, "CREATE TABLE goals(team TEXT, goal INTEGER);"+
		"INSERT INTO goals VALUES ('Sales', 7)")
	s.choose(privacy.Results, "staff.Salary")
	s.database = must(s.Join(t.Context(), "join", staff, []string{goals, goals, staff}))

	again := launch(t, s.server, staff)
	if got := again.answer("c", "Goals", joined); len(again.database.Joined) != 1 || got.Result == nil ||
		got.Result.Preview.Rows[0][0].Text != "14" {
		t.Fatalf("after a restart, %+v gave %+v", again.database.Joined, got)
	}
	if got := again.restate("SELECT max(Salary) FROM staff, goals"); got.Result != nil {
		t.Errorf("a hidden column gave %+v", got.Result.Preview)
	}
	for _, request := range s.server.Requests() {
		if strings.Contains(request.Body, "61234") {
			t.Fatalf("a hidden value was sent: %s", request.Body)
		}
	}

	must("", os.Remove(goals))
	if alone := launch(t, s.server, staff).database; len(alone.Tables) != 1 ||
		!strings.Contains(alone.Notice, filepath.Base(goals)) {
		t.Errorf("without the joined file, got %+v", alone)
	}
}
