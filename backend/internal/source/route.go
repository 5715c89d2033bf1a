package source

import (
	"context"
	"sync/atomic"
)

// Route says how a statement was run, by a source that has more than one way.
type Route struct {
	// Engine is the name of the engine that gave the rows, as its Dialect has it.
	Engine string
	// Note says more, in a sentence for the user.
	Note string
}

type routeKey struct{}

// WatchRoute returns a context for a query, and a function that gives the route which the query took. That is
// the zero Route if the source ran it in its usual way.
func WatchRoute(ctx context.Context) (context.Context, func() Route) {
	taken := &atomic.Value{}
	taken.Store(Route{})
	return context.WithValue(ctx, routeKey{}, taken), func() Route { return taken.Load().(Route) }
}

// TellRoute records a query's route, if its context is watched. A source calls it before the first row.
func TellRoute(ctx context.Context, route Route) {
	if taken, ok := ctx.Value(routeKey{}).(*atomic.Value); ok {
		taken.Store(route)
	}
}
