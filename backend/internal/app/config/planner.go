package config

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/llm/provider"
)

const defaultMaxSteps = 25

// Planner is the planner's own settings. An empty Provider means the answering model's provider, and an empty
// Model means the model that is set for that provider.
type Planner struct {
	Provider provider.ID `json:"provider" tstype:"provider.ID | ''"`
	Model    string      `json:"model"`
	// MaxSteps caps the questions for one goal.
	MaxSteps int `json:"max_steps"`

	baseURL string
}

func resolvePlanner(flags Overrides, env environment, saved Planner) (Planner, error) {
	given := func(flag, name, variable string) value {
		if flag = strings.TrimSpace(flag); flag != "" {
			return value{flag, name}
		}
		return env.get(variable)
	}
	planner := saved
	if named := given(flags.PlannerProvider, "--planner-provider", "SQL_PLANNER_MODEL_PROVIDER"); named.text != "" {
		info, err := findProvider(named)
		if err != nil {
			return planner, err
		}
		if planner.Provider = info.ID; info.ID != saved.Provider {
			planner.Model = ""
		}
	}
	address := given(flags.PlannerBaseURL, "--planner-base-url", "SQL_PLANNER_BASE_URL")
	planner.Model = cmp.Or(given(flags.PlannerModel, "", "SQL_PLANNER_MODEL").text, planner.Model)
	planner.baseURL = address.text
	planner.MaxSteps = cmp.Or(flags.MaxSteps, saved.MaxSteps, defaultMaxSteps)
	if steps := env.get("SQL_PLANNER_MAX_STEPS"); steps.text != "" && flags.MaxSteps == 0 {
		var err error
		if planner.MaxSteps, err = strconv.Atoi(steps.text); err != nil || planner.MaxSteps < 1 {
			return planner, problem.New(problem.BadSetting, "%s must be a whole number, 1 or more.", steps.source)
		}
	}
	return planner, checkAddress(address)
}

// valid reports whether the settings can be used. A MaxSteps of zero stands for the default.
func (p Planner) valid() bool {
	_, known := provider.Find(p.Provider)
	return (known || p.Provider == "") && p.MaxSteps >= 0
}

// Planner returns the planner's settings now in force.
func (c *Config) Planner() Planner {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.planner
}

// PlannerEndpoint returns the model that plans, given the one that answers. It fails as Endpoint does.
func (c *Config) PlannerEndpoint(ctx context.Context, answering provider.Endpoint) (provider.Endpoint, error) {
	planner := c.Planner()
	id := cmp.Or(planner.Provider, answering.Provider)
	wanted := connection{answering.BaseURL, answering.Model}
	if id != answering.Provider {
		c.mu.Lock()
		wanted = c.connections[id]
		c.mu.Unlock()
	}
	wanted = connection{cmp.Or(planner.baseURL, wanted.baseURL), cmp.Or(planner.Model, wanted.model)}

	endpoint, err := c.endpointOf(id, wanted), error(nil)
	if id == provider.Builtin {
		return endpoint, nil
	}
	if id == provider.Local {
		endpoint, err = c.localEndpoint(ctx, wanted, false)
	} else {
		endpoint.Key = c.keyFor(ctx, id, wanted.baseURL)
	}
	// The environment's key may go to an address that the environment or a flag gives. A saved key may not.
	if endpoint.Key == "" && planner.baseURL != "" {
		endpoint.Key = c.given[id].key
	}
	if endpoint.Key == "" && id != provider.Local {
		return provider.Endpoint{}, c.missingKey(ctx, endpoint)
	}
	return endpoint, err
}
