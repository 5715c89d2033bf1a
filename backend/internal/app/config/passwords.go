package config

import (
	"context"

	"sqlqueryagent/backend/internal/llm/provider"
)

// passwordEntry names a server's password in the keyring, where it lies beside the providers' keys. The name
// is the server's whole URL, so that the password goes to no other server.
func passwordEntry(link string) provider.ID { return provider.ID(link) }

// Password returns the password that is held or saved for a server, or "".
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

// HoldPassword keeps a server's password in memory only.
func (c *Config) HoldPassword(link, password string) { c.passwords.Store(link, password) }

// SavePassword keeps a server's password in memory, and reports whether the keyring took it too.
func (c *Config) SavePassword(ctx context.Context, link, password string) bool {
	c.HoldPassword(link, password)
	c.keys.wait(ctx, c.keys.put(passwordEntry(link), link, password))
	held, _ := c.keys.peek(passwordEntry(link))
	return held.stored
}

// ForgetPassword removes a server's password from memory and from the keyring.
func (c *Config) ForgetPassword(ctx context.Context, link string) {
	c.passwords.Delete(link)
	c.keys.wait(ctx, c.keys.forget(passwordEntry(link), false))
}
