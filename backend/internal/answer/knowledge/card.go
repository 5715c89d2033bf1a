package knowledge

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/sharedfile"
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

// CardFolder is where the user can put a new card.
func (p Place) CardFolder() string { return SkillFolder(p.Database) }

// ownCards is the folder for a database's cards among the app's own files.
func (p Place) ownCards() string { return filepath.Join(p.Own, "skills") }

// cardFile is the Markdown file of the card with a name.
type cardFile struct{ name, path string }

// cardFiles lists the cards beside the database, and then those in the app's own folder. Of two cards
// with the same name, in any letter case, only the first counts.
func (p Place) cardFiles() []cardFile {
	var cards []cardFile
	for _, folder := range []string{p.CardFolder(), p.ownCards()} {
		files, _ := os.ReadDir(folder) // Most databases have no such folder.
		for _, file := range files {
			ending := filepath.Ext(file.Name())
			name := strings.TrimSuffix(file.Name(), ending)
			isCard := strings.EqualFold(ending, ".md") && !strings.HasPrefix(name, ".") && !file.IsDir()
			if isCard && len(cards) < maxCards && !hasCard(cards, name) {
				cards = append(cards, cardFile{name, filepath.Join(folder, file.Name())})
			}
		}
	}
	return cards
}

func hasCard(cards []cardFile, name string) bool {
	return slices.ContainsFunc(cards, func(card cardFile) bool { return strings.EqualFold(card.name, name) })
}

// Cards reads the database's skill cards.
func (p Place) Cards() ([]Card, error) {
	var cards []Card
	for _, file := range p.cardFiles() {
		content, err := readText(file.path)
		if err != nil {
			return nil, err
		}
		cards = append(cards, parseCard(file.name, decode(content)))
	}
	return cards, nil
}

// CopyCards copies another database's cards into the app's own folder for this one. Where both have a
// card of the same name, this one keeps its own. A card that fails to copy does not hold back the others.
func (p Place) CopyCards(from Place) error {
	var errs []error
	own := p.cardFiles()
	for _, file := range from.cardFiles() {
		if !hasCard(own, file.name) {
			errs = append(errs, copyCard(file.path, filepath.Join(p.ownCards(), filepath.Base(file.path))))
		}
	}
	return cmp.Or(errs...)
}

func copyCard(from, to string) error {
	content, err := readText(from)
	if err != nil {
		return err
	}
	if err := sharedfile.Replace(to, content); err != nil {
		return problem.New(problem.BadSetting,
			"The skill card %s could not be copied (%v). "+
				"Check that the disk has room, and that the app may write there.", from, err)
	}
	return nil
}

// parseCard reads a card. Each fenced block is an example, and the line above the block is its question.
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
