package service

import (
	"context"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/app/audit"
)

// HeldBack says what privacy keeps from a model of a database's notes and skill cards.
type HeldBack struct {
	// Entries gives the reason for each entry that is held back, by its ID, and Cards for each card, by its name.
	Entries map[string]string `json:"entries" tstype:"{ [id: string]: string } | null"`
	Cards   map[string]string `json:"cards" tstype:"{ [name: string]: string } | null"`
}

// HeldDefinitions gives the path of each definition that is kept from a model, since it could reveal a hidden column.
func (d *Database) HeldDefinitions(ctx context.Context) [][]string {
	shared, _ := d.share(ctx, audit.Log{})
	return shared.heldDefinitions
}

// HeldBack applies the same rules as a question does.
func (d *Database) HeldBack(ctx context.Context, entries []knowledge.Entry, cards []knowledge.Card) HeldBack {
	held := HeldBack{map[string]string{}, map[string]string{}}
	if len(entries)+len(cards) == 0 {
		return held
	}
	shared, err := d.share(ctx, audit.Log{})
	if err != nil {
		// No question can be asked either, and the next one will say why.
		return held
	}
	gate := agent.Gate{Share: shared.policy.Share.Tag()}
	for _, entry := range entries {
		switch {
		case shared.screen.Holds(entry):
			held.Entries[entry.ID] = "Held back, because it could reveal a hidden column."
		case len(gate.Shareable([]knowledge.Entry{entry})) == 0:
			held.Entries[entry.ID] = "Held back, because it may quote more of the data than you share."
		}
	}
	for _, card := range cards {
		switch kept := shared.screen.Cards([]knowledge.Card{card}); {
		case len(kept) == 0:
			held.Cards[card.Name] = "Held back, because it names a hidden column."
		case kept[0].String() != card.String():
			held.Cards[card.Name] = "The parts that could reveal a hidden column are held back."
		}
	}
	return held
}
