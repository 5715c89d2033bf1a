package provider

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3/option"
	"github.com/tidwall/gjson"

	"sqlqueryagent/backend/internal/base/problem"
)

// ModelChoice is a model that the user can pick.
type ModelChoice struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// Most lists do not say what a model is for, so models that cannot chat are recognised by name.
var (
	notChat       = regexp.MustCompile(`(?i)embed|rerank|whisper|\btts\b|\bbge-|minilm`)
	notHostedChat = regexp.MustCompile(`(?i)\b(dall-e|sora|imagen?|veo|lyria|banana|audio|realtime|live|transcribe|` +
		`moderation|davinci|babbage|turbo-instruct|aqa|robotics|computer-use|deep-research)\b`)
)

// Models returns the provider's chat models, in its own order. It fails like Reply,
// but does not retry. The endpoint's Model plays no part.
func (c *Client) Models(ctx context.Context) ([]ModelChoice, error) {
	entries, err := c.listModels(ctx)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		failure := asFault(err, false)
		// The request named no model, so what was not found is the /models path itself.
		if failure.kind == problem.UnknownModel {
			failure.kind, failure.reason = problem.Rejected, wrongAddress
		}
		return nil, failure.problem(*c.endpoint)
	}
	var embedders []string
	if c.endpoint.IsLocal() {
		embedders = c.localEmbedders(ctx)
	}
	choices := []ModelChoice{}
	for _, entry := range entries {
		id := c.modelID(entry)
		if id != "" && c.chats(entry) && !slices.Contains(embedders, id) {
			choices = append(choices, ModelChoice{id, cmp.Or(entry.Get("display_name").Str, entry.Get("name").Str, id)})
		}
	}
	return choices, nil
}

func (c *Client) listModels(ctx context.Context) ([]gjson.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timing.list)
	defer cancel()
	var options []option.RequestOption
	if c.endpoint.Provider == Anthropic {
		// This path belongs to Anthropic's native API, which refuses a bearer key and pages by 20.
		options = append(options,
			option.WithAPIKey(""),
			option.WithHeader("X-Api-Key", c.endpoint.Key),
			option.WithHeader("Anthropic-Version", "2023-06-01"),
			option.WithQuery("limit", "1000"))
	}
	list, err := c.get(ctx, "models", options...)
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, &fault{kind: problem.Unreachable}
	case err != nil:
		return nil, err
	case list.IsArray():
		return list.Array(), nil
	case list.Get("data").Exists():
		// An Ollama that has no models sends null here, which reads as an empty list.
		return list.Get("data").Array(), nil
	default:
		return nil, &fault{kind: problem.Rejected, reason: wrongAddress}
	}
}

func (c *Client) modelID(entry gjson.Result) string {
	if c.endpoint.Provider == Gemini {
		return strings.TrimPrefix(entry.Get("id").Str, "models/")
	}
	return entry.Get("id").Str
}

func (c *Client) chats(entry gjson.Result) bool {
	// OpenRouter says what each model puts out.
	if outputs := entry.Get("architecture.output_modalities"); outputs.IsArray() {
		return outputs.Get(`#(=="text")`).Exists()
	}
	id := entry.Get("id").Str
	return !notChat.MatchString(id) && (c.endpoint.IsLocal() || !notHostedChat.MatchString(id))
}

// ContextSize returns the model's context in tokens as the server reports it, or 0
// if it does not say so within two seconds. A local server knows only once the model
// is loaded, so ask again after a Reply. A known size is not fetched again.
func (c *Client) ContextSize(ctx context.Context) int {
	c.mu.Lock()
	known := c.contextSize
	c.mu.Unlock()
	if known != nil {
		return *known
	}

	ctx, cancel := context.WithTimeout(ctx, c.timing.probe)
	defer cancel()
	size, settled := 0, true
	switch c.endpoint.Provider {
	case Local, Builtin:
		size = c.localContextSize(ctx)
		settled = size > 0
	case OpenRouter, Anthropic:
		entries, err := c.listModels(ctx)
		size, settled = c.listedContextSize(entries), err == nil
	}
	if settled {
		c.mu.Lock()
		c.contextSize = &size
		c.mu.Unlock()
	}
	return size
}

func (c *Client) listedContextSize(entries []gjson.Result) int {
	// OpenRouter does not list a model's variants, such as ":nitro".
	withoutVariant, _, _ := strings.Cut(c.endpoint.Model, ":")
	for _, id := range []string{c.endpoint.Model, withoutVariant} {
		for _, entry := range entries {
			if entry.Get("id").Str == id {
				return firstPositive(entry, "top_provider.context_length", "context_length", "max_input_tokens",
					"max_model_len")
			}
		}
	}
	return 0
}

func firstPositive(document gjson.Result, paths ...string) int {
	for _, path := range paths {
		if value := document.Get(path).Int(); value > 0 {
			return int(value)
		}
	}
	return 0
}
