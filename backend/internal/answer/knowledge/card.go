package knowledge

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Card is a skill card: one subject's tables, rules and example queries.
type Card struct {
	Name string
	// Rules is the card without its examples. Its first line says what the card is about.
	Rules    []string
	Examples []Entry
}

const maxCards = 200

// SkillFolder is where cards that belong with a database file go.
func SkillFolder(database string) string { return beside(database, ".skills") }

// CardFolders are the one beside the database, and the app's own.
func (p Place) CardFolders() []string {
	return []string{SkillFolder(p.Database), filepath.Join(p.Own, "skills")}
}

// Cards reads the Markdown files in CardFolders.
func (p Place) Cards() ([]Card, error) {
	var cards []Card
	for _, folder := range p.CardFolders() {
		files, _ := os.ReadDir(folder) // most databases have none
		for _, file := range files {
			name := strings.TrimSuffix(file.Name(), filepath.Ext(file.Name()))
			isCard := strings.EqualFold(filepath.Ext(file.Name()), ".md") &&
				!strings.HasPrefix(name, ".") && !file.IsDir()
			if _, taken := Named(cards, name); !isCard || taken || len(cards) == maxCards {
				continue
			}
			content, err := readText(filepath.Join(folder, file.Name()))
			if err != nil {
				return nil, err
			}
			cards = append(cards, parseCard(name, decode(content)))
		}
	}
	return cards, nil
}

// parseCard takes each fenced block for an example, and the line above it for its question.
func parseCard(name, text string) Card {
	card := Card{Name: name}
	var above string
	var code []string
	fenced := false
	for line := range strings.SplitSeq(text, "\n") {
		bare := strings.TrimSpace(line)
		switch title := heading.FindStringSubmatch(bare); {
		case strings.HasPrefix(bare, fence):
			if fenced = !fenced; !fenced {
				card.Examples = append(card.Examples,
					Entry{Kind: Example, Subject: above, Text: strings.TrimSpace(strings.Join(code, "\n"))})
				above, code = "", nil
			} else if last := len(card.Rules) - 1; last > 0 && card.Rules[last] == above {
				card.Rules = card.Rules[:last]
			}
		case fenced:
			code = append(code, line)
		case title != nil:
			above = title[1]
		case !ignored.MatchString(bare):
			above = bullet.ReplaceAllString(bare, "")
			card.Rules = append(card.Rules, above)
		}
	}
	return card
}

// Named finds a card, in any letter case.
func Named(cards []Card, name string) (Card, bool) {
	if i := slices.IndexFunc(cards, func(card Card) bool { return strings.EqualFold(card.Name, name) }); i >= 0 {
		return cards[i], true
	}
	return Card{}, false
}

// About is the card's first line.
func (c Card) About() string { return strings.Join(c.Rules[:min(len(c.Rules), 1)], "") }

// String is the whole card, as a model reads it.
func (c Card) String() string {
	lines := slices.Clone(c.Rules)
	for _, example := range c.Examples {
		lines = append(lines, "Example: "+example.Subject+"\n"+example.Text)
	}
	return strings.Join(lines, "\n")
}

// Cards leaves out each rule and example that names a hidden column.
func (s Screen) Cards(cards []Card) (kept []Card) {
	for _, card := range cards {
		if !s.catches(card.Name) {
			kept = append(kept,
				Card{card.Name, slices.DeleteFunc(slices.Clone(card.Rules), s.catches), s.Entries(card.Examples)})
		}
	}
	return kept
}
