package reconcile

import (
	"strings"

	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
)

// AnyDays is the Days of a draft that leaves them to be proposed.
const AnyDays = -1

// Spelled is one side of a draft, as a model or a command line gives it. All but Table may be empty.
type Spelled struct {
	Table string
	// Key has commas between several columns. Amount may be two columns with a minus between them.
	Key, Amount, Date string
}

// Draft makes a pairing for Propose to complete.
func Draft(s schema.Schema, left, right Spelled) (Pairing, error) {
	p, tables, err := Pairing{Left: Side{Table: left.Table}, Right: Side{Table: right.Table}, Days: AnyDays}.bind(s)
	if err != nil {
		return p, err
	}
	var keys [2][]string
	for side, given := range [2]Spelled{left, right} {
		own := p.side(side)
		if amounts := namesIn(tables[side], strings.ReplaceAll(given.Amount, "−", "-"), "-"); len(amounts) > 2 {
			return p, noColumn(tables[side], given.Amount)
		} else if amounts != nil {
			own.Amount, own.Less = amounts[0], append(amounts, "")[1]
		}
		own.Date, keys[side] = strings.TrimSpace(given.Date), namesIn(tables[side], given.Key, ",")
	}
	if len(keys[0]) != len(keys[1]) {
		return p, mistake("Name as many key columns in one table as in the other.")
	}
	for i := range keys[0] {
		p.Keys = append(p.Keys, Key{Pair: Pair{keys[0][i], keys[1][i]}})
	}
	p, _, err = p.bind(s)
	return p, err
}

// namesIn splits a text into the names of columns, unless it is one name that has the separator in it.
func namesIn(table *source.Table, text, separator string) (names []string) {
	if text = strings.TrimSpace(text); text == "" {
		return nil
	} else if table.Column(strings.Trim(text, quotes)) != nil {
		return []string{text}
	}
	for name := range strings.SplitSeq(text, separator) {
		names = append(names, strings.TrimSpace(name))
	}
	return names
}
