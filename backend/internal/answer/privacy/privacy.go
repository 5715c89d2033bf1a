// Package privacy holds what a user lets a model see of one database.
package privacy

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/sharedfile"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/source"
)

// Level is how much is shared with a model. Each level includes those before it.
type Level string

// The levels.
const (
	Schema  Level = "schema"
	Samples Level = "samples"
	Results Level = "results"
)

var tags = map[Level]llm.Tag{Schema: llm.Schema, Samples: llm.Sample, Results: llm.Result}

// Valid reports whether l is one of the levels.
func (l Level) Valid() bool { return tags[l] != llm.Words }

// Tag is the most revealing tag that the level lets through.
func (l Level) Tag() llm.Tag { return tags[l] }

// Policy is the user's choices for one database: how much is shared, and which columns are hidden.
type Policy struct {
	Share  Level               `json:"share"`
	Hidden []source.ColumnName `json:"hidden"`
}

// Equal reports whether two policies are the same.
func (p Policy) Equal(other Policy) bool {
	return p.Share == other.Share && slices.Equal(p.Hidden, other.Hidden)
}

const version = 1

type stored struct {
	Version int `json:"version"`
	Policy
}

// Load reads a stored policy. With no file, everything is shared. A file that cannot be used is an error,
// so that nothing is shared against the user's choice.
func Load(path string) (Policy, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Policy{Share: Results}, nil
	}
	var saved stored
	if err != nil || json.Unmarshal(content, &saved) != nil || saved.Version != version || !saved.Share.Valid() {
		return Policy{}, problem.New(problem.BadSetting,
			"This database’s privacy choices in %s cannot be read, so nothing is sent to a model. "+
				"Choose them again under Privacy, or delete that file.", path)
	}
	return saved.Policy, nil
}

// Save stores the policy in place of whatever was there, even a file that cannot be used.
func (p Policy) Save(path string) error {
	unlock, err := sharedfile.Lock(path)
	if err != nil {
		return unsaved(err)
	}
	defer unlock()
	return p.write(path)
}

// Update changes the stored policy, without losing a change that another program makes at the same time.
// It fails where Load does.
func Update(path string, change func(*Policy)) error {
	unlock, err := sharedfile.Lock(path)
	if err != nil {
		return unsaved(err)
	}
	defer unlock()
	policy, err := Load(path)
	if err != nil {
		return err
	}
	change(&policy)
	return policy.write(path)
}

func (p Policy) write(path string) error {
	if !p.Share.Valid() {
		return problem.New(problem.BadSetting, "What is shared must be schema, samples or results.")
	}
	content, err := json.MarshalIndent(stored{version, p}, "", "  ")
	if err == nil {
		err = sharedfile.Replace(path, append(content, '\n'))
	}
	if err != nil {
		return unsaved(err)
	}
	return nil
}

func unsaved(cause error) error {
	return problem.New(problem.BadSetting,
		"The privacy choices could not be saved (%v), and are unchanged. "+
			"Check that the disk has room, and that the app may write there.", cause)
}
