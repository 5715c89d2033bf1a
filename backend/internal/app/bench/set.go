// Package bench scores the agent on a set of questions whose answers are known.
package bench

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/problem"
)

// Question is one line of a question set.
type Question struct {
	ID       string `json:"id"`
	Database string `json:"db"`
	Text     string `json:"question"`
	// Evidence is an expert's hint, which is asked along with the question.
	Evidence string `json:"evidence"`
	// SQL is empty for a question that the database cannot answer.
	SQL          string   `json:"sql"`
	Alternatives []string `json:"sql_alternatives"`
}

// Set is a folder with questions.jsonl and db/<name>.sqlite.
type Set struct {
	Dir       string
	Questions []Question
	// Definitions names a file of definitions for every database. If it is empty, each has its own or none.
	Definitions string
}

// Load reads a set. The path is the set's folder, or a file of questions in that folder.
func Load(path string) (*Set, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, "questions.jsonl")
	}
	set, seen := &Set{Dir: filepath.Dir(path)}, map[string]bool{}
	err := readLines(path, func(line []byte) error {
		var q Question
		switch err := json.Unmarshal(line, &q); {
		case err != nil:
			return err
		case q.ID == "" || q.Database == "" || q.Text == "":
			return fmt.Errorf("it needs %q, %q and %q", "id", "db", "question")
		case seen[q.ID]:
			return fmt.Errorf("the id %q is used twice", q.ID)
		}
		set.Questions, seen[q.ID] = append(set.Questions, q), true
		return nil
	})
	if err == nil && len(set.Questions) == 0 {
		err = fmt.Errorf("%s is empty", path)
	}
	if err != nil {
		return nil, problem.New(problem.BadInput,
			"The questions could not be read: %v. "+
				"Name a folder that has questions.jsonl, with one JSON object on each line, and db/.", err)
	}
	return set, nil
}

const maxLineBytes = 16 << 20

// readLines passes on each line that is not blank.
func readLines(path string, take func(line []byte) error) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	lines := bufio.NewScanner(bytes.NewReader(bytes.TrimPrefix(content, []byte("\uFEFF"))))
	lines.Buffer(nil, maxLineBytes)
	for number := 1; lines.Scan(); number++ {
		if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 {
			if err := take(line); err != nil {
				return fmt.Errorf("line %d of %s: %w", number, path, err)
			}
		}
	}
	return lines.Err()
}

// DatabasePath is where a question's database is.
func (s *Set) DatabasePath(q Question) string {
	return filepath.Join(s.Dir, "db", q.Database+".sqlite")
}

// Keep narrows the set to the questions whose ids a file lists, one on each line.
func (s *Set) Keep(idsFile string) error {
	var kept []Question
	err := readLines(idsFile, func(line []byte) error {
		isIt := func(q Question) bool { return q.ID == string(line) }
		at := slices.IndexFunc(s.Questions, isIt)
		if at < 0 {
			return fmt.Errorf("no question has the id %q", line)
		}
		if !slices.ContainsFunc(kept, isIt) {
			kept = append(kept, s.Questions[at])
		}
		return nil
	})
	if err == nil && len(kept) == 0 {
		err = fmt.Errorf("%s is empty", idsFile)
	}
	if err != nil {
		return problem.New(problem.BadInput,
			"The ids could not be used: %v. List ids from this set, one on each line.", err)
	}
	s.Questions = kept
	return nil
}

// Sample narrows the set to size questions, chosen by seed. With the same seed, a larger sample
// includes every question of a smaller one.
func (s *Set) Sample(size int, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 0))
	random.Shuffle(len(s.Questions), func(i, j int) { s.Questions[i], s.Questions[j] = s.Questions[j], s.Questions[i] })
	s.Questions = s.Questions[:min(size, len(s.Questions))]
}

// byDatabase orders the questions so that a model server can reuse each schema's prompt.
func (s *Set) byDatabase() []Question {
	return slices.SortedStableFunc(slices.Values(s.Questions), func(a, b Question) int {
		return strings.Compare(a.Database, b.Database)
	})
}
