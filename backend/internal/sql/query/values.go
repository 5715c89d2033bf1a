package query

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/catalog/profile"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

const (
	maxFoundValues = 12
	searchTime     = 3 * time.Second
)

var likeEscaper = strings.NewReplacer("!", "!!", "%", "!%", "_", "!_")

// FindValues lists stored values that hold a text or are spelled like it. What the profile
// has not seen is searched for the text itself, and everywhere says whether time allowed that.
func (r *Runner) FindValues(ctx context.Context, text string) (found []profile.Stored, everywhere bool) {
	ctx, cancel := context.WithTimeout(ctx, searchTime)
	defer cancel()
	found, everywhere = r.Schema.Profile.Search(text, maxFoundValues), true
	dialect, pattern := r.Schema.Dialect, sqltoken.Quote("%"+likeEscaper.Replace(text)+"%")
	for _, table := range r.Schema.Readable() {
		for _, field := range table.Fields() {
			known := r.Schema.Profile.Column(field)
			seen := r.Schema.Profile.Whole(table) && known.Distinct == len(known.Values)
			if seen || table.View || known.Dates.Kind != "" || r.Schema.IsMeasure(field) || known.Numeric ||
				len(found) >= maxFoundValues ||
				dialect.Typed && !field.Column.MayHoldText() {
				continue
			}
			if table.Costly {
				everywhere = false
				continue
			}
			rows, err := source.Collect(ctx, r.Source,
				fmt.Sprintf(`SELECT DISTINCT %s FROM %s WHERE lower(%[1]s) LIKE lower(%[3]s) ESCAPE '!' LIMIT 3`,
					dialect.QuoteName(field.Column.Name), dialect.QuoteTable(table), pattern), maxFoundValues)
			if everywhere = everywhere && err == nil; ctx.Err() != nil {
				return found, false
			}
			for _, row := range rows {
				if stored := (profile.Stored{Table: table.Name, Column: field.Column.Name,
					Value: row[0].String()}); !slices.Contains(found, stored) {
					found = append(found, stored)
				}
			}
		}
	}
	return found, everywhere
}
