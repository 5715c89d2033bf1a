package knowledge

import (
	"regexp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
)

// Screen holds back what could give a hidden column away. Prose is held back if it names something hidden. What
// came from a query passes only if a model can still see all that the query read, since a column may have been
// renamed or a file taken away before it was hidden. The zero Screen holds nothing back.
type Screen struct {
	names   *regexp.Regexp
	visible *schema.Schema
	// readable holds each visible column as table.column, in lower case.
	readable map[string]bool
}

// NewScreen returns the screen for a database of which only a part is visible. It looks for each name in any letter
// case, singular or plural, and with or without its separators.
func NewScreen(hidden []source.ColumnName, whole *source.Catalog, visible schema.Schema) Screen {
	screen := Screen{visible: &visible, readable: map[string]bool{}}
	for _, table := range visible.Tables {
		for _, column := range table.Columns {
			screen.readable[strings.ToLower(table.Name+"."+column.Name)] = true
		}
	}
	var patterns []string
	for _, name := range concealedNames(hidden, whole, visible.Catalog) {
		patterns = append(patterns, regexp.QuoteMeta(name))
		// The parts hold only letters and digits, so they need no quoting.
		if parts := words.Split(name); len(parts) > 0 {
			for i, part := range parts {
				parts[i] = "(?:" + part + "|" + words.Singular(part) + "|" + words.Plural(part) + ")"
			}
			patterns = append(patterns, strings.Join(parts, `[\s_-]?`))
		}
	}
	if len(patterns) > 0 {
		screen.names = regexp.MustCompile(
			`(?i)(?:^|[^\pL\pN])(?:` + strings.Join(patterns, "|") + `)(?:e?s)?(?:$|[^\pL\pN])`)
	}
	return screen
}

// concealedNames lists the hidden columns, and the tables and columns that are hidden along with them. A name that
// a view shares with a visible column gives nothing away.
func concealedNames(hidden []source.ColumnName, whole, visible *source.Catalog) (names []string) {
	for _, name := range hidden {
		names = append(names, name.Column)
	}
	tables, columns := map[string]bool{}, map[string]bool{}
	for _, table := range visible.Tables {
		tables[table.Name] = true
		for _, column := range table.Columns {
			columns[strings.ToLower(column.Name)] = true
		}
	}
	for _, table := range whole.Tables {
		if !tables[table.Name] {
			names = append(names, table.Bare())
		}
		for _, column := range table.Columns {
			if !columns[strings.ToLower(column.Name)] {
				names = append(names, column.Name)
			}
		}
	}
	return names
}

func (s Screen) catches(text string) bool { return s.names != nil && s.names.MatchString(text) }

// HoldsQuery reports whether a statement, and what came of it, must be held back.
func (s Screen) HoldsQuery(sql string) bool {
	if s.visible == nil {
		return false
	}
	tree, err := s.visible.Parse(sql)
	return err != nil || !tree.IsBound()
}

// Holds reports whether an entry must be held back.
func (s Screen) Holds(e Entry) bool {
	isUnreadable := func(column string) bool { return s.visible != nil && !s.readable[strings.ToLower(column)] }
	return s.catches(e.Subject+"\n"+e.Text) || slices.ContainsFunc(e.From, isUnreadable) ||
		e.Kind == Example && s.HoldsQuery(e.Text)
}

// Entries leaves out the entries that must be held back.
func (s Screen) Entries(entries []Entry) []Entry {
	return slices.DeleteFunc(slices.Clone(entries), s.Holds)
}

// Cards leaves out the rules and examples that must be held back.
func (s Screen) Cards(cards []Card) (kept []Card) {
	for _, card := range cards {
		if !s.catches(card.Name) {
			kept = append(kept,
				Card{card.Name, slices.DeleteFunc(slices.Clone(card.Rules), s.catches), s.Entries(card.Examples)})
		}
	}
	return kept
}
