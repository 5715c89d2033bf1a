package config_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/testing/keyringtest"
)

const launchVariable = "CONFIG_TEST_LAUNCH"

// launches are runs of the app against the real keyring. Each takes a process of its
// own, because a process keeps its first connection to the session bus.
var launches = map[string]func(*testing.T, *config.Config){
	"save": func(t *testing.T, c *config.Config) {
		if settings := save(t, c, openAI("k")); formOf(settings, "openai").Key != config.KeyInKeyring ||
			settings.Notice != "" {
			t.Errorf("settings = %+v", settings)
		}
	},
	"find": func(t *testing.T, c *config.Config) { wantEndpoint(t, c, openAIByKey+"k") },
	"forget": func(t *testing.T, c *config.Config) {
		if settings, err := c.ForgetKey(t.Context(), "openai"); err != nil || settings.Notice != "" {
			t.Errorf("got %+v, %v", settings, err)
		}
	},
	"find none":   func(t *testing.T, c *config.Config) { wantNoModel(t, c, "needs an API key") },
	"find locked": func(t *testing.T, c *config.Config) { wantNoModel(t, c, "locked") },
	"hold in memory": func(t *testing.T, c *config.Config) {
		settings := save(t, c, openAI("held"))
		if formOf(settings, "openai").Key != config.KeyInMemory || !strings.Contains(settings.Notice, "keyring") {
			t.Errorf("settings = %+v", settings)
		}
		wantEndpoint(t, c, openAIByKey+"held")
	},
}

func launch(t *testing.T, env []string, names ...string) {
	t.Helper()
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		child := exec.CommandContext(t.Context(), program, "-test.run=^TestRealKeyring$", "-test.timeout=1m")
		child.Env = append(append(os.Environ(), launchVariable+"="+name), env...)
		if output, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", name, err, output)
		}
	}
}

func TestRealKeyring(t *testing.T) {
	if name := os.Getenv(launchVariable); name != "" {
		c, err := config.Load(config.Overrides{})
		if err != nil {
			t.Fatal(err)
		}
		launches[name](t, c)
		return
	}
	t.Run("unlocked", func(t *testing.T) {
		m, keyring := newMachine(t, nil), keyringtest.Start(t)
		launch(t, keyring.Env, "save", "find")
		withKey := m.read(m.settingsFile())
		launch(t, keyring.Env, "forget")
		// The settings again say that there is a key, so that the keyring itself is asked.
		m.write(m.settingsFile(), withKey)
		launch(t, keyring.Env, "find none")
	})
	t.Run("locked", func(t *testing.T) {
		newMachine(t, nil)
		keyring := keyringtest.Start(t)
		launch(t, keyring.Env, "save")
		keyring.Lock()
		launch(t, keyring.Env, "find locked", "hold in memory")
	})
	t.Run("absent", func(t *testing.T) {
		newMachine(t, nil)
		launch(t, keyringtest.Absent(t), "hold in memory", "find none")
	})
}
