package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
	"time"

	"sqlqueryagent/backend/internal/base/sharedfile"
	"sqlqueryagent/backend/internal/llm/provider"
)

const savedVersion = 1

// maxTimeoutSeconds is a day.
const maxTimeoutSeconds = 86400

// savedSettings is the content of settings.json. It holds no secrets.
type savedSettings struct {
	Version        int                           `json:"version"`
	Provider       provider.ID                   `json:"provider,omitempty"`
	Providers      map[provider.ID]savedProvider `json:"providers,omitempty"`
	Mode           string                        `json:"mode,omitempty"`
	TimeoutSeconds float64                       `json:"timeout_seconds,omitempty"`
	MaxRetries     *int                          `json:"max_retries,omitempty"`
	MaxRows        int                           `json:"max_rows,omitempty"`
	Planner        Planner                       `json:"planner,omitzero"`
	Copies         Copies                        `json:"fast_copies,omitzero"`
}

type savedProvider struct {
	BaseURL string `json:"base_url,omitempty"`
	Model   string `json:"model,omitempty"`
	// KeyAddress says that the keyring has a key for that address. Without it the
	// keyring is not asked, which spares the user a prompt to unlock it.
	KeyAddress string `json:"key_address,omitempty"`
}

type savedFile struct {
	path     string
	settings savedSettings
	// unusable means that a file is there, and must not be overwritten.
	unusable bool
	// backup is the path that an unusable file was moved to.
	backup string
	notice string
}

func readSaved(path string) savedFile {
	empty := savedSettings{Version: savedVersion, Providers: map[provider.ID]savedProvider{}}
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return savedFile{path: path, settings: empty}
	}
	var settings savedSettings
	var trouble string
	switch decodeErr := json.Unmarshal(content, &settings); {
	case err != nil:
		trouble = "cannot be read"
	case settings.Version > savedVersion:
		trouble = "come from a newer version of this app"
	case decodeErr != nil || !settings.valid():
		trouble = "are damaged"
	default:
		if settings.Providers == nil {
			settings.Providers = empty.Providers
		}
		return savedFile{path: path, settings: settings}
	}
	return savedFile{path: path, settings: empty, unusable: true, notice: fmt.Sprintf(
		"The saved settings in %s %s, so they are not in use. "+
			"If you save new ones, that file is kept under another name.", path, trouble)}
}

func (s savedSettings) valid() bool {
	for _, saved := range s.Providers {
		if checkAddress(value{text: saved.BaseURL}) != nil {
			return false
		}
	}
	_, known := provider.Find(s.Provider)
	limitsValid := s.TimeoutSeconds >= 0 && s.TimeoutSeconds <= maxTimeoutSeconds && s.MaxRows >= 0 &&
		(s.MaxRetries == nil || *s.MaxRetries >= 0) && s.Copies.BudgetGB >= 0 && s.Copies.BudgetGB <= maxBudgetGB
	return s.Version == savedVersion && (known || s.Provider == "") && isMode(cmp.Or(s.Mode, defaultMode)) &&
		s.Planner.valid() && limitsValid
}

// update applies a change to what is on disk now, which another window may have written.
// A failure becomes the notice, since the change still holds for this process.
func (f *savedFile) update(change func(*savedSettings)) {
	unlock, err := sharedfile.Lock(f.path)
	if err == nil {
		defer unlock()
	}
	current := readSaved(f.path)
	change(&current.settings)
	f.settings = current.settings
	if err == nil && current.unusable {
		backup := f.path + time.Now().Format(".20060102-150405.000.bak")
		if err = os.Rename(f.path, backup); err == nil {
			f.backup = backup
		}
	}
	if err == nil {
		err = writeAtomically(f.path, current.settings)
	}
	switch {
	case err != nil:
		f.notice = fmt.Sprintf("The settings could not be saved (%v), so they last only until the app closes.", err)
	case f.backup != "":
		f.notice = fmt.Sprintf("The earlier settings could not be used, and are kept in %s.", f.backup)
	default:
		f.notice = ""
	}
}

func writeAtomically(path string, settings savedSettings) error {
	content, err := json.MarshalIndent(settings, "", "  ")
	if err != nil {
		return err
	}
	return sharedfile.Replace(path, append(content, '\n'))
}
