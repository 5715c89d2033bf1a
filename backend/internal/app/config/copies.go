package config

import (
	"cmp"

	"sqlqueryagent/backend/internal/base/problem"
)

const defaultBudgetGB, maxBudgetGB = 10, 100_000

// Copies are the settings for fast copies.
type Copies struct {
	Off bool `json:"off"`
	// BudgetGB is the disk space that all the copies may take.
	BudgetGB float64 `json:"budget_gb"`
}

// Budget is in bytes, and is zero while copies are off.
func (c Copies) Budget() int64 {
	if c.Off {
		return 0
	}
	return int64(c.BudgetGB * 1e9)
}

func resolveCopies(env environment, saved Copies) (Copies, error) {
	on, err := switchedOn(env.get("SQL_AGENT_FAST_COPIES"), !saved.Off)
	return Copies{!on, cmp.Or(saved.BudgetGB, defaultBudgetGB)}, err
}

// Copies returns the settings now in force.
func (c *Config) Copies() Copies {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.copies
}

// SaveCopies puts the settings into force at once, and keeps them for later runs.
func (c *Config) SaveCopies(settings Copies) error {
	if settings.BudgetGB <= 0 || settings.BudgetGB > maxBudgetGB {
		return problem.New(problem.BadSetting,
			"The space for fast copies must be more than 0 GB and at most %d.", maxBudgetGB)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.copies = settings
	c.saved.update(func(saved *savedSettings) { saved.Copies = settings })
	return nil
}
