package reconcile

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

// twin is a column of each table that holds the same thing.
type twin [2]*source.Column

// Comparison is how two tables are to be compared.
type Comparison struct {
	tables      [2]*source.Table
	quote       func(string) string
	key, others []twin
}

var keyWords = strings.Fields("id key code no nr number ref reference sku email invoice order account")

func namesKey(column *source.Column) bool {
	parts := words.Split(column.Name)
	return column.PrimaryKey || len(parts) > 0 && slices.Contains(keyWords, parts[len(parts)-1])
}

func (t twin) isAmount() bool {
	return !slices.ContainsFunc(t[:], func(c *source.Column) bool {
		return c.MayHoldText() || c.IsDate() || c.IsBulky() || namesKey(c)
	})
}

// Prepare chooses the key. It returns nil if the tables have none in common. The source must speak SQLite.
func (r Request) Prepare(ctx context.Context, src source.Source) (*Comparison, error) {
	c := &Comparison{tables: [2]*source.Table{r.Left, r.Right}, quote: src.Dialect().QuoteName}
	for i, column := range r.Left.Columns {
		if other := named(r.Right, column.Name); other != nil {
			c.others = append(c.others, twin{&r.Left.Columns[i], other})
		}
	}
	candidates := slices.Clone(c.others)
	if first := (twin{&r.Left.Columns[0], &r.Right.Columns[0]}); named(r.Right, first[0].Name) == nil &&
		named(r.Left, first[1].Name) == nil {
		candidates = append(candidates, first)
	}
	if r.By != "" {
		candidates = slices.DeleteFunc(candidates, func(t twin) bool {
			return t[0] != named(r.Left, r.By) && t[1] != named(r.Right, r.By)
		})
		c.key = candidates[:min(len(candidates), 1)]
	} else if err := c.chooseKey(ctx, src, candidates); err != nil {
		return nil, err
	}
	if len(c.key) == 0 {
		return nil, nil
	}
	c.others = slices.DeleteFunc(slices.Clone(c.others), func(t twin) bool { return slices.Contains(c.key, t) })
	return c, nil
}

// chooseKey takes the column that best tells rows apart and has some value on both sides, or else all that are not amounts.
func (c *Comparison) chooseKey(ctx context.Context, src source.Source, candidates []twin) error {
	const maxCandidates = 30
	candidates = candidates[:min(len(candidates), maxCandidates)]
	number := func(format string, args ...any) (float64, error) {
		rows, err := source.Collect(ctx, src, fmt.Sprintf(format, args...), 1)
		if len(rows) == 0 {
			return 0, err
		}
		n, _ := rows[0][0].Float()
		return n, err
	}
	scores := map[twin]float64{}
	for place, t := range candidates {
		for side, column := range t {
			unique, err := number("SELECT 1.0 * count(DISTINCT v) / count(*) FROM (SELECT %s AS v FROM %s LIMIT 5000)",
				c.quote(column.Name), c.quote(c.tables[side].Name))
			if err != nil {
				return err
			}
			scores[t] += unique / 2
		}
		switch isTelling := scores[t] >= 0.7; {
		case t.isAmount() && (place > 0 || t[0].Type == "REAL"), !isTelling && !namesKey(t[0]):
			scores[t] = 0
		case namesKey(t[0]):
			scores[t] += 0.35
		case t[0].IsDate():
			scores[t] -= 0.1
		}
	}
	slices.SortStableFunc(candidates, func(a, b twin) int { return cmp.Compare(scores[b], scores[a]) })
	for _, t := range candidates {
		if scores[t] < 0.6 {
			break
		}
		shared, err := number("SELECT 1 FROM %s WHERE loose_key(%s) IN (SELECT loose_key(%s) FROM %s) LIMIT 1",
			c.quote(c.tables[0].Name), c.quote(t[0].Name), c.quote(t[1].Name), c.quote(c.tables[1].Name))
		if shared > 0 || err != nil {
			c.key = []twin{t}
			return err
		}
	}
	if c.key = slices.DeleteFunc(slices.Clone(c.others), twin.isAmount); len(c.key) == 0 {
		c.key = slices.Clone(c.others)
	}
	return nil
}
