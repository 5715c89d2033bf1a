package knowledge

import (
	"cmp"
	"slices"

	"sqlqueryagent/backend/internal/base/words"
)

// Notes chooses the entries, other than examples, that bear most on a question, within a budget of tokens.
// With onlyRelated it takes only entries that share a word with the question. The entries keep their order,
// so that a prompt can be cached.
func Notes(entries []Entry, question string, budget int, onlyRelated bool) []Entry {
	asked := telling(question)
	scores, ranked := make([]int, len(entries)), make([]int, len(entries))
	for i, entry := range entries {
		ranked[i] = i
		scores[i] = 2*shared(asked, telling(entry.String())) + 4*shared(asked, telling(entry.Subject))
		if !entry.Unconfirmed {
			scores[i]++
		}
	}
	slices.SortFunc(ranked, func(a, b int) int { return cmp.Or(scores[b]-scores[a], b-a) })
	var taken []int
	for _, i := range ranked {
		cost := words.ModelTokens(entries[i].String()) + 2
		if entries[i].Kind != Example && cost <= budget && (scores[i] > 1 || !onlyRelated) {
			taken, budget = append(taken, i), budget-cost
		}
	}
	slices.Sort(taken)
	var chosen []Entry
	for _, i := range taken {
		chosen = append(chosen, entries[i])
	}
	return chosen
}

// Examples chooses up to count examples whose questions are like this one, within a budget of tokens. The
// closest comes last.
func Examples(entries []Entry, question string, count, budget int) []Entry {
	type match struct {
		Entry
		likeness float64
	}
	asked := telling(question)
	var matches []match
	for _, entry := range entries {
		theirs := telling(entry.Subject)
		likeness := float64(2*shared(asked, theirs)) / float64(max(len(asked)+len(theirs), 1))
		if entry.Kind == Example && likeness >= 0.5 {
			matches = append(matches, match{entry, likeness})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.likeness, a.likeness) })
	var chosen []Entry
	for _, m := range matches {
		if cost := words.ModelTokens(m.Subject + m.Text); cost <= budget && len(chosen) < count {
			chosen, budget = append(chosen, m.Entry), budget-cost
		}
	}
	slices.Reverse(chosen)
	return chosen
}

// Pick finds the card that a question is most about. Its name or first line must share a word with the question.
func Pick(cards []Card, question string) (best Card, found bool) {
	asked, bestScore := telling(question), 0
	for _, card := range cards {
		titled := 3*shared(asked, telling(card.Name)) + shared(asked, telling(card.About()))
		if score := titled + shared(asked, telling(card.String())); titled > 0 && score > bestScore {
			best, bestScore = card, score
		}
	}
	return best, bestScore > 0
}

// Related returns the card's rules that share most words with a question, within a budget of tokens.
func (c Card) Related(question string, budget int, onlyRelated bool) (rules []string) {
	var entries []Entry
	for _, rule := range c.Rules {
		entries = append(entries, Entry{Kind: Note, Text: rule})
	}
	for _, entry := range Notes(entries, question, budget, onlyRelated) {
		rules = append(rules, entry.Text)
	}
	return rules
}
