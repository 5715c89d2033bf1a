package provider

import (
	"cmp"
	"context"
	"time"

	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/llm"
)

// longestSilence is less than the time for a whole question, so that the server is named as the cause.
const longestSilence = 9 * time.Minute

// forPrompt is how long the server may stay silent before the first text of its reply.
func (t timing) forPrompt(request llm.Request) time.Duration {
	return min(t.beforeText+time.Duration(words.ModelTokens(request.Transcript()))*t.perToken, longestSilence)
}

// arrival is an event's data or, last of all, why no more will come.
type arrival struct {
	event string
	err   error
}

// listen posts body, and delivers what comes back until ctx ends. A stream that ends well ends with errEnd.
func (c *Client) listen(ctx context.Context, path string, body any) <-chan arrival {
	arrivals := make(chan arrival)
	deliver := func(next arrival) error {
		select {
		case arrivals <- next:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	go func() {
		var err error
		defer func() { _ = deliver(arrival{err: cmp.Or(err, errEnd)}) }()
		defer applog.Recover(&err)
		err = c.stream(ctx, path, body, func(event string) error { return deliver(arrival{event: event}) })
	}()
	return arrivals
}

// await returns the next event, and reports the silence until then. Only an event ends a silence, because
// OpenRouter sends comments for as long as its upstream hangs.
func (c *Client) await(
	ctx context.Context, arrivals <-chan arrival, patience time.Duration, report func(string),
) (string, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var shown string
	show := func(notice string) {
		if report != nil && notice != shown {
			shown = notice
			report(notice)
		}
	}
	defer show("")

	var froze <-chan struct{}
	timeUp, ticks := time.After(patience), time.Tick(c.timing.notice)
	for silence := time.Duration(0); ; {
		select {
		case next := <-arrivals:
			return next.event, next.err
		case <-ctx.Done():
			return "", ctx.Err()
		case <-timeUp:
			return "", &fault{kind: problem.Stalled, wait: inWholeMinutes(patience)}
		case <-froze:
			return "", &fault{kind: problem.Stalled, reason: frozen}
		case <-ticks:
			silence += c.timing.notice
			show("No word from " + serverName(*c.endpoint) + " for " + inWords(inWholeMinutes(silence)))
			if froze == nil && c.endpoint.IsLocal() {
				froze = c.watchPulse(ctx)
			}
		}
	}
}

// watchPulse returns a channel that closes if the server stops answering altogether. That tells a frozen
// server from one that is reading a long prompt.
func (c *Client) watchPulse(ctx context.Context) <-chan struct{} {
	froze := make(chan struct{})
	go func() {
		defer applog.Recover(nil)
		for c.responds(ctx) {
			select {
			case <-time.After(c.timing.notice):
			case <-ctx.Done():
				return
			}
		}
		close(froze)
	}()
	return froze
}

// inWholeMinutes rounds down a wait of a minute or more.
func inWholeMinutes(wait time.Duration) time.Duration {
	return cmp.Or(wait.Truncate(time.Minute), wait)
}
