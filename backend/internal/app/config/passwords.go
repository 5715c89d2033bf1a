package config

import (
	"context"

	"sqlqueryagent/backend/internal/llm/provider"
)

// A server's password lies in the keyring beside the providers' keys, under the server's whole URL, so that it goes to no other.
func passwordEntry(link string) provider.ID { return provider.ID(link) }

// Password returns the one that is held or saved for a server, or "".
func (c *Config) Password(ctx context.Context, link string) string {
	if given, has := c.passwords.Load(link); has {
		return given.(string)
	}
	if _, known := c.keys.peek(passwordEntry(link)); !known {
		c.keys.load(ctx, passwordEntry(link))
	}
	held, _ := c.keys.peek(passwordEntry(link))
	return held.Key
}

// HoldPassword keeps one in memory alone.
func (c *Config) HoldPassword(link, password string) { c.passwords.Store(link, password) }

// SavePassword holds one, and reports whether the keyring took it too.
func (c *Config) SavePassword(ctx context.Context, link, password string) bool {
	c.HoldPassword(link, password)
	c.keys.wait(ctx, c.keys.put(passwordEntry(link), link, password))
	held, _ := c.keys.peek(passwordEntry(link))
	return held.stored
}

// ForgetPassword removes one from memory and from the keyring.
func (c *Config) ForgetPassword(ctx context.Context, link string) {
	c.passwords.Delete(link)
	c.keys.wait(ctx, c.keys.forget(passwordEntry(link), false))
}
