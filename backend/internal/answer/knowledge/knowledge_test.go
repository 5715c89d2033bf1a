package knowledge_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"sqlqueryagent/backend/internal/answer/knowledge"
)

func write(t testing.TB, path, content string) {
	t.Helper()
	err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
	if err != nil {
		t.Fatal(err)
	}
}

func add(t testing.TB, memory knowledge.Memory, entry knowledge.Entry) knowledge.Entry {
	t.Helper()
	added, err := memory.Add(entry)
	if err != nil {
		t.Error(err)
	}
	return added
}

func texts(t *testing.T, memory knowledge.Memory) (all []string) {
	t.Helper()
	entries, err := memory.Entries()
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		all = append(all, string(entry.Kind)+" "+entry.String())
	}
	return all
}

func note(text string) knowledge.Entry { return knowledge.Entry{Kind: knowledge.Note, Text: text} }

func TestTheFileIsChosenInOrder(t *testing.T) {
	dir := t.TempDir()
	place := knowledge.Place{Database: filepath.Join(dir, "shop.db"), Own: filepath.Join(dir, "own")}
	beside, own := filepath.Join(dir, "shop.memory.md"), filepath.Join(dir, "own", "memory.md")
	expect := func(want string) {
		t.Helper()
		if got := place.Memory().Path; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	expect(own)
	place.Beside = true
	expect(beside)
	write(t, own, "")
	expect(own)
	write(t, beside, "")
	place.Beside = false
	expect(beside)
	place.Named = "named.md"
	expect("named.md")
}

func TestAFileAsPeopleWriteIt(t *testing.T) {
	const clean = "# Shop\n\n- Prices are net.\n- Refunds are\n  negative.\n\n" +
		"## Terms\n- **churn**: no order in a year\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, content := range []string{
		clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), utf16,
		"Prices are net.\n\n\n1. Refunds are negative.\n---\n### TERMS:\n* churn: no order in a year",
	} {
		memory := knowledge.Memory{Path: filepath.Join(t.TempDir(), "m.md")}
		write(t, memory.Path, content)
		add(t, memory, note("Days are UTC."))
		want := []string{
			"note Prices are net.", "note Refunds are negative.", "note Days are UTC.",
			"term churn: no order in a year",
		}
		if got := texts(t, memory); !slices.Equal(got, want) {
			t.Errorf("%q gave %q", content, got)
		}
	}
}

func TestAChangeTouchesOnlyItsOwnLines(t *testing.T) {
	memory := knowledge.Memory{Path: filepath.Join(t.TempDir(), "m.md")}
	const own = "# Caf\xe9\n\n<!-- mine -->\n*   Prices are net.\n"
	write(t, memory.Path, own)
	learnt := add(t, memory, knowledge.Entry{
		Kind: knowledge.Note, Text: "Status P means paid.", Unconfirmed: true, From: []string{"orders.status"},
	})
	repeat := knowledge.Entry{Kind: knowledge.Note, Text: "The status P means paid", Unconfirmed: true}
	if _, err := memory.Add(repeat); !errors.Is(err, knowledge.ErrKnown) {
		t.Errorf("a repeat gave %v", err)
	}
	expect := func(err error, want string) {
		t.Helper()
		if got, _ := os.ReadFile(memory.Path); err != nil || string(got) != want {
			t.Errorf("got %q (%v), want %q", got, err, want)
		}
	}
	expect(nil, own+"- (unconfirmed) Status P means paid. <!-- from: orders.status -->\n")
	expect(memory.Replace(learnt), own+"- Status P means paid. <!-- from: orders.status -->\n")
	expect(memory.Delete(learnt.ID), own)
	if memory.Delete(learnt.ID) == nil {
		t.Error("a note was deleted twice")
	}
}

func TestNothingIsLostToOtherWritersOrAnUnwritablePlace(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "file"), "")
	for _, path := range []string{filepath.Join(dir, "m.md"), filepath.Join(dir, "file", "m.md")} {
		memory := knowledge.Memory{Path: path, Spare: filepath.Join(t.TempDir(), "spare.md")}
		var writers sync.WaitGroup
		for i := range 30 {
			writers.Go(func() { add(t, memory, note(fmt.Sprint("Note ", i))) })
		}
		if writers.Wait(); len(texts(t, memory)) != 30 {
			t.Errorf("%s kept %q", path, texts(t, memory))
		}
	}
	if left, _ := os.ReadDir(dir); len(left) != 2 {
		t.Errorf("left %v", left)
	}
}

func TestNotesFitTheirBudgetAndHideWhatIsHidden(t *testing.T) {
	entries := []knowledge.Entry{
		note("Refunds are negative."), note("Days are UTC."), note("Tax IDs start with X."),
		note("Regions follow postcodes."),
	}
	if got := knowledge.Notes(entries, "Total refunds?", 10, false); len(got) != 1 || got[0].Text != entries[0].Text {
		t.Errorf("got %v", got)
	}
}

func FuzzAnEntryReadsBackAndLeavesTheOthers(f *testing.F) {
	f.Add("# a\n- b\n```\n", "What?", "SELECT 1 -- x\n\n# y\nFROM t", uint8(3))
	f.Add("## Examples\n- q\n```sql\nSELECT 1\n```\n", "a: b", "x <!-- from: y -->", uint8(1))
	f.Add("  - indented\n", "", "## Terms", uint8(0))
	f.Add("```", "", "After an open fence", uint8(0))
	f.Add("kept", "", "*", uint8(0))
	f.Add("kept", "", "a\x00b", uint8(0))
	f.Add("kept", "`Revenue`:", "Net of refunds", uint8(1))
	f.Fuzz(func(t *testing.T, content, subject, text string, kind uint8) {
		memory := knowledge.Memory{Path: filepath.Join(t.TempDir(), "m.md")}
		write(t, memory.Path, content)
		before, err := memory.Entries()
		if err != nil {
			return
		}
		kinds := []knowledge.Kind{knowledge.Note, knowledge.Term, knowledge.Description, knowledge.Example}
		added, err := memory.Add(knowledge.Entry{Kind: kinds[kind%4], Subject: subject, Text: text})
		if err != nil {
			return
		}
		after, _ := memory.Entries()
		if len(after) < len(before) ||
			!slices.ContainsFunc(after, func(e knowledge.Entry) bool { return e.ID == added.ID }) {
			t.Errorf("adding %+v to %+v gave %+v", added, before, after)
		}
	})
}

func FuzzCards(f *testing.F) {
	f.Add("# Loans\nAbout.\n- rule\nQuestion?\n```sql\nSELECT 1\n```\n```")
	f.Fuzz(func(t *testing.T, content string) {
		place := knowledge.Place{Database: filepath.Join(t.TempDir(), "a.db"), Own: t.TempDir()}
		write(t, filepath.Join(knowledge.SkillFolder(place.Database), "Loans.MD"), content)
		if cards, err := place.Cards(); err == nil && (len(cards) != 1 || cards[0].Name != "Loans") {
			t.Errorf("got %+v", cards)
		}
	})
}
