package config

import "time"

// UseKeyring replaces the system keyring, and the time that it is given.
func (c *Config) UseKeyring(store secretStore, patience time.Duration) {
	c.keys.store, c.keys.patience = store, patience
}

// WaitForKeyring changes only the time, which is safe while a call is under way.
func (c *Config) WaitForKeyring(patience time.Duration) { c.keys.patience = patience }
