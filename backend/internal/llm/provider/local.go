package provider

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"sync"

	"github.com/openai/openai-go/v3/option"
	"github.com/tidwall/gjson"

	"sqlqueryagent/backend/internal/base/applog"
)

// These are local servers' own paths, which tell more about a model than /v1 does.
const (
	ollamaModels   = "api/tags"
	ollamaLoaded   = "api/ps"
	lmStudioModels = "api/v1/models"
	llamaCppProps  = "props"
	health         = "health"
)

// native fetches paths from beside /v1, all at once, since nothing says which kind
// of server this is. A path that fails gives an empty document.
func (c *Client) native(ctx context.Context, paths ...string) []gjson.Result {
	documents := make([]gjson.Result, len(paths))
	ctx, cancel := context.WithTimeout(ctx, c.timing.probe)
	defer cancel()
	var fetches sync.WaitGroup
	for i, path := range paths {
		fetches.Go(func() {
			defer applog.Recover(nil)
			documents[i], _ = c.get(ctx, path, c.besideV1())
		})
	}
	fetches.Wait()
	return documents
}

func (c *Client) besideV1() option.RequestOption {
	root, err := url.Parse(c.endpoint.BaseURL)
	if err != nil {
		// The SDK then fails the request.
		return option.WithBaseURL(c.endpoint.BaseURL)
	}
	root.Path = strings.TrimSuffix(strings.TrimRight(root.Path, "/"), "/v1") + "/"
	return option.WithBaseURL(root.String())
}

// responds reports whether the server answers in time, if only with a refusal. It does not ask for the list of
// models, because some servers hold that back while they work.
func (c *Client) responds(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, c.timing.pulse)
	defer cancel()
	_, _ = c.get(ctx, health, c.besideV1())
	return !errors.Is(ctx.Err(), context.DeadlineExceeded)
}

// localEmbedders names the models that the server says cannot chat.
func (c *Client) localEmbedders(ctx context.Context) []string {
	documents := c.native(ctx, ollamaModels, lmStudioModels)
	var names []string
	for _, model := range documents[0].Get("models").Array() {
		if able := model.Get("capabilities"); able.IsArray() && !able.Get(`#(=="completion")`).Exists() {
			names = append(names, model.Get("name").Str)
		}
	}
	for _, key := range documents[1].Get(`models.#(type=="embedding")#.key`).Array() {
		names = append(names, key.Str)
	}
	return names
}

// localContextSize gives the context that the model was loaded with, which is often
// far less than it was trained for.
func (c *Client) localContextSize(ctx context.Context) int {
	name := c.endpoint.Model
	documents := c.native(ctx, ollamaLoaded, lmStudioModels, llamaCppProps, "v1/models")
	for _, model := range documents[0].Get("models").Array() {
		loaded := model.Get("name").Str
		if strings.EqualFold(loaded, name) || strings.EqualFold(loaded, name+":latest") {
			return firstPositive(model, "context_length")
		}
	}
	for _, model := range documents[1].Get("models").Array() {
		for _, instance := range model.Get("loaded_instances").Array() {
			if model.Get("key").Str == name || instance.Get("id").Str == name {
				return firstPositive(instance, "config.context_length")
			}
		}
	}
	if size := firstPositive(documents[2], "default_generation_settings.n_ctx"); size > 0 {
		return size
	}
	// Servers such as vLLM give the size in their list of models.
	return c.listedContextSize(documents[3].Get("data").Array())
}
