package bench

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/base/problem"
)

// Log is a run's folder. It has a line for each question, from which the run can resume, and a file for
// each answer that was not right or that carried a warning.
type Log struct {
	Dir     string
	records map[string]Record
	// cutShort is set if an earlier run was killed while it wrote the last line.
	cutShort bool
}

// OpenLog opens or starts the log of a run. Setup describes what is being measured, and a log that
// was made with another setup is refused.
func OpenLog(dir, setup string) (*Log, error) {
	l := &Log{Dir: dir, records: map[string]Record{}}
	setupFile := filepath.Join(dir, "setup.txt")
	if earlier, err := os.ReadFile(setupFile); err == nil && string(earlier) != setup {
		return nil, problem.New(problem.BadInput,
			"%s holds a run with another question set, model or limits. Choose another folder with --out.", dir)
	}
	err := errors.Join(os.MkdirAll(filepath.Join(dir, "failures"), 0o755),
		os.WriteFile(setupFile, []byte(setup), 0o644))
	if err == nil {
		err = readLines(l.resultsFile(), func(line []byte) error {
			var record Record
			if l.cutShort = json.Unmarshal(line, &record) != nil; !l.cutShort {
				l.records[record.ID] = record
			}
			return nil
		})
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, l.unusable(err)
	}
	return l, nil
}

func (l *Log) resultsFile() string { return filepath.Join(l.Dir, "results.jsonl") }

func (l *Log) unusable(err error) error {
	return problem.New(problem.BadInput,
		"The results cannot be kept in %s: %v. Choose another folder with --out.", l.Dir, err)
}

func (l *Log) add(q Question, record Record, answer *agent.Answer) error {
	if record.Verdict != Right || len(record.Warnings) > 0 {
		details := map[string]any{"question": q, "verdict": record.Verdict, "answer": answer}
		failure, _ := json.MarshalIndent(details, "", "  ")
		path := filepath.Join(l.Dir, "failures", url.QueryEscape(q.ID)+".json")
		if err := os.WriteFile(path, failure, 0o644); err != nil {
			return l.unusable(err)
		}
	}
	file, err := os.OpenFile(l.resultsFile(), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return l.unusable(err)
	}
	line, _ := json.Marshal(record)
	if l.cutShort {
		line, l.cutShort = append([]byte("\n"), line...), false
	}
	_, err = fmt.Fprintf(file, "%s\n", line)
	if err = errors.Join(err, file.Close()); err != nil {
		return l.unusable(err)
	}
	return nil
}
