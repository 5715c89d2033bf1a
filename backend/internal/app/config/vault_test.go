package config_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/app/config"
)

const briefly = 20 * time.Millisecond

func TestASavedKeyBecomesUsableAfterALateUnlock(t *testing.T) {
	m := newMachine(t, nil)
	save(t, m.restart(), openAI("k"))
	before, _ := m.keyring.counts()
	m.patience = briefly
	m.keyring.prompt.Lock()

	c := m.restart()
	wantNoModel(t, c, "locked")
	// With this much patience, a second full wait would hang the test.
	c.WaitForKeyring(time.Hour)
	if settings := c.Settings(t.Context()); settings.Ready || !strings.Contains(settings.Notice, "locked") {
		t.Errorf("settings = %+v", settings)
	}

	m.keyring.prompt.Unlock()
	eventually(t, "the notice goes", func() bool { return c.Notice() == "" })
	wantEndpoint(t, c, openAIByKey+"k")
	if after, _ := m.keyring.counts(); after != before+1 {
		t.Errorf("the user saw %d prompts", after-before)
	}
}

func TestAKeyEnteredWhileLockedIsStoredAfterALateUnlock(t *testing.T) {
	m := newMachine(t, nil)
	m.patience = briefly
	m.keyring.prompt.Lock()
	c := m.restart()
	settings := save(t, c, openAI("k"))
	if !settings.Ready || formOf(settings, "openai").Key != config.KeyInMemory ||
		!strings.Contains(settings.Notice, "until the app closes") {
		t.Errorf("settings = %+v", settings)
	}

	m.keyring.prompt.Unlock()
	eventually(t, "the key is recorded", func() bool {
		return strings.Contains(m.read(m.settingsFile()), "key_address")
	})
	m.patience = time.Minute
	wantEndpoint(t, m.restart(), openAIByKey+"k")
}

func TestAKeyForgottenWhileLockedStaysForgotten(t *testing.T) {
	m := newMachine(t, nil)
	save(t, m.restart(), openAI("old"))
	m.patience = briefly
	m.keyring.prompt.Lock()
	c := m.restart()
	save(t, c, openAI("new"))
	if settings, err := c.ForgetKey(t.Context(), "openai"); err != nil || settings.Ready ||
		!strings.Contains(settings.Notice, "could not be removed") {
		t.Errorf("got %+v, %v", settings, err)
	}

	m.keyring.prompt.Unlock()
	eventually(t, "the notice goes", func() bool { return c.Notice() == "" })
	if _, secrets := m.keyring.counts(); secrets > 0 {
		t.Error("the key is still in the keyring")
	}
	wantNoModel(t, c, "needs an API key")
	wantNoModel(t, m.restart(), "needs an API key")
}

func TestAKeyringThatRefusedIsAskedAgain(t *testing.T) {
	m := newMachine(t, nil)
	m.keyring.fail(errors.New("prompt dismissed"))
	c := m.restart()
	save(t, c, openAI("k"))
	m.keyring.fail(nil)
	save(t, c, openAI(""))
	eventually(t, "the key is recorded", func() bool {
		return strings.Contains(m.read(m.settingsFile()), "key_address")
	})

	m.keyring.fail(errors.New("prompt dismissed"))
	c = m.restart()
	wantNoModel(t, c, "locked")
	m.keyring.fail(nil)
	eventually(t, "the key is read", func() bool { return c.Settings(t.Context()).Ready })
}

func TestCancellingEndsTheWaitForTheKeyring(t *testing.T) {
	m := newMachine(t, nil)
	save(t, m.restart(), openAI("k"))
	m.keyring.prompt.Lock()
	defer m.keyring.prompt.Unlock()
	ctx, cancel := context.WithTimeout(t.Context(), briefly)
	defer cancel()
	if _, err := m.restart().Endpoint(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
