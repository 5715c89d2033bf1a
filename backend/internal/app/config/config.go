// Package config settles what the app runs with. From strongest to weakest: what was
// saved in the window since the process started, flags, the environment, .env in the
// working folder, saved settings and the keyring, and defaults.
package config

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/llm/provider"
	"sqlqueryagent/backend/internal/source/sheet"
)

// appName names the app's folders and its entries in the keyring.
const appName = "sql-query-agent"

const (
	defaultMaxRows    = 100
	defaultMaxRetries = 5
	defaultTimeout    = 30 * time.Second
	defaultMode       = "auto"
)

// Overrides holds the flags. A zero value means that the flag was not given.
type Overrides struct {
	Database, Provider, Model, BaseURL, Mode string
	MaxRows                                  int
	MaxRetries                               *int
	Timeout                                  time.Duration

	PlannerProvider, PlannerModel, PlannerBaseURL string
	MaxSteps                                      int

	MemoryFile, AuditLog, Share  string
	Definitions                  string
	Hide                         []string
	NoMemory, DryRun, IncludeAll bool

	// Added are further sources to join to Database, and Reading says how to read the spreadsheets among them all.
	Added   []string
	Reading sheet.Choices
	// ReadingFile names a file of choices, which those in Reading outrank.
	ReadingFile string
}

// Limits bounds the work done for one question.
type Limits struct {
	MaxRows    int
	MaxRetries int
	// Timeout is for one query.
	Timeout time.Duration
	// Mode is "auto", "agent" or "direct".
	Mode string
}

// Config is safe for concurrent use.
type Config struct {
	// These do not change after Load.
	named             string
	env               environment
	cacheDir, dataDir string
	home              string
	localServers      []string
	// given holds the keys that the environment gives.
	given  map[provider.ID]credential
	keys   *vault
	extras Extras
	// passwords holds the servers' passwords that were given since the process started, by URL.
	passwords sync.Map

	mu          sync.Mutex
	limits      Limits
	planner     Planner
	copies      Copies
	choice      choice
	connections map[provider.ID]connection
	saved       savedFile
}

// Load reads the environment, .env and the saved settings, but neither the network nor
// the keyring. It fails with problem.BadSetting. Unusable saved settings are not a
// failure: see Notice.
func Load(flags Overrides) (*Config, error) {
	env, err := readEnvironment()
	if err != nil {
		return nil, err
	}
	c := &Config{named: flags.Database, env: env, keys: newVault()}
	if c.cacheDir, c.dataDir, err = folders(env); err != nil {
		return nil, err
	}
	if env.get("SQL_AGENT_HOME").text != "" {
		c.home = c.dataDir
	}
	c.saved = readSaved(filepath.Join(c.dataDir, "settings.json"))
	if c.limits, err = resolveLimits(flags, env, c.saved.settings); err != nil {
		return nil, err
	}
	if c.planner, err = resolvePlanner(flags, env, c.saved.settings.Planner); err != nil {
		return nil, err
	}
	if c.copies, err = resolveCopies(env, c.saved.settings.Copies); err != nil {
		return nil, err
	}
	if c.extras, err = resolveExtras(flags, env); err != nil {
		return nil, err
	}
	if err := c.resolveProviders(flags); err != nil {
		return nil, err
	}
	return c, nil
}

// CacheDir is for files that can be made again. It may not exist yet.
func (c *Config) CacheDir() string { return c.cacheDir }

// DataDir is for files that must last. It may not exist yet.
func (c *Config) DataDir() string { return c.dataDir }

// Home is the folder that SQL_AGENT_HOME names, or is empty.
func (c *Config) Home() string { return c.home }

// Limits returns the limits now in force.
func (c *Config) Limits() Limits {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.limits
}

// Notice says what is amiss with the saved settings or the keyring, as far as is
// known without asking the keyring. It is usually empty.
func (c *Config) Notice() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return strings.TrimSpace(c.saved.notice + " " + c.keys.notice())
}

func folders(env environment) (cache, data string, err error) {
	if home := env.get("SQL_AGENT_HOME"); home.text != "" {
		if data, err = filepath.Abs(expandHome(home.text)); err != nil {
			return "", "", problem.New(problem.BadSetting, "%s is not a usable folder: %v.", home.source, err)
		}
		return filepath.Join(data, "cache"), data, nil
	}
	cache, cacheErr := os.UserCacheDir()
	data, dataErr := os.UserConfigDir()
	if err := cmp.Or(cacheErr, dataErr); err != nil {
		return "", "", problem.New(problem.BadSetting,
			"There is no folder for the app's own files (%v). Set SQL_AGENT_HOME to one.", err)
	}
	return filepath.Join(cache, appName), filepath.Join(data, appName), nil
}

func resolveLimits(flags Overrides, env environment, saved savedSettings) (Limits, error) {
	limits := Limits{
		MaxRows:    cmp.Or(flags.MaxRows, saved.MaxRows, defaultMaxRows),
		MaxRetries: *cmp.Or(flags.MaxRetries, saved.MaxRetries, new(defaultMaxRetries)),
		Timeout:    cmp.Or(flags.Timeout, seconds(saved.TimeoutSeconds), defaultTimeout),
		Mode:       cmp.Or(flags.Mode, saved.Mode, defaultMode),
	}
	if rows := env.get("SQL_AGENT_MAX_ROWS"); rows.text != "" && flags.MaxRows == 0 {
		var err error
		if limits.MaxRows, err = strconv.Atoi(rows.text); err != nil || limits.MaxRows < 1 {
			return Limits{}, problem.New(problem.BadSetting, "%s must be a whole number, 1 or more.", rows.source)
		}
	}
	switch {
	case limits.MaxRows < 1:
		return Limits{}, problem.New(problem.BadSetting, "--max-rows must be 1 or more.")
	case limits.MaxRetries < 0:
		return Limits{}, problem.New(problem.BadSetting, "--max-retries must be 0 or more.")
	case limits.Timeout < 0:
		return Limits{}, problem.New(problem.BadSetting, "--timeout must be more than 0 seconds.")
	case !isMode(limits.Mode):
		return Limits{}, problem.New(problem.BadSetting, "--mode must be auto, agent or direct.")
	}
	return limits, nil
}

func isMode(mode string) bool {
	return slices.Contains([]string{"auto", "agent", "direct"}, mode)
}

func seconds(count float64) time.Duration {
	return time.Duration(count * float64(time.Second))
}
