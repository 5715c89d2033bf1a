package config

import (
	"cmp"
	"context"
	"maps"
	"strings"

	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/llm/provider"
)

// KeyPlace says where a provider's key is.
type KeyPlace string

// The places.
const (
	NoKey            KeyPlace = "none"
	KeyInKeyring     KeyPlace = "keyring"
	KeyInMemory      KeyPlace = "memory"
	KeyInEnvironment KeyPlace = "environment"
)

// Settings is what the settings form shows. It holds no secrets.
type Settings struct {
	Provider       provider.ID        `json:"provider"`
	Providers      []ProviderSettings `json:"providers"`
	Mode           string             `json:"mode" tstype:"'auto' | 'agent' | 'direct'"`
	TimeoutSeconds float64            `json:"timeout_seconds"`
	MaxRetries     int                `json:"max_retries"`
	MaxRows        int                `json:"max_rows"`
	Planner        Planner            `json:"planner"`
	Ready          bool               `json:"ready"`
	Notice         string             `json:"notice"`
}

// ProviderSettings is one provider's part of Settings.
type ProviderSettings struct {
	ID       provider.ID `json:"id"`
	Name     string      `json:"name"`
	NeedsKey bool        `json:"needs_key"`
	BaseURL  string      `json:"base_url"`
	Model    string      `json:"model"`
	Key      KeyPlace    `json:"key"`
}

// Connection is a provider as the form has it. An empty BaseURL or Model means the
// default, and an empty Key the one already held for that address.
type Connection struct {
	Provider provider.ID `json:"provider"`
	BaseURL  string      `json:"base_url"`
	Model    string      `json:"model"`
	Key      string      `json:"key"`
}

// SettingsChange is the form as it is saved.
type SettingsChange struct {
	Connection     Connection `json:"connection"`
	Mode           string     `json:"mode" tstype:"'auto' | 'agent' | 'direct'"`
	TimeoutSeconds float64    `json:"timeout_seconds"`
	MaxRetries     int        `json:"max_retries"`
	MaxRows        int        `json:"max_rows"`
	Planner        Planner    `json:"planner"`
}

// Settings returns the settings in force. It may wait a few seconds for the keyring
// or for local servers.
func (c *Config) Settings(ctx context.Context) Settings {
	endpoint, err := c.Endpoint(ctx)
	c.mu.Lock()
	chosen, limits, connections := c.choice, c.limits, maps.Clone(c.connections)
	c.mu.Unlock()

	settings := Settings{
		Provider: chosen.id, Mode: limits.Mode, TimeoutSeconds: limits.Timeout.Seconds(),
		MaxRetries: limits.MaxRetries, MaxRows: limits.MaxRows, Planner: c.Planner(), Ready: err == nil,
	}
	if chosen.guessed && err != nil {
		settings.Provider = provider.OpenRouter
	}
	for _, info := range provider.All() {
		connection := connections[info.ID]
		switch {
		case connection.baseURL != "", info.ID == provider.Builtin:
		case endpoint.Provider == info.ID:
			connection.baseURL = endpoint.BaseURL
		case chosen.id == info.ID:
			// Endpoint has just looked for a local server and found none, so there is no need to look again.
			connection.baseURL = c.localServers[0]
		default:
			connection.baseURL = c.findLocal(ctx, connection).endpoint.BaseURL
		}
		key, place := c.keyAtHand(info.ID, connection.baseURL)
		if key == "" && info.ID == chosen.id {
			// Endpoint has asked the keyring for this key, and did not get it.
			place = NoKey
		}
		settings.Providers = append(settings.Providers, ProviderSettings{
			info.ID, info.Name, info.NeedsKey, PublicAddress(connection.baseURL), connection.model, place,
		})
	}
	settings.Notice = c.Notice()
	return settings
}

// Save puts a change into force at once, over any flag or variable, and keeps it for later runs. It fails
// only on a bad value, or if a model that works would give way to one with no key. If something could not be
// kept, the settings' Notice says so.
func (c *Config) Save(ctx context.Context, change SettingsChange) (Settings, error) {
	info, wanted, key, err := c.readForm(change.Connection)
	switch {
	case err != nil:
		return Settings{}, err
	case !isMode(change.Mode):
		return Settings{}, problem.New(problem.BadSetting, "The mode must be auto, agent or direct.")
	case seconds(change.TimeoutSeconds) <= 0 || change.TimeoutSeconds > maxTimeoutSeconds:
		return Settings{}, problem.New(problem.BadSetting,
			"The time limit for a query must be more than 0 seconds and at most %d.", maxTimeoutSeconds)
	case change.MaxRetries < 0:
		return Settings{}, problem.New(problem.BadSetting, "The number of retries must be 0 or more.")
	case change.MaxRows < 1:
		return Settings{}, problem.New(problem.BadSetting, "The row limit must be 1 or more.")
	case !change.Planner.valid():
		return Settings{}, problem.New(problem.BadSetting,
			"An investigation needs a known provider, and a limit of 1 question or more.")
	case info.NeedsKey && key == "" && c.keyFor(ctx, info.ID, wanted.baseURL) == "" && c.isReady(ctx):
		return Settings{}, problem.New(problem.BadSetting,
			"%s needs an API key for this address. Paste one, and save again. Until then, the AI that you have "+
				"stays in use.", info.Name)
	}
	planner := Planner{
		Provider: change.Planner.Provider, Model: strings.TrimSpace(change.Planner.Model),
		MaxSteps: cmp.Or(change.Planner.MaxSteps, defaultMaxSteps),
	}
	if key != "" {
		// A key is saved for one address, so there must be one.
		wanted.baseURL = cmp.Or(wanted.baseURL, c.localServers[0])
	}

	c.mu.Lock()
	c.choice, c.connections[info.ID] = choice{id: info.ID}, wanted
	c.limits = Limits{change.MaxRows, change.MaxRetries, seconds(change.TimeoutSeconds), change.Mode}
	address := c.planner.baseURL
	if planner.Provider != c.planner.Provider {
		address = ""
	}
	c.planner = Planner{planner.Provider, planner.Model, planner.MaxSteps, address}
	c.saved.update(func(saved *savedSettings) {
		saved.Planner = planner
		saved.Provider, saved.Mode, saved.TimeoutSeconds = info.ID, change.Mode, change.TimeoutSeconds
		saved.MaxRetries, saved.MaxRows = &change.MaxRetries, change.MaxRows
		entry := saved.Providers[info.ID]
		entry.BaseURL, entry.Model = PublicAddress(wanted.baseURL), wanted.model
		saved.Providers[info.ID] = entry
	})
	c.mu.Unlock()

	if held, _ := c.keys.peek(info.ID); key == "" && !held.stored && held.Address == PublicAddress(wanted.baseURL) {
		// The keyring refused this key before, and may take it this time.
		key = held.Key
	}
	if key != "" {
		c.storeKey(ctx, info.ID, PublicAddress(wanted.baseURL), key)
	}
	return c.Settings(ctx), nil
}

func (c *Config) isReady(ctx context.Context) bool {
	_, err := c.Endpoint(ctx)
	return err == nil
}

// Address is where a hosted provider is reached.
func (c *Config) Address(id provider.ID) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return PublicAddress(c.connections[id].baseURL)
}

// UseKey makes a hosted provider the one in use, with a new key, and changes nothing else.
func (c *Config) UseKey(ctx context.Context, id provider.ID, key string) (Settings, error) {
	c.mu.Lock()
	limits, planner, model := c.limits, c.planner, c.connections[id].model
	c.mu.Unlock()
	return c.Save(ctx, SettingsChange{
		Connection{id, c.Address(id), model, key}, limits.Mode, limits.Timeout.Seconds(), limits.MaxRetries,
		limits.MaxRows, planner,
	})
}

// storeKey records the key's address once the keyring has the key, however late that is.
func (c *Config) storeKey(ctx context.Context, id provider.ID, address, key string) {
	answered, recorded := c.keys.put(id, address, key), make(chan struct{})
	go func() {
		defer close(recorded)
		defer applog.Recover(nil)
		<-answered
		c.mu.Lock()
		defer c.mu.Unlock()
		if held, _ := c.keys.peek(id); held.stored {
			c.saveKeyAddress(id, held.Address)
		}
	}()
	c.keys.wait(ctx, recorded)
}

// saveKeyAddress records the address that a provider's saved key is for. The caller must hold c.mu.
func (c *Config) saveKeyAddress(id provider.ID, address string) {
	c.saved.update(func(saved *savedSettings) {
		entry := saved.Providers[id]
		entry.KeyAddress = address
		saved.Providers[id] = entry
	})
}

// ForgetKey removes a provider's key from memory and the keyring. One in the
// environment stays in force.
func (c *Config) ForgetKey(ctx context.Context, id provider.ID) (Settings, error) {
	info, err := findProvider(value{string(id), "The provider"})
	if err != nil {
		return Settings{}, err
	}
	c.mu.Lock()
	inKeyring := c.saved.settings.Providers[info.ID].KeyAddress != ""
	answered := c.keys.forget(info.ID, inKeyring)
	if inKeyring {
		c.saveKeyAddress(info.ID, "")
	}
	c.mu.Unlock()
	c.keys.wait(ctx, answered)
	return c.Settings(ctx), nil
}

// EndpointFor resolves a form that has not been saved, and changes nothing. An empty
// model becomes the provider's default or the local server's first, and stays empty
// if that server lists none. A missing key is problem.NoModel.
func (c *Config) EndpointFor(ctx context.Context, form Connection) (provider.Endpoint, error) {
	info, wanted, key, err := c.readForm(form)
	if err != nil {
		return provider.Endpoint{}, err
	}
	if wanted.baseURL == "" {
		wanted.baseURL = c.findLocal(ctx, wanted).endpoint.BaseURL
	}
	endpoint := c.endpointOf(info.ID, wanted)
	if endpoint.Key = key; key == "" {
		endpoint.Key = c.keyFor(ctx, info.ID, wanted.baseURL)
	}
	if endpoint.Key == "" && info.NeedsKey {
		return provider.Endpoint{}, c.missingKey(ctx, endpoint)
	}
	if endpoint.Model == "" {
		if found := probeServer(ctx, endpoint); len(found.models) > 0 {
			endpoint.Model = found.models[0].ID
		}
	}
	return endpoint, ctx.Err()
}

func (c *Config) readForm(form Connection) (info provider.Info, wanted connection, key string, err error) {
	address, key := strings.TrimSpace(form.BaseURL), strings.TrimSpace(form.Key)
	info, err = findProvider(value{string(form.Provider), "The provider"})
	if err = cmp.Or(err, checkAddress(value{address, "The address"}), checkKey(value{key, "The key"})); err != nil {
		return info, connection{}, "", err
	}
	if holdsSecrets(address) {
		return info, connection{}, "", problem.New(problem.BadSetting,
			"The address is saved as plain text, so it cannot hold a password or a part after “?”. "+
				"Remove that, and enter any key in the key field.")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if current := c.connections[info.ID].baseURL; PublicAddress(current) == PublicAddress(address) {
		// The address in force may have credentials that the form was not shown.
		address = current
	}
	return info, withDefaults(info, address, strings.TrimSpace(form.Model)), key, nil
}
