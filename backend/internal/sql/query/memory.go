package query

import (
	"context"

	"golang.org/x/sync/semaphore"

	"sqlqueryagent/backend/internal/source"
)

// Memory keeps what the checks have learnt of whole columns until the file changes, so that each query need not read
// them again. It belongs to one source.
type Memory struct {
	// turn makes queries that run together wait for one reading, where each would make its own.
	turn    *semaphore.Weighted
	version string
	results map[string]*kept
}

// NewMemory returns an empty Memory.
func NewMemory() *Memory { return &Memory{turn: semaphore.NewWeighted(1)} }

// kept is a whole result, so only statements with few rows may be remembered.
type kept struct {
	columns []string
	rows    [][]source.Value
}

func (k *kept) Begin(columns []string) error {
	k.columns = columns
	return nil
}

func (k *kept) Row(row []source.Value) error {
	k.rows = append(k.rows, row)
	return nil
}

func (m *Memory) recall(ctx context.Context, src source.Source, sql string) (*kept, error) {
	if err := m.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer m.turn.Release(1)
	if version := src.Version(); version != m.version || m.results == nil {
		m.version, m.results = version, map[string]*kept{}
	}
	if m.results[sql] == nil {
		found := &kept{}
		if err := src.Query(ctx, sql, found); err != nil {
			return nil, err
		}
		m.results[sql] = found
	}
	return m.results[sql], nil
}

type remembering struct {
	source.Source
	memory *Memory
}

func (r remembering) Query(ctx context.Context, sql string, sink source.Sink) error {
	found, err := r.memory.recall(ctx, r.Source, sql)
	if err != nil {
		return err
	}
	return source.RowsFeed(found.columns, found.rows)(ctx, sink)
}

// rememberingReader is Reader with the Runner's Memory. A server gets none, since its changes cannot be seen.
func (r *Runner) rememberingReader() source.Source {
	if r.Memory == nil || r.Schema.Dialect.Remote {
		return r.Reader()
	}
	own := *r
	own.Source = remembering{r.Source, r.Memory}
	return own.Reader()
}
