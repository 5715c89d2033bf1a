package provider

import "time"

// SetPatience shortens the silences that c tolerates, before and after the first text.
func (c *Client) SetPatience(beforeText, afterText time.Duration) {
	c.timing.beforeText, c.timing.afterText, c.timing.afterEnd = beforeText, afterText, afterText
}

// SetBackoff sets the pause before the first retry.
func (c *Client) SetBackoff(pause time.Duration) { c.timing.backoff = pause }
