package knowledge

import (
	"fmt"
	"slices"

	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/catalog/schema"
)

// Definitions binds to the tables that a model sees those definitions which give nothing hidden away. It also returns
// the paths of the others.
func (s Screen) Definitions(
	whole *definitions.Bound, visible schema.Schema,
) (kept *definitions.Bound, held [][]string) {
	hold := func(definition any, path ...string) {
		if s.catches(fmt.Sprint(definition)) {
			held = append(held, path)
		}
	}
	for _, table := range whole.Tables {
		hold([]string{table.Name, table.Always}, "tables", table.Name, "always")
		for _, column := range table.Columns {
			hold([]any{table.Name, column}, "tables", table.Name, "columns", column.Name)
		}
	}
	for _, join := range whole.Joins {
		hold(join, "joins", join)
	}
	for _, m := range whole.Metrics {
		hold(m, "metrics", m.Name)
	}
	// What no longer fits without the hidden columns needs them, and so does a formula that is made from it.
	for {
		kept, err := definitions.Bind(whole.File, visible).With(definitions.Change{Remove: held})
		if err != nil {
			return definitions.Bind(definitions.File{}, visible), held
		}
		before := len(held)
		for _, broken := range kept.Broken {
			isHeld := slices.ContainsFunc(held, func(path []string) bool { return slices.Equal(path, broken.Path) })
			if whole.BrokenAt(broken.Path...) == "" && !isHeld {
				held = append(held, broken.Path)
			}
		}
		if len(held) == before {
			return kept, held
		}
	}
}
