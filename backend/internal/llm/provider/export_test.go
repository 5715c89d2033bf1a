package provider

import (
	"time"

	"sqlqueryagent/backend/internal/llm"
)

// SetPatience shortens the silences that c tolerates, before and after the first text.
func (c *Client) SetPatience(beforeText, afterText time.Duration) {
	c.timing.beforeText, c.timing.perToken = beforeText, 0
	c.timing.afterText, c.timing.afterEnd = afterText, afterText
}

// PatienceFor is the silence that c tolerates before the first text of its reply to request.
func (c *Client) PatienceFor(request llm.Request) time.Duration { return c.timing.forPrompt(request) }

// SetWatch sets how often c reports a silence, and how long a silent server has to show that it is alive.
func (c *Client) SetWatch(notice, pulse time.Duration) {
	c.timing.notice, c.timing.pulse = notice, pulse
}

// SetBackoff sets the pause before the first retry.
func (c *Client) SetBackoff(pause time.Duration) { c.timing.backoff = pause }
