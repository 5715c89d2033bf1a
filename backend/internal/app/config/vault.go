package config

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/zalando/go-keyring"

	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/llm/provider"
)

const (
	keyringPatience = 3 * time.Second
	// keyringGlance is the short wait for a keyring that has failed before. A keyring that has since
	// recovered answers within it.
	keyringGlance = 250 * time.Millisecond
)

// secretStore is the part of the system keyring that the vault uses. A call blocks for
// as long as a prompt to unlock it is open, and cannot be cancelled.
type secretStore interface {
	Get(service, user string) (string, error)
	Set(service, user, secret string) error
	Delete(service, user string) error
}

type systemKeyring struct{}

func (systemKeyring) Get(service, user string) (string, error) { return keyring.Get(service, user) }
func (systemKeyring) Set(service, user, secret string) error {
	return keyring.Set(service, user, secret)
}
func (systemKeyring) Delete(service, user string) error { return keyring.Delete(service, user) }

// heldKey is a provider's key. The keyring keeps the address with it, so that not even
// an edit to the saved settings can send the key elsewhere.
type heldKey struct {
	Address string `json:"address"`
	Key     string `json:"key"`
	// entered marks a key that was typed in this process. Such a key outranks the environment's.
	entered bool
	stored  bool
	// stranded marks a forgotten key that the keyring has yet to delete.
	stranded bool
}

// vault holds keys in memory, in front of the keyring. Calls to the keyring run one at
// a time, so that there is one prompt at most, and carry on after the caller has
// stopped waiting, so that a late unlock still counts.
type vault struct {
	store    secretStore
	patience time.Duration

	mu sync.Mutex
	// In held, an empty key means that the keyring is known to have none.
	held map[provider.ID]*heldKey
	// reads holds the reads from the keyring that are under way.
	reads map[provider.ID]chan struct{}
	// lastCall is closed when the queue of calls is empty.
	lastCall chan struct{}
	// failing is set when the last call failed, or is overdue.
	failing bool
}

func newVault() *vault {
	idle := make(chan struct{})
	close(idle)
	return &vault{
		store: systemKeyring{}, patience: keyringPatience, lastCall: idle,
		held: map[provider.ID]*heldKey{}, reads: map[provider.ID]chan struct{}{},
	}
}

// peek returns the key that is in memory. It reports false if the keyring would have to be asked.
func (v *vault) peek(id provider.ID) (heldKey, bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if held := v.held[id]; held != nil {
		return *held, true
	}
	return heldKey{}, false
}

// load brings a provider's key into memory, if the keyring gives it in time.
func (v *vault) load(ctx context.Context, id provider.ID) {
	v.mu.Lock()
	done := v.reads[id]
	if done == nil {
		var secret string
		done = v.enqueue(func() (err error) {
			secret, err = v.store.Get(appName, string(id))
			return err
		}, func(ok bool) {
			delete(v.reads, id)
			if ok && v.held[id] == nil {
				v.held[id] = &heldKey{stored: true}
				// An entry that is not the expected JSON counts as no key.
				_ = json.Unmarshal([]byte(secret), v.held[id])
			}
		})
		v.reads[id] = done
	}
	v.mu.Unlock()
	v.wait(ctx, done)
}

// put makes a key usable at once. The channel closes when the keyring has answered.
func (v *vault) put(id provider.ID, address, key string) <-chan struct{} {
	held := &heldKey{Address: address, Key: key, entered: true}
	// Encoding two strings cannot fail.
	secret, _ := json.Marshal(held)
	v.mu.Lock()
	defer v.mu.Unlock()
	v.held[id] = held
	return v.enqueue(
		func() error { return v.store.Set(appName, string(id), string(secret)) },
		func(ok bool) { held.stored = ok })
}

// forget makes a key unusable at once. The channel closes when the keyring has answered.
func (v *vault) forget(id provider.ID, inKeyring bool) <-chan struct{} {
	v.mu.Lock()
	defer v.mu.Unlock()
	gone := &heldKey{stranded: inKeyring || v.held[id] != nil && v.held[id].stranded}
	v.held[id] = gone
	return v.enqueue(
		func() error { return v.store.Delete(appName, string(id)) },
		func(ok bool) { gone.stranded = gone.stranded && !ok })
}

// enqueue runs call after all earlier ones, and then settle with v.mu held.
// The caller holds v.mu.
func (v *vault) enqueue(call func() error, settle func(ok bool)) chan struct{} {
	previous, done := v.lastCall, make(chan struct{})
	v.lastCall = done
	go func() {
		<-previous
		err := func() (err error) {
			defer applog.Recover(&err)
			return call()
		}()
		v.mu.Lock()
		defer v.mu.Unlock()
		v.failing = err != nil && !errors.Is(err, keyring.ErrNotFound)
		settle(!v.failing)
		close(done)
	}()
	return done
}

// wait waits for a call to the keyring, up to a limit. The limit is short while the keyring is failing.
func (v *vault) wait(ctx context.Context, done <-chan struct{}) {
	v.mu.Lock()
	patience := v.patience
	if v.failing {
		patience = min(patience, keyringGlance)
	}
	v.mu.Unlock()
	select {
	case <-done:
	case <-ctx.Done():
	case <-time.After(patience):
		v.mu.Lock()
		defer v.mu.Unlock()
		select {
		case <-v.lastCall:
		default:
			v.failing = true
		}
	}
}

func (v *vault) notice() string {
	v.mu.Lock()
	defer v.mu.Unlock()
	var inMemory, stranded bool
	for _, held := range v.held {
		inMemory = inMemory || held.Key != "" && !held.stored
		stranded = stranded || held.stranded
	}
	const trouble = "The system keyring is locked or not available, so "
	switch {
	case inMemory:
		return trouble + "your key is held only until the app closes."
	case stranded:
		return trouble + "the forgotten key could not be removed from it. The app no longer uses that key."
	case v.failing:
		return trouble + "keys cannot be read from it or saved. A key that you enter is held until the app closes."
	default:
		return ""
	}
}
