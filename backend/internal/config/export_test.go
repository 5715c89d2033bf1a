package config

import "time"

// UseKeyring replaces the system keyring, and the time that it is given.
func (c *Config) UseKeyring(store secretStore, patience time.Duration) {
	c.keys.store, c.keys.patience = store, patience
}
