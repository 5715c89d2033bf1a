//go:build unix

package workspace_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/testing/servers"
)

func TestAServersCardsAreReadFromTheFolderThatNotesNames(t *testing.T) {
	address := servers.Postgres(t).URL("postgres", "reader")
	s := open(t)
	id := must(s.OpenDatabase(t.Context(), "server", address)).ID
	folder := must(s.Notes(id)).CardFolder
	if !strings.HasPrefix(folder, os.Getenv("SQL_AGENT_HOME")) {
		t.Fatalf("the folder is %s", folder)
	}
	card := filepath.Join(folder, "loans.md")
	err := errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(card, []byte("Debt."), 0o600))
	if cards := must(s.Notes(id)).Cards; err != nil || len(cards) != 1 || cards[0].About != "Debt." {
		t.Errorf("got %v (%v)", cards, err)
	}
}
