package release_test

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// backendOnly is a field of a turn that the first release sent to the page, which never read it.
const backendOnly = "recap"

// TestWhatWasStoredOpensWhole reads everything through the bridge, and compares it with what the release itself read.
func TestWhatWasStoredOpensWhole(t *testing.T) {
	for _, release := range releases(t) {
		if recording() {
			t.Run("store", func(t *testing.T) { storeEverything(t, filepath.Join(release, "home")) })
		}
		t.Run(filepath.Base(release), func(t *testing.T) {
			found, record := readEverything(t, restore(t, release)), filepath.Join(release, "stored.json")
			if recording() {
				write(t, record, oneLineEach(found))
			}
			for _, loss := range losses("", decode(t, read(t, record)), found) {
				t.Error(loss)
			}
		})
	}
}

// TestEveryKindOfAnswerWasStored guards against a script that no longer gets from a release what it set out to.
func TestEveryKindOfAnswerWasStored(t *testing.T) {
	for _, release := range releases(t) {
		wantAll(t, read(t, release, "stored.json"),
			`"status":"answered"`, `"status":"needs_clarification"`, `"status":"cannot_answer"`, `"answer":null`,
			`"kind":"wrong_key"`, `"kind":"stopped"`, `"kind":"integer_division"`, `"kind":"unverified_number"`,
			`"kind":"figure"`, `"kind":"bar"`, `"kind":"horizontal"`, `"kind":"stacked"`, `"kind":"line"`,
			`"kind":"area"`, `"kind":"pie"`, `"kind":"scatter"`, `"kind":"histogram"`, `"caveats":["`,
			`"agreement":"agrees"`, `"agreement":"differs"`, `"verdict":"right"`, `"verdict":"wrong"`,
			`"is_goal":true`, "fell by 496", "only in ledger", "first 10,000 of 10,050 rows", `"changes":["`,
			`"unconfirmed":true`, `"skills":["takings"]`)
	}
}

func readEverything(t *testing.T, r restored) object {
	t.Setenv("SQL_AGENT_MODEL_PROVIDER", "")
	p := openPage(t)
	found := object{"recent": p.call("Recent"), "settings": savedSettings(p)}
	found["reading"] = p.call("ImportOf", r.path("ledger.csv"), []string{})
	for _, name := range []string{"shop.db", "ledger.csv"} {
		opened := p.call("OpenDatabase", name, r.path(name))
		database := text(opened, "id")
		found[name+" opening"] = object{"notice": field(opened, "notice"), "offer": field(opened, "offer")}
		found[name+" privacy"] = p.call("Privacy", database)
		found[name+" notes"] = p.call("Notes", database)
		found[name+" search"] = p.call("Conversations", database, "north")
		conversations := p.call("Conversations", database, "")
		found[name+" conversations"] = conversations
		readTurns(p, database, name+" board", list(p.call("Board", database)), found)
		for _, conversation := range list(conversations) {
			id := text(conversation, "id")
			readTurns(p, database, id, list(p.call("Turns", id)), found)
		}
		if name == "ledger.csv" {
			found["rows as read"] = field(p.call("Browse", job(database), "bank"), "preview", "rows")
		}
	}
	for name, value := range found {
		found[name] = r.portable(value)
	}
	return found
}

func readTurns(p *page, database, place string, turns []any, found object) {
	found[place+" turns"] = float64(len(turns))
	for i, turn := range turns {
		name := fmt.Sprint(place, " ", i+1)
		if fields, is := turn.(object); is {
			delete(fields, backendOnly)
		}
		found[name] = turn
		result := text(turn, "answer", "result", "id")
		if result == "" {
			continue
		}
		ref := object{"database": database, "result": result}
		first := p.call("Page", ref, 0, 2)
		total, _ := field(first, "total").(float64)
		found[name+" rows"] = object{
			"first": first, "last": p.call("Page", ref, max(total-2, 0), 2), "export": p.export(database, result),
		}
	}
}

// savedSettings leaves out the providers for which nothing was saved, since their defaults may change.
func savedSettings(p *page) any {
	settings, _ := p.call("Settings").(object)
	settings["providers"] = slices.DeleteFunc(list(settings, "providers"), func(provider any) bool {
		return !slices.Contains(savedProviders, text(provider, "id"))
	})
	return settings
}

// portable gives a value the paths that the release saw. To keep the record small, a long text, such as a prompt or
// an export, becomes its start and a digest of the whole.
func (r restored) portable(value any) any {
	const longest = 200
	switch value := value.(type) {
	case object:
		for name, inner := range value {
			value[name] = r.portable(inner)
		}
	case []any:
		for i, inner := range value {
			value[i] = r.portable(inner)
		}
	case string:
		if strings.HasPrefix(value, r.root) {
			return r.toNeutral.Replace(filepath.ToSlash(value))
		}
		if len(value) > longest {
			return fmt.Sprintf("%.40s… %.8x", value, sha256.Sum256([]byte(value)))
		}
	}
	return value
}

// oneLineEach encodes an object with each of its fields on a line.
func oneLineEach(fields object) string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		lines = append(lines, encode(name)+": "+encode(fields[name]))
	}
	return "{\n" + strings.Join(lines, ",\n") + "\n}\n"
}
