package query

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"sqlqueryagent/backend/internal/base/sharedfile"
	"sqlqueryagent/backend/internal/source"
)

const (
	// worthKeeping is how long a probe must take for its result to be kept.
	worthKeeping = 20 * time.Millisecond
	// maxKeptBytes caps the kept results together. Past it they are all dropped.
	maxKeptBytes = 4 << 20
)

// Memory keeps the results of the checks' slow probes until the data changes, also from one run of the program to the
// next. It belongs to one source, and is safe for concurrent use.
type Memory struct {
	file string

	mu   sync.Mutex
	kept keptResults
	// running holds a channel for each probe that is under way, which is closed when it ends.
	running map[string]chan struct{}
}

type keptResults struct {
	Version string
	Results map[string]*keptResult
	Bytes   int
}

type keptResult struct {
	Columns []string
	Rows    [][]source.Value
	// IsCut is set if the reader wanted no more rows than these.
	IsCut bool
}

// NewMemory returns a Memory that is cached in dir, in a file named by a hash of name.
func NewMemory(dir, name string) *Memory {
	file := filepath.Join(dir, fmt.Sprintf("%x.probes", sha256.Sum256([]byte(name))))
	return &Memory{file: file, running: map[string]chan struct{}{}}
}

// recall returns a kept result. Otherwise it returns done, to be called with the result or with nil once the caller
// has run the probe. Others who want the same probe wait for that.
func (m *Memory) recall(ctx context.Context, version, sql string) (_ *keptResult, done func(*keptResult), _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for ended := m.running[sql]; ended != nil; ended = m.running[sql] {
		m.mu.Unlock()
		select {
		case <-ended:
		case <-ctx.Done():
		}
		if m.mu.Lock(); ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
	}
	if m.kept.Version != version {
		m.load(version)
	}
	if found := m.kept.Results[sql]; found != nil {
		return found, nil, nil
	}
	ended := make(chan struct{})
	m.running[sql] = ended
	return nil, func(result *keptResult) {
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.running, sql)
		if close(ended); result != nil && m.kept.Version == version {
			m.keep(sql, result)
		}
	}, nil
}

func (m *Memory) load(version string) {
	m.kept = keptResults{}
	content, _ := os.ReadFile(m.file)
	if gob.NewDecoder(bytes.NewReader(content)).Decode(&m.kept) != nil || m.kept.Version != version {
		m.kept = keptResults{Version: version, Results: map[string]*keptResult{}}
	}
}

func (m *Memory) keep(sql string, result *keptResult) {
	size := len(sql)
	for _, row := range result.Rows {
		for _, value := range row {
			size += len(value.Text) + 1
		}
	}
	if size > maxKeptBytes {
		return
	}
	if m.kept.Bytes += size; m.kept.Bytes > maxKeptBytes {
		m.kept.Bytes, m.kept.Results = size, map[string]*keptResult{}
	}
	m.kept.Results[sql] = result
	var content bytes.Buffer
	if gob.NewEncoder(&content).Encode(m.kept) == nil {
		// If it cannot be saved, the next run of the program probes again.
		_ = sharedfile.Replace(m.file, content.Bytes())
	}
}

// remembering is a source for probes. The same probe must always be read to the same number of rows.
type remembering struct {
	source.Source
	memory  *Memory
	version string
}

var errNotKept = errors.New("more rows are wanted than were kept")

func (r remembering) Query(ctx context.Context, sql string, sink source.Sink) error {
	if r.mayReadClock(sql) || r.Version() != r.version {
		return r.Source.Query(ctx, sql, sink)
	}
	// A view may read the clock unseen, so nothing is kept past the day.
	found, done, err := r.memory.recall(ctx, r.version+time.Now().Format(" 2006-01-02 -07"), sql)
	if err != nil {
		return err
	}
	if found != nil {
		return found.replay(sink)
	}
	var result *keptResult
	defer func() { done(result) }()
	started, recorder := time.Now(), &recording{Sink: sink}
	err = r.Source.Query(ctx, sql, recorder)
	if err == nil && time.Since(started) >= worthKeeping && r.Version() == r.version {
		result = &recorder.keptResult
	}
	return err
}

func (r remembering) mayReadClock(sql string) bool {
	previous := ""
	for token := range r.Dialect().Syntax.All(sql) {
		word := strings.ToLower(token.Unquoted())
		// Functions such as now(), random() and date() take no argument.
		if word == "now" || strings.HasPrefix(word, "current_") || previous == "(" && word == ")" {
			return true
		}
		previous = word
	}
	return false
}

func (k *keptResult) replay(sink source.Sink) error {
	err := sink.Begin(k.Columns)
	for i := 0; err == nil && i < len(k.Rows); i++ {
		err = sink.Row(k.Rows[i])
	}
	if err == nil && k.IsCut {
		return errNotKept
	}
	return source.Enough(err)
}

type recording struct {
	source.Sink
	keptResult
}

func (r *recording) Begin(columns []string) error {
	r.Columns = columns
	return r.Sink.Begin(columns)
}

func (r *recording) Row(row []source.Value) error {
	err := r.Sink.Row(row)
	r.Rows, r.IsCut = append(r.Rows, row), err != nil
	return err
}

// rememberingReader is Reader with the Runner's Memory. A server gets none, since its changes cannot be seen.
func (r *Runner) rememberingReader() source.Source {
	if r.Memory == nil || r.Schema.Dialect.Remote {
		return r.Reader()
	}
	own := *r
	own.Source = remembering{r.Source, r.Memory, r.Version}
	return own.Reader()
}
