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

// FindValues lists stored values that hold a text or are spelled like it. Columns that the profile has not
// seen whole are searched in the database, for the text itself only. The result everywhere is false if some
// of them could not be searched.
func (r *Runner) FindValues(ctx context.Context, text string) (found []profile.Stored, everywhere bool) {
	ctx, cancel := context.WithTimeout(ctx, searchTime)
	defer cancel()
	found, everywhere = r.Schema.Profile.Search(text, maxFoundValues), true
	dialect, pattern := r.Schema.Dialect, sqltoken.Quote("%"+likeEscaper.Replace(text)+"%")
	for _, table := range r.Schema.Readable() {
		for _, field := range table.Fields() {
			known := r.Schema.Profile.Column(field)
			seen := r.Schema.Profile.Whole(table) && known.Distinct == len(known.Values)
			holdsNoWords := known.Dates.Kind != "" || r.Schema.IsMeasure(field) || known.Numeric ||
				dialect.Typed && !field.Column.MayHoldText()
			if seen || table.View || holdsNoWords || len(found) >= maxFoundValues {
				continue
			}
			if table.Costly {
				everywhere = false
				continue
			}
			search := fmt.Sprintf(`SELECT DISTINCT %s FROM %s WHERE lower(%[1]s) LIKE lower(%[3]s) ESCAPE '!' LIMIT 3`,
				dialect.QuoteName(field.Column.Name), dialect.QuoteTable(table), pattern)
			rows, err := source.Collect(ctx, r.Source, search, maxFoundValues)
			everywhere = everywhere && err == nil
			if ctx.Err() != nil {
				return found, false
			}
			for _, row := range rows {
				stored := profile.Stored{Table: table.Name, Column: field.Column.Name, Value: row[0].String()}
				if !slices.Contains(found, stored) {
					found = append(found, stored)
				}
			}
		}
	}
	return found, everywhere
}
