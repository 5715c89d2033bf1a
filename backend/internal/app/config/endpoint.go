package config

import (
	"cmp"
	"context"
	"strings"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/llm/provider"
)

// Endpoint returns the model to ask. It may wait a few seconds for the keyring or for
// local servers. With nothing usable it fails with problem.NoModel, except that a local
// server that the user chose reports its own failure.
func (c *Config) Endpoint(ctx context.Context) (provider.Endpoint, error) {
	c.mu.Lock()
	chosen := c.choice
	connection := c.connections[chosen.id]
	c.mu.Unlock()

	switch {
	case len(chosen.rivals) > 0:
		return provider.Endpoint{}, problem.New(problem.NoModel,
			"There are API keys for %s. "+
				"Choose one provider in Settings, or with --provider or SQL_AGENT_MODEL_PROVIDER.",
			strings.Join(chosen.rivals, " and "))
	case chosen.id == provider.Builtin:
		return c.endpointOf(chosen.id, connection), nil
	case chosen.id == provider.Local:
		return c.localEndpoint(ctx, connection, chosen.guessed)
	}
	endpoint := c.endpointOf(chosen.id, connection)
	if endpoint.Key = c.keyFor(ctx, chosen.id, connection.baseURL); endpoint.Key == "" {
		return provider.Endpoint{}, c.missingKey(ctx, endpoint)
	}
	return endpoint, nil
}

// Chosen returns the provider in use and its model, as far as they are known without asking anyone.
func (c *Config) Chosen() (id provider.ID, model string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.choice.id, c.connections[c.choice.id].model
}

// ModelHub is where the built-in model is downloaded from.
func (c *Config) ModelHub() string {
	return cmp.Or(c.env.get("HF_ENDPOINT").text, "https://huggingface.co")
}

func (c *Config) endpointOf(id provider.ID, connection connection) provider.Endpoint {
	endpoint := provider.Endpoint{Provider: id, BaseURL: connection.baseURL, Model: connection.model}
	if id == provider.OpenRouter {
		endpoint.SiteURL = c.env.get("OPENROUTER_SITE_URL").text
		endpoint.AppName = c.env.get("OPENROUTER_APP_NAME").text
	}
	return endpoint
}

// keyFor returns the key that may go to address, if there is one.
func (c *Config) keyFor(ctx context.Context, id provider.ID, address string) string {
	key, place := c.keyAtHand(id, address)
	if key == "" && place == KeyInKeyring {
		c.keys.load(ctx, id)
		key, _ = c.keyAtHand(id, address)
	}
	return key
}

// keyAtHand does not ask the keyring. For a key that the saved settings place there
// and that has not been read yet, it returns only the place.
func (c *Config) keyAtHand(id provider.ID, address string) (string, KeyPlace) {
	held, known := c.keys.peek(id)
	matches := held.Key != "" && held.Address == PublicAddress(address)
	given := c.given[id]
	switch {
	case given.opens(address) && (!matches || !held.entered):
		return given.key, KeyInEnvironment
	case matches && held.stored:
		return held.Key, KeyInKeyring
	case matches:
		return held.Key, KeyInMemory
	case !known && c.savedKeyAddress(id) == PublicAddress(address):
		return "", KeyInKeyring
	default:
		return "", NoKey
	}
}

func (c *Config) savedKeyAddress(id provider.ID) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.saved.settings.Providers[id].KeyAddress
}

func (c *Config) missingKey(ctx context.Context, endpoint provider.Endpoint) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	id := endpoint.Provider
	info, _ := provider.Find(id)
	variable, savedFor := variablesOf(id).key, c.savedKeyAddress(id)
	_, place := c.keyAtHand(id, endpoint.BaseURL)
	switch {
	case place == KeyInKeyring:
		return problem.New(problem.NoModel,
			"The key for %s is in the system keyring, which is locked or not available. "+
				"Unlock it and try again, enter the key in Settings, or set %s.",
			info.Name, variable)
	case c.given[id].key != "":
		return problem.New(problem.NoModel,
			"%s is not sent to the address that was entered for %s in Settings. "+
				"Enter a key for that address there, or name the address with --provider and --base-url.",
			variable, info.Name)
	case savedFor != "" && savedFor != PublicAddress(endpoint.BaseURL):
		return problem.New(problem.NoModel,
			"The key for %s was saved for another address, and goes only there. "+
				"Enter a key for this address in Settings, or set %s.",
			info.Name, variable)
	default:
		return problem.New(problem.NoModel, "%s needs an API key. Enter one in Settings, or set %s.",
			info.Name, variable)
	}
}
