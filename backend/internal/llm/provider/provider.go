// Package provider talks to hosted and local models through openai-go. It is the
// only package that knows the SDK or any provider's quirks.
package provider

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
)

// ID names a provider in flags, variables and saved settings.
type ID string

// The providers.
const (
	OpenRouter ID = "openrouter"
	OpenAI     ID = "openai"
	Gemini     ID = "gemini"
	Anthropic  ID = "anthropic"
	Local      ID = "local" // any OpenAI-compatible server of the user's own
	// Builtin is the model that the app runs itself. A Client speaks to it as to Local.
	Builtin ID = "builtin"
)

// Info holds a provider's defaults.
type Info struct {
	ID           ID
	Name         string
	BaseURL      string
	DefaultModel string
	NeedsKey     bool
}

// All returns the providers in the order in which they are offered.
func All() []Info {
	return []Info{
		{OpenRouter, "OpenRouter", "https://openrouter.ai/api/v1", "openai/gpt-5.4-mini", true},
		{OpenAI, "OpenAI", "https://api.openai.com/v1", "gpt-5.4-mini", true},
		{Gemini, "Gemini", "https://generativelanguage.googleapis.com/v1beta/openai", "gemini-3.8-flash", true},
		{Anthropic, "Anthropic", "https://api.anthropic.com/v1", "claude-sonnet-5-5", true},
		{Local, "Local server", "http://localhost:1234/v1", "", false},
		{Builtin, "On this computer", "", "", false},
	}
}

// Find returns the provider with the given ID.
func Find(id ID) (Info, bool) {
	all := All()
	i := slices.IndexFunc(all, func(info Info) bool { return info.ID == id })
	if i < 0 {
		return Info{}, false
	}
	return all[i], true
}

// Endpoint is a model and the way to reach it. Printed or encoded, it shows
// neither the key nor any credentials in BaseURL.
type Endpoint struct {
	Provider ID
	BaseURL  string
	Model    string
	Key      string
	// SiteURL and AppName credit an app on OpenRouter, and go nowhere else.
	SiteURL string
	AppName string
}

// IsLocal reports whether the model is the built-in one, or on a server of the user's own.
func (e Endpoint) IsLocal() bool { return e.Provider == Local || e.Provider == Builtin }

func (e Endpoint) String() string {
	return fmt.Sprintf("%s model %q at %s", e.Provider, e.Model, e.host())
}

// Format makes every verb, %#v and %d included, print what String does.
func (e Endpoint) Format(state fmt.State, _ rune) {
	_, _ = fmt.Fprint(state, e.String())
}

// MarshalJSON encodes what String prints.
func (e Endpoint) MarshalJSON() ([]byte, error) {
	return json.Marshal(e.String())
}

// host is the only part of the address that is safe to show: gateways put
// secrets in the user name, the query and even the path.
func (e Endpoint) host() string {
	address, err := url.Parse(e.BaseURL)
	if err != nil || address.Host == "" {
		return "an invalid address"
	}
	return address.Host
}
