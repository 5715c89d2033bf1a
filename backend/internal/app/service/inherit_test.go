package service_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/answer/privacy"
	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/source"
)

// cards maps the name of each skill card to its first line.
type cards map[string]string

func besideFolder(d *service.Database) string { return knowledge.SkillFolder(d.Location) }
func ownFolder(d *service.Database) string    { return filepath.Join(d.Folder(), "skills") }

func writeCards(t *testing.T, folder string, all cards) {
	t.Helper()
	for name, about := range all {
		writeFile(t, filepath.Join(folder, name+".md"), about)
	}
}

func wantCards(t *testing.T, d *service.Database, want cards) {
	t.Helper()
	read, err := d.Cards()
	got := cards{}
	for _, card := range read {
		got[card.Name] = card.About()
	}
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("got cards %v (%v), want %v", got, err, want)
	}
}

// move takes a database's file, and nothing else, to a new folder, and opens it there.
func move(t *testing.T, svc *service.Service, from *service.Database) *service.Database {
	t.Helper()
	path := filepath.Join(t.TempDir(), "moved.db")
	if err := from.Close(); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(from.Location, path); err != nil {
		t.Fatal(err)
	}
	return open(t, svc, path)
}

func inherit(t *testing.T, heir, from *service.Database) {
	t.Helper()
	legacy, err := service.LegacyOf(from.Location, from.Folder())
	if err == nil {
		err = heir.Inherit(legacy)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestAMovedDatabaseKeepsItsSkillCards(t *testing.T) {
	for name, c := range map[string]struct{ oldBeside, oldOwn, newBeside, newOwn, want cards }{
		"beside the old file": {oldBeside: cards{"a": "1", "b": "2"}, want: cards{"a": "1", "b": "2"}},
		"in its own folder":   {oldOwn: cards{"a": "1", "b": "2"}, want: cards{"a": "1", "b": "2"}},
		"one name in both folders": {
			oldBeside: cards{"a": "in use"}, oldOwn: cards{"a": "not in use", "b": "2"},
			want: cards{"a": "in use", "b": "2"},
		},
		"one name in two letter cases": {
			oldBeside: cards{"a": "in use"}, oldOwn: cards{"A": "not in use"}, want: cards{"a": "in use"},
		},
		"one that the heir has in its own folder": {
			oldBeside: cards{"a": "old", "b": "2"}, newOwn: cards{"a": "new"}, want: cards{"a": "new", "b": "2"},
		},
		"one that the heir has beside it": {
			oldOwn: cards{"a": "old", "b": "2"}, newBeside: cards{"a": "new"}, want: cards{"a": "new", "b": "2"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t, config.Overrides{})
			writeCards(t, besideFolder(s.database), c.oldBeside)
			writeCards(t, ownFolder(s.database), c.oldOwn)
			once := move(t, s.service, s.database)
			writeCards(t, besideFolder(once), c.newBeside)
			writeCards(t, ownFolder(once), c.newOwn)
			inherit(t, once, s.database)
			wantCards(t, once, c.want)

			twice := move(t, s.service, once)
			inherit(t, twice, once)
			wantCards(t, twice, c.want)
		})
	}
}

func TestACardThatIsALinkIsInheritedByItsContent(t *testing.T) {
	s := newShop(t, config.Overrides{})
	writeCards(t, besideFolder(s.database), cards{"b": "2"})
	writeFile(t, filepath.Join(filepath.Dir(s.database.Location), "team.md"), "1")
	link := filepath.Join(besideFolder(s.database), "a.md")
	if err := os.Symlink(filepath.Join("..", "team.md"), link); err != nil {
		t.Skip("no links here:", err)
	}
	moved := move(t, s.service, s.database)
	inherit(t, moved, s.database)
	wantCards(t, moved, cards{"a": "1", "b": "2"})
}

func TestAnInheritedCardDoesNotComeBackOnceItIsDeleted(t *testing.T) {
	s := newShop(t, config.Overrides{})
	moved := move(t, s.service, s.database)
	writeCards(t, besideFolder(s.database), cards{"a": "old"})
	writeCards(t, besideFolder(moved), cards{"a": "new"})
	inherit(t, moved, s.database)
	if err := os.RemoveAll(besideFolder(moved)); err != nil {
		t.Fatal(err)
	}
	wantCards(t, moved, cards{})
}

func TestAnHeirTakesTheNotesAndTheStricterPrivacyChoices(t *testing.T) {
	name, email := source.ColumnName{Table: "customers", Column: "name"}, hiddenEmail
	for _, shares := range [][2]privacy.Level{{privacy.Schema, privacy.Samples}, {privacy.Samples, privacy.Schema}} {
		s := newShop(t, config.Overrides{})
		addNote(t, s.database, "Totals are net.")
		setPolicy(t, s.database, shares[0], email)
		moved := move(t, s.service, s.database)
		setPolicy(t, moved, shares[1], name)
		inherit(t, moved, s.database)
		inherit(t, moved, s.database) // Inheriting again adds nothing.

		want := privacy.Policy{Share: privacy.Schema, Hidden: []source.ColumnName{email, name}}
		if got, err := moved.Privacy(t.Context()); err != nil || !got.Equal(want) {
			t.Errorf("got %+v (%v), want %+v", got, err, want)
		}
		if got := notesOf(t, moved); !slices.Equal(got, []string{"Totals are net."}) {
			t.Errorf("got notes %q", got)
		}
	}
}
