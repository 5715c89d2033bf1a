package config

import (
	"cmp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/llm/provider"
)

// choice is the provider to ask.
type choice struct {
	id provider.ID
	// guessed means that nothing named a provider and no key points to one.
	guessed bool
	// rivals names the providers whose keys are all set, when nothing chooses between them.
	rivals []string
}

// connection is a provider's address and model. For a local server either may be
// empty, and is then found by asking.
type connection struct {
	baseURL, model string
}

// credential is a key, and the only addresses that it may go to.
type credential struct {
	key string
	// The addresses are in the form that PublicAddress gives.
	addresses []string
}

func (c credential) opens(address string) bool {
	return c.key != "" && slices.Contains(c.addresses, PublicAddress(address))
}

type variableNames struct {
	key, model, baseURL string
}

func variablesOf(id provider.ID) variableNames {
	return map[provider.ID]variableNames{
		provider.OpenRouter: {"OPENROUTER_API_KEY", "OPENROUTER_MODEL", "OPENROUTER_BASE_URL"},
		provider.OpenAI:     {"OPENAI_API_KEY", "OPENAI_MODEL", "OPENAI_BASE_URL"},
		provider.Gemini:     {key: "GOOGLE_API_KEY"},
		provider.Anthropic:  {key: "ANTHROPIC_API_KEY"},
		provider.Local:      {"LOCAL_MODEL_API_KEY", "LOCAL_MODEL_NAME", "LOCAL_MODEL_BASE_URL"},
	}[id]
}

// resolveProviders settles all that needs neither the network nor the keyring.
func (c *Config) resolveProviders(flags Overrides) error {
	listed, err := listedServers(c.env)
	if err != nil {
		return err
	}
	if c.localServers = listed; len(listed) == 0 {
		c.localServers = usualServers()
	}
	if c.choice, err = c.choose(flags); err != nil {
		return err
	}
	c.connections, c.given = map[provider.ID]connection{}, map[provider.ID]credential{}
	for _, info := range provider.All() {
		names, saved := variablesOf(info.ID), c.saved.settings.Providers[info.ID]
		key, address, model := c.env.get(names.key), c.env.get(names.baseURL), c.env.get(names.model).text
		if info.ID == c.choice.id {
			model = cmp.Or(strings.TrimSpace(flags.Model), model)
			if flags.BaseURL != "" {
				address = value{flags.BaseURL, "--base-url"}
			}
		}
		if err := cmp.Or(checkAddress(address), checkKey(key)); err != nil {
			return err
		}

		// The environment's key was not meant for an address typed into the window.
		given := credential{key.text, []string{PublicAddress(cmp.Or(address.text, info.BaseURL))}}
		if info.ID == provider.Local && address.text == "" {
			for _, server := range listed {
				given.addresses = append(given.addresses, PublicAddress(server))
			}
		}
		c.given[info.ID] = given

		if info.ID == provider.Local && address.text != "" && PublicAddress(address.text) != saved.BaseURL {
			// The saved model belongs to some other server.
			saved.Model = ""
		}
		c.connections[info.ID] = withDefaults(info, cmp.Or(address.text, saved.BaseURL), cmp.Or(model, saved.Model))
	}
	return nil
}

func withDefaults(info provider.Info, baseURL, model string) connection {
	if info.ID == provider.Local {
		return connection{baseURL, model}
	}
	return connection{cmp.Or(baseURL, info.BaseURL), cmp.Or(model, info.DefaultModel)}
}

func (c *Config) choose(flags Overrides) (choice, error) {
	named := c.env.get("SQL_AGENT_MODEL_PROVIDER")
	if flags.Provider != "" {
		named = value{flags.Provider, "--provider"}
	}
	switch {
	case named.text != "":
		info, err := findProvider(named)
		return choice{id: info.ID}, err
	case flags.BaseURL != "":
		return choice{id: c.providerAt(flags.BaseURL)}, nil
	case c.saved.settings.Provider != "":
		return choice{id: c.saved.settings.Provider}, nil
	}

	var keyed choice
	for _, info := range provider.All() {
		if info.NeedsKey && c.env.get(variablesOf(info.ID).key).text != "" {
			keyed.id, keyed.rivals = cmp.Or(keyed.id, info.ID), append(keyed.rivals, info.Name)
		}
	}
	switch {
	case keyed.id == "":
		return choice{id: provider.Local, guessed: true}, nil
	case keyed.id == provider.OpenRouter || len(keyed.rivals) == 1:
		return choice{id: keyed.id}, nil
	default:
		return keyed, nil
	}
}

// providerAt finds the provider that an address belongs to. An unknown address counts as a server of the
// user's own, so that a key that happens to be set does not follow --base-url there.
func (c *Config) providerAt(address string) provider.ID {
	for _, info := range provider.All() {
		known := []string{
			info.BaseURL, c.env.get(variablesOf(info.ID).baseURL).text, c.saved.settings.Providers[info.ID].BaseURL,
		}
		if slices.ContainsFunc(known, func(other string) bool {
			return PublicAddress(other) == PublicAddress(address) && other != ""
		}) {
			return info.ID
		}
	}
	return provider.Local
}

func findProvider(named value) (provider.Info, error) {
	info, found := provider.Find(provider.ID(strings.ToLower(named.text)))
	if found {
		return info, nil
	}
	var ids []string
	for _, info := range provider.All() {
		ids = append(ids, string(info.ID))
	}
	return info, problem.New(problem.BadSetting, "%s must be one of %s.", named.source, strings.Join(ids, ", "))
}
