package definitions

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/joins"
	"sqlqueryagent/backend/internal/source"
)

// Route is a chain of many-to-one joins. It is empty from a table to itself.
type Route []joins.Link

// maxRoutes bounds the search in a database where nearly every table refers to every other.
const maxRoutes = 2000

// Routes lists every route from a table, the shortest first. None passes through a table twice.
func (b *Bound) Routes(from *source.Table) []Route {
	routes := []Route{nil}
	for i := 0; i < len(routes) && len(routes) < maxRoutes; i++ {
		for _, link := range b.Parents(routes[i].End(from)) {
			if !slices.ContainsFunc(routes[i], func(l joins.Link) bool {
				return l.Child[0].Table == link.Parent[0].Table
			}) {
				routes = append(routes, append(slices.Clip(routes[i]), link))
			}
		}
	}
	return routes
}

// End returns the table at which a route from a table ends.
func (r Route) End(from *source.Table) *source.Table {
	if len(r) == 0 {
		return from
	}
	return r[len(r)-1].Parent[0].Table
}

func (r Route) steps() (names []string) {
	for _, link := range r {
		names = append(names, link.Child[0].Table.Name+"."+link.Child[0].Column.Name)
	}
	return names
}

// Route returns the one route between two tables. If there are several, via chooses by the column of a join.
func (b *Bound) Route(from, to *source.Table, via string) (Route, error) {
	var all, chosen []Route
	var reached []string
	for _, route := range b.Routes(from) {
		if end := route.End(from); end != to {
			reached = append(reached, end.Name)
			continue
		}
		all = append(all, route)
		if via == "" || slices.ContainsFunc(route.steps(), func(step string) bool {
			return strings.EqualFold(step, via) || strings.HasSuffix(strings.ToLower(step), "."+strings.ToLower(via))
		}) {
			chosen = append(chosen, route)
		}
	}
	if len(chosen) == 1 {
		return chosen[0], nil
	}
	if len(all) == 0 {
		slices.Sort(reached)
		return nil,
			problem.Sentence("No many-to-one join leads from %s to %s, so a row could count twice. Choose a column "+
				"of %s.%s", from.Name, to.Name, words.List(slices.Compact(reached), "or"), b.guessedJoin(from, to))
	}
	var choices []string
	for _, route := range all {
		own := slices.DeleteFunc(route.steps(), func(step string) bool {
			return len(slices.DeleteFunc(slices.Clone(all), func(r Route) bool {
				return !slices.Contains(r.steps(), step)
			})) > 1
		})
		choices = append(choices, "“via "+append(own, route.steps()...)[0]+"”")
	}
	return nil, problem.Sentence("There is more than one way from %s to %s. After the column, add %s.", from.Name,
		to.Name,
		words.List(choices, "or"))
}

func (b *Bound) guessedJoin(from, to *source.Table) string {
	for _, field := range from.Fields() {
		if key, found := b.Keys.Guess(field); found && key.Table == to {
			return fmt.Sprintf(" Or add the join %s.%s -> %s.%s to the definitions.", from.Name, field.Column.Name,
				to.Name, key.Column.Name)
		}
	}
	return ""
}
