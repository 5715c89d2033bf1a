package config

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/llm/provider"
)

const probeTimeout = 3 * time.Second

// usualServers are LM Studio, Ollama, and llama.cpp on its old and its new port.
func usualServers() []string {
	return []string{
		"http://localhost:1234/v1",
		"http://localhost:11434/v1",
		"http://localhost:8080/v1",
		"http://localhost:9931/v1",
	}
}

func listedServers(env environment) ([]string, error) {
	list := env.get("SQL_AGENT_LOCAL_SERVERS")
	var servers []string
	for server := range strings.SplitSeq(list.text, ",") {
		if server = strings.TrimSpace(server); server == "" {
			continue
		}
		if err := checkAddress(value{server, "Each entry of " + list.source}); err != nil {
			return nil, err
		}
		servers = append(servers, server)
	}
	return servers, nil
}

// probe is what a local server said when asked for its models.
type probe struct {
	endpoint provider.Endpoint
	models   []provider.ModelChoice
	err      error
}

// localEndpoint fills in whichever of the address and the model is missing.
func (c *Config) localEndpoint(ctx context.Context, wanted connection, guessed bool) (provider.Endpoint, error) {
	if wanted.baseURL != "" && wanted.model != "" && !guessed {
		endpoint := c.endpointOf(provider.Local, wanted)
		endpoint.Key = c.keyFor(ctx, provider.Local, wanted.baseURL)
		return endpoint, ctx.Err()
	}
	found := c.findLocal(ctx, wanted)
	addressed := wanted.baseURL != ""
	switch {
	case ctx.Err() != nil:
		return provider.Endpoint{}, ctx.Err()
	case found.err == nil && len(found.models) > 0:
		found.endpoint.Model = cmp.Or(wanted.model, found.models[0].ID)
		return found.endpoint, nil
	case addressed && wanted.model != "" && !problem.Is(found.err, problem.Unreachable):
		// The server is running, and a server does not have to list its models.
		return found.endpoint, nil
	case found.err == nil:
		return provider.Endpoint{}, problem.New(problem.NoModel,
			"The local server at %s has no chat model. Download or load one there, then try again.",
			PublicAddress(found.endpoint.BaseURL))
	case addressed && !guessed:
		return provider.Endpoint{}, found.err
	case addressed:
		return provider.Endpoint{}, problem.New(problem.NoModel, "No API key is set. %s", found.err)
	case guessed:
		return provider.Endpoint{}, problem.New(problem.NoModel,
			"No model is set up yet. Enter an API key in Settings, set one such as OPENROUTER_API_KEY, or start a "+
				"local server (Ollama, LM Studio or llama.cpp).")
	default:
		return provider.Endpoint{}, problem.New(problem.NoModel,
			"No local model server is running. Start Ollama, LM Studio or llama.cpp, or give its address in Settings "+
				"or LOCAL_MODEL_BASE_URL.")
	}
}

// findLocal asks the candidate servers at once, and returns the best: one that has the
// wanted model, then one with any model, then one that answers. Order breaks ties.
func (c *Config) findLocal(ctx context.Context, wanted connection) probe {
	candidates := c.localServers
	if wanted.baseURL != "" {
		candidates = []string{wanted.baseURL}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	answers := make([]chan probe, len(candidates))
	for i, address := range candidates {
		answers[i] = make(chan probe, 1)
		go func() {
			found := probe{endpoint: c.endpointOf(provider.Local, connection{address, wanted.model})}
			defer func() { answers[i] <- found }()
			defer applog.Recover(&found.err)
			found.endpoint.Key = c.keyFor(ctx, provider.Local, address)
			found = probeServer(ctx, found.endpoint)
		}()
	}

	var best probe
	for i, answer := range answers {
		found := <-answer
		if found.offers(wanted.model) {
			return found
		}
		if i == 0 || best.err != nil && found.err == nil || len(best.models) == 0 && len(found.models) > 0 {
			best = found
		}
	}
	return best
}

func probeServer(ctx context.Context, endpoint provider.Endpoint) probe {
	found := probe{endpoint: endpoint}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	if found.models, found.err = provider.New(endpoint).Models(ctx); found.err != nil && ctx.Err() != nil {
		found.err = problem.New(problem.Unreachable,
			"The local server at %s does not answer. Restart it or check its address, then try again.",
			PublicAddress(endpoint.BaseURL))
	}
	return found
}

func (p probe) offers(model string) bool {
	return slices.ContainsFunc(p.models, func(listed provider.ModelChoice) bool {
		return model == "" || listed.ID == model || listed.ID == model+":latest"
	})
}
