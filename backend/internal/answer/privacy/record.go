package privacy

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/sharedfile"
)

const (
	fileName = "privacy.json"
	version  = 1
)

// Record is the user's choices for one file or server.
type Record struct {
	Policy
	// Seen is the source as it was when the user chose. The first release did not keep it, so it may be nil.
	Seen *Source `json:"seen,omitempty"`
	// Folder is the app's folder for the source, which holds the record.
	Folder string `json:"-"`
	// Unreadable says why the stored record cannot be used. Such a record shares only names.
	Unreadable error `json:"-"`
}

func (r Record) path() string { return filepath.Join(r.Folder, fileName) }

type stored struct {
	Version int `json:"version"`
	Record
}

// Load reads the record in a folder. It reports false if the user has never chosen.
func Load(folder string) (Record, bool) {
	path := filepath.Join(folder, fileName)
	content, err := os.ReadFile(path)
	if isAbsent(err) {
		return Record{Policy: Policy{Share: Results}, Folder: folder}, false
	}
	var saved stored
	if err != nil || json.Unmarshal(content, &saved) != nil || saved.Version != version || !saved.Share.Valid() {
		saved.Record = Record{Policy: Policy{Share: Schema}, Unreadable: problem.New(problem.BadSetting,
			"The privacy choices in %s cannot be read, so nothing is sent to a model. "+
				"Choose them again under Privacy, or delete that file.", path)}
	}
	saved.Folder = folder
	return saved.Record, true
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// LoadAll reads the record in each folder of a parent folder.
func LoadAll(parent string) (records []Record, err error) {
	folders, err := os.ReadDir(parent)
	if err != nil && !isAbsent(err) {
		return nil, problem.New(problem.BadSetting,
			"Your privacy choices cannot be read (%v), so nothing is sent to a model. "+
				"Check that the app may read that folder.", err)
	}
	for _, folder := range folders {
		if record, found := Load(filepath.Join(parent, folder.Name())); found {
			records = append(records, record)
		}
	}
	return records, nil
}

// Update changes the record in a folder, without losing a change that another program makes at the same time.
// The record that change is given may be Unreadable. Nothing is stored unless change clears that error.
func Update(folder string, change func(*Record)) error {
	path := filepath.Join(folder, fileName)
	unlock, err := sharedfile.Lock(path)
	if err != nil {
		return unsaved(err)
	}
	defer unlock()
	record, _ := Load(folder)
	change(&record)
	if record.Unreadable != nil {
		return record.Unreadable
	}
	if !record.Share.Valid() {
		return problem.New(problem.BadSetting, "What is shared must be schema, samples or results.")
	}
	record.Policy = record.With(Policy{Share: Results})
	content, err := json.MarshalIndent(stored{version, record}, "", "  ")
	if err == nil {
		err = sharedfile.Replace(path, append(content, '\n'))
	}
	if err != nil {
		return unsaved(err)
	}
	return nil
}

// Save stores the record in place of whatever was in its folder.
func (r Record) Save() error { return Update(r.Folder, func(old *Record) { *old = r }) }

// Inherit adds the choices that were made for an earlier version of the source, which now has the given name. What
// the user saw then comes along, so a column that has been lost since still raises a doubt.
func (r *Record) Inherit(earlier Record, now Source) {
	r.Policy = r.With(earlier.Policy)
	if earlier.Seen == nil {
		r.Seen = nil
		return
	}
	now.Tables = slices.Clone(earlier.Seen.Tables)
	if r.Seen != nil {
		for _, table := range r.Seen.Tables {
			if now.named(table.Name) == nil {
				now.Tables = append(now.Tables, table)
			}
		}
	}
	r.Seen = &now
}

func unsaved(cause error) error {
	return problem.New(problem.BadSetting,
		"The privacy choices could not be saved (%v). "+
			"Check that the disk has room, and that the app may write there.", cause)
}
