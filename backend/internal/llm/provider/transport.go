package provider

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/tidwall/gjson"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/proxy"
)

const (
	maxBodyBytes  = 16 << 20
	maxErrorBytes = 64 << 10
	// placeholderKey goes to a local server that has no key, since some insist on the header.
	placeholderKey = "local"
)

// errEnd is how a reader of events says that no more are due.
var errEnd = errors.New("end of stream")

// sender is the one method of the SDK's client that is used. Holding the client itself would link in
// all of OpenAI's services.
type sender func(ctx context.Context, method, path string, body, response any, options ...option.RequestOption) error

// newSender avoids openai.NewClient, which would add OPENAI_* variables from the
// environment to the requests of every provider.
func newSender(endpoint Endpoint) sender {
	options := []option.RequestOption{
		option.WithBaseURL(endpoint.BaseURL),
		// Reply does the retrying, because the SDK would retry even a billing error.
		option.WithMaxRetries(0),
		option.WithMiddleware(screenResponse),
		option.WithHTTPClient(&http.Client{
			Transport: proxy.Transport,
			// Neither the key nor the user's data may go anywhere but the configured address.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		}),
	}
	key := endpoint.Key
	if address, err := url.Parse(endpoint.BaseURL); err == nil {
		for name, values := range address.Query() {
			options = append(options, option.WithQuery(name, values[0]))
		}
		if key == "" && endpoint.IsLocal() && address.User == nil {
			key = placeholderKey
		}
	}
	options = append(options, option.WithAPIKey(key))
	if endpoint.Provider == OpenRouter {
		if endpoint.SiteURL != "" {
			options = append(options, option.WithHeader("HTTP-Referer", endpoint.SiteURL))
		}
		if endpoint.AppName != "" {
			options = append(options,
				option.WithHeader("X-Title", endpoint.AppName),
				option.WithHeader("X-OpenRouter-Title", endpoint.AppName))
		}
	}
	return (&openai.Client{Options: options}).Execute
}

// screenResponse bounds each body, and reads refusals before the SDK does, because
// the SDK loses those that are not in OpenAI's exact form.
func screenResponse(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
	response, err := next(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode < http.StatusMultipleChoices {
		response.Body = http.MaxBytesReader(nil, response.Body, maxBodyBytes)
		return response, nil
	}
	defer response.Body.Close()
	// If the body cannot be read, the status is enough to go on.
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBytes))
	return nil, refusal(response.StatusCode, response.Header, string(body))
}

// stream posts body and passes each event's data to onEvent, until that fails.
// A server that ignores the request to stream gives its whole reply as one event.
func (c *Client) stream(ctx context.Context, path string, body any, onEvent func(string) error) error {
	var response *http.Response
	if err := c.send(ctx, http.MethodPost, path, body, &response, option.WithJSONSet("stream", true)); err != nil {
		return err
	}
	defer response.Body.Close()
	if err := readEvents(response.Body, onEvent); err != nil {
		return brokenBody{err}
	}
	return nil
}

// brokenBody marks an error as having come after the server began to answer.
type brokenBody struct{ error }

func (b brokenBody) Unwrap() error { return b.error }

// readEvents tells a stream from a whole reply by the body's first character, as content types are unreliable.
func readEvents(body io.Reader, onEvent func(string) error) error {
	buffered := bufio.NewReader(body)
	first, err := peekPastSpace(buffered)
	switch {
	case errors.Is(err, io.EOF):
		return nil
	case err != nil:
		return err
	case first == '<':
		return &fault{kind: problem.Rejected, reason: wrongAddress}
	case first == '{' || first == '[':
		whole, err := io.ReadAll(buffered)
		if err != nil {
			return err
		}
		return onEvent(string(whole))
	}
	// An event ends with a blank line, so one is added in case the server left the last one out.
	events := ssestream.NewDecoder(&http.Response{
		Body: io.NopCloser(io.MultiReader(buffered, strings.NewReader("\n\n"))),
	})
	for events.Next() {
		if data := bytes.TrimSpace(events.Event().Data); len(data) > 0 {
			if err := onEvent(string(data)); err != nil {
				return err
			}
		}
	}
	return events.Err()
}

func peekPastSpace(reader *bufio.Reader) (rune, error) {
	for {
		next, _, err := reader.ReadRune()
		if err != nil {
			return 0, err
		}
		if !strings.ContainsRune(" \t\r\n\ufeff", next) {
			return next, reader.UnreadRune()
		}
	}
}

// get fetches a JSON document.
func (c *Client) get(ctx context.Context, path string, options ...option.RequestOption) (gjson.Result, error) {
	var body []byte
	if err := c.send(ctx, http.MethodGet, path, nil, &body, options...); err != nil {
		return gjson.Result{}, err
	}
	if !gjson.ValidBytes(body) {
		return gjson.Result{}, &fault{kind: problem.Rejected, reason: wrongAddress}
	}
	return parseEvent(string(body))
}

// parseEvent parses a document that came with a good status, which may yet be an error.
func parseEvent(data string) (gjson.Result, error) {
	if !gjson.Valid(data) {
		return gjson.Result{}, io.ErrUnexpectedEOF
	}
	event := gjson.Parse(data)
	if event.Get("error").String() != "" || event.Get("0.error").Exists() {
		return gjson.Result{}, refusal(http.StatusOK, nil, data)
	}
	return event, nil
}
