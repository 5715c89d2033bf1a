package provider

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"time"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/llm"
)

const (
	maxAttempts = 3
	// maxRetryWait is the longest Retry-After that is sat out instead of reported.
	maxRetryWait = 30 * time.Second
)

// Client calls one model. It is safe for concurrent use, and worth keeping: it
// remembers what it learns about the server.
type Client struct {
	endpoint *Endpoint // a pointer, so that printing a Client does not print the key
	send     sender
	timing   timing

	mu          sync.Mutex
	dialect     dialect
	contextSize *int // nil until the server has settled it
}

var _ llm.Model = (*Client)(nil)

// timing holds how long a server may stay silent.
type timing struct {
	beforeText time.Duration // covers loading the model, reading the prompt and thinking
	afterText  time.Duration
	afterEnd   time.Duration // for the usage, which follows the finish reason
	list       time.Duration
	probe      time.Duration // for what is only nice to know
	backoff    time.Duration // before the first retry; it doubles
}

// New returns a Client without contacting the server. An empty BaseURL or Model
// means the provider's default.
func New(endpoint Endpoint) *Client {
	info, _ := Find(endpoint.Provider)
	endpoint.BaseURL = cmp.Or(endpoint.BaseURL, info.BaseURL)
	endpoint.Model = cmp.Or(endpoint.Model, info.DefaultModel)
	c := &Client{
		endpoint: &endpoint,
		send:     newSender(endpoint),
		dialect:  firstDialect(endpoint),
		timing: timing{
			beforeText: 3 * time.Minute,
			afterText:  time.Minute,
			afterEnd:   5 * time.Second,
			list:       20 * time.Second,
			probe:      2 * time.Second,
			backoff:    500 * time.Millisecond,
		},
	}
	if endpoint.Provider == Local {
		// A CPU reads a long prompt for minutes, and Ollama holds a tool call back until it is whole.
		c.timing.beforeText, c.timing.afterText = 10*time.Minute, 2*time.Minute
	}
	return c
}

// Reply implements llm.Model. onText may be nil.
func (c *Client) Reply(ctx context.Context, request llm.Request, onText func(string)) (llm.Reply, error) {
	c.mu.Lock()
	dialect := c.dialect
	c.mu.Unlock()

	for attempt := 1; ; {
		out := &draft{onText: onText}
		err := c.call(ctx, request, dialect, out)
		if ctx.Err() != nil {
			return llm.Reply{}, ctx.Err()
		}
		if err == nil {
			hadRoom := dialect.thinks
			dialect.thinks = dialect.thinks || out.thought
			if dialect.thinks && !hadRoom && out.spentOnThought() {
				continue
			}
			c.mu.Lock()
			c.dialect = dialect
			c.mu.Unlock()
			return out.reply(*c.endpoint), nil
		}

		failure := asFault(err, len(request.Tools) > 0)
		if out.spoke() {
			return llm.Reply{}, failure.problem(*c.endpoint)
		}
		if dialect.adapt(failure) {
			continue
		}
		if !failure.passing || attempt == maxAttempts || failure.wait > maxRetryWait {
			return llm.Reply{}, failure.problem(*c.endpoint)
		}
		select {
		case <-time.After(c.pause(failure, attempt)):
			attempt++
		case <-ctx.Done():
			return llm.Reply{}, ctx.Err()
		}
	}
}

func (c *Client) pause(failure *fault, attempt int) time.Duration {
	if failure.toldToWait {
		return failure.wait
	}
	backoff := c.timing.backoff << (attempt - 1)
	return backoff + rand.N(backoff/4+1)
}

// prepare returns what to post where, and the reader of the events that come back.
func (c *Client) prepare(
	request llm.Request, dialect dialect,
) (path string, body any, read func(string, *draft) error) {
	if dialect.responses {
		return "responses", responsesRequest(*c.endpoint, dialect, request), readResponsesEvent
	}
	return "chat/completions", chatRequest(*c.endpoint, dialect, request), readChatEvent
}

// call makes one request and gathers its reply in out.
func (c *Client) call(ctx context.Context, request llm.Request, dialect dialect, out *draft) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := errors.New("the server fell silent")
	patience := c.timing.beforeText
	watchdog := time.AfterFunc(patience, func() { cancel(silence) })
	defer watchdog.Stop()

	path, body, read := c.prepare(request, dialect)

	// Only events count as life: OpenRouter sends comments for as long as its upstream hangs.
	err := c.stream(ctx, path, body, func(event string) error {
		watchdog.Stop()
		err := read(event, out)
		switch {
		case out.finished:
			patience = c.timing.afterEnd
		case out.spoke():
			patience = c.timing.afterText
		}
		watchdog.Reset(patience)
		return cmp.Or(out.checkSize(), err)
	})

	switch {
	case is[*fault](err):
		return err
	case out.finished:
		return nil
	case errors.Is(context.Cause(ctx), silence):
		return &fault{kind: problem.Stalled, wait: patience}
	case err != nil && !errors.Is(err, errEnd):
		return err
	case !out.began && c.endpoint.Provider == Local:
		return &fault{kind: problem.PromptTooLong, reason: emptyStream} // LM Studio's way of saying so
	default:
		return &fault{kind: problem.CutOff, passing: true}
	}
}
