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
	// maxRetryWait is the longest Retry-After that the client waits for. A longer one is reported.
	maxRetryWait = 30 * time.Second
)

// Client calls one model. It is safe for concurrent use, and worth keeping: it
// remembers what it learns about the server.
type Client struct {
	// endpoint is a pointer, so that printing a Client does not print the key.
	endpoint *Endpoint
	send     sender
	timing   timing

	mu      sync.Mutex
	dialect dialect
	// contextSize is nil until the server has given a final answer about it.
	contextSize *int
}

var _ llm.Model = (*Client)(nil)

// timing holds how long the client waits for a server.
type timing struct {
	// beforeText covers loading the model and thinking, and perToken is added for reading the prompt.
	beforeText, perToken time.Duration
	// afterText is the longest silence once the reply has begun.
	afterText time.Duration
	// afterEnd is the wait for the token counts, which follow the finish reason.
	afterEnd time.Duration
	// notice is how often a silence is reported.
	notice time.Duration
	// pulse is how long a silent local server may take to show that it still answers at all.
	pulse time.Duration
	// list is the wait for the list of models.
	list time.Duration
	// probe is the wait for facts that the client can do without, such as the context size.
	probe time.Duration
	// backoff is the pause before the first retry. It doubles with each further one.
	backoff time.Duration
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
			notice:     20 * time.Second,
			pulse:      time.Minute,
			list:       20 * time.Second,
			probe:      2 * time.Second,
			backoff:    500 * time.Millisecond,
		},
	}
	if endpoint.IsLocal() {
		// A CPU reads a long prompt for minutes, and Ollama holds a tool call back until it is whole.
		c.timing.beforeText, c.timing.perToken, c.timing.afterText = 2*time.Minute, time.Second/8, 2*time.Minute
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
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	path, body, read := c.prepare(request, dialect)
	events := c.listen(ctx, path, body)

	var err error
	for patience := c.timing.forPrompt(request); err == nil; {
		var event string
		if event, err = c.await(ctx, events, patience, request.OnSilence); err != nil {
			break
		}
		err = read(event, out)
		err = cmp.Or(out.checkSize(), err)
		switch {
		case out.finished:
			patience = c.timing.afterEnd
		case out.spoke():
			patience = c.timing.afterText
		}
	}

	failure, failed := errors.AsType[*fault](err)
	switch {
	case out.finished && (!failed || failure.kind == problem.Stalled):
		return nil
	case !errors.Is(err, errEnd):
		return err
	case !out.began && c.endpoint.IsLocal():
		// LM Studio answers a prompt that is too long with an empty stream.
		return &fault{kind: problem.PromptTooLong, reason: emptyStream}
	default:
		return &fault{kind: problem.CutOff, passing: true}
	}
}
