package worker

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"sqlqueryagent/backend/internal/source"
)

// MaxWorkers is how many requests a Pool runs at once, unless its Command is Single. Others wait their turn.
const MaxWorkers = 4

// Pool starts workers as they are needed and reuses them. Its Catalog, Query and
// Close keep the contract of a source.Source.
type Pool struct {
	command Command
	turns   chan struct{}
	// first is held by the request that others wait for, as long as the command's Patience.
	first chan struct{}
	// open is a context that ends when the pool is closed.
	open  context.Context
	close context.CancelFunc

	mu   sync.Mutex
	idle []*process
	// workers holds every live worker, whether idle or busy.
	workers map[*process]struct{}
}

// NewPool returns an empty pool. No process is started until the first request.
func NewPool(command Command) *Pool {
	pool := &Pool{
		command: command, turns: make(chan struct{}, MaxWorkers), first: make(chan struct{}, 1),
		workers: map[*process]struct{}{},
	}
	if command.Single {
		pool.turns = make(chan struct{}, 1)
	}
	pool.open, pool.close = context.WithCancel(context.Background())
	return pool
}

func (pool *Pool) Catalog(ctx context.Context) (*source.Catalog, error) {
	var catalog source.Catalog
	if err := pool.ask(ctx, frameCatalog, nil, &catalog); err != nil {
		return nil, err
	}
	return &catalog, nil
}

// Plan serves source.Planner, if the engine is a Planner.
func (pool *Pool) Plan(ctx context.Context, sql string, trialSteps int) (*source.Plan, error) {
	var plan source.Plan
	payload, _ := json.Marshal(planRequest{[]byte(sql), trialSteps})
	if len(payload) > MaxMessage {
		return nil, messageTooLarge("The query")
	}
	if err := pool.ask(ctx, framePlan, payload, &plan); err != nil {
		return nil, err
	}
	return &plan, nil
}

// ask sends a request, and decodes its answer into answer.
func (pool *Pool) ask(ctx context.Context, kind frameKind, payload []byte, answer any) error {
	return pool.call(ctx, kind, payload, func(_ frameKind, payload []byte) error {
		return json.Unmarshal(payload, &answer)
	})
}

func (pool *Pool) Query(ctx context.Context, sql string, sink source.Sink) error {
	if len(sql) > MaxMessage {
		return messageTooLarge("The query")
	}
	decoder := resultDecoder{sink: sink, done: ctx.Done()}
	err := pool.call(ctx, frameQuery, []byte(sql), decoder.receive)
	if errors.Is(err, source.ErrEnough) {
		return nil
	}
	return err
}

// Close kills the workers and waits for them to end. It does not wait for sinks to return, so a sink may call it.
func (pool *Pool) Close() error {
	pool.mu.Lock()
	pool.close()
	workers := pool.workers
	pool.workers, pool.idle = nil, nil
	pool.mu.Unlock()
	for p := range workers {
		// The error would say only that the worker was killed.
		_ = p.end()
	}
	return nil
}

// call sends one request and passes the frames of its answer to handle.
func (pool *Pool) call(
	caller context.Context, kind frameKind, payload []byte, handle func(frameKind, []byte) error,
) error {
	ctx, cancel := context.WithCancel(caller)
	defer cancel()
	defer context.AfterFunc(pool.open, cancel)()

	err := pool.exchange(ctx, kind, payload, handle)
	switch {
	case err == nil || errors.Is(err, source.ErrEnough):
		return err
	case caller.Err() != nil:
		return caller.Err()
	case pool.open.Err() != nil:
		return source.ErrClosed
	}
	return err
}

func (pool *Pool) exchange(
	ctx context.Context, kind frameKind, payload []byte, handle func(frameKind, []byte) error,
) error {
	select {
	case pool.first <- struct{}{}:
		defer func() { <-pool.first }()
	case <-time.After(pool.command.Patience):
	case <-ctx.Done():
	}
	select {
	case pool.turns <- struct{}{}:
		defer func() { <-pool.turns }()
	case <-ctx.Done():
		return ctx.Err()
	}
	p, err := pool.submit(ctx, kind, payload)
	if err != nil {
		return err
	}
	spare := context.AfterFunc(ctx, p.kill)
	// The release is deferred, so that a sink that panics leaves no worker holding a lock on the file.
	defer func() { pool.release(p, spare() && p.ready) }()

	err = p.receive(handle)
	if errors.Is(err, errLost) {
		return crashed(p.end())
	}
	return err
}

// submit hands the request to a worker. It skips idle workers that have died since their last use.
func (pool *Pool) submit(ctx context.Context, kind frameKind, payload []byte) (*process, error) {
	if err := errors.Join(ctx.Err(), pool.open.Err()); err != nil {
		return nil, err
	}
	for p := pool.takeIdle(); p != nil; p = pool.takeIdle() {
		if p.send(kind, payload) == nil {
			return p, nil
		}
		pool.release(p, false)
	}
	p, err := start(ctx, pool.command)
	if err != nil {
		return nil, err
	}
	if !pool.adopt(p) || p.send(kind, payload) != nil {
		pool.release(p, false)
		return nil, cannotStart(p.end())
	}
	return p, nil
}

// takeIdle returns the worker that was used last, whose caches are the warmest, or nil.
func (pool *Pool) takeIdle() *process {
	pool.mu.Lock()
	defer pool.mu.Unlock()
	last := len(pool.idle) - 1
	if last < 0 {
		return nil
	}
	p := pool.idle[last]
	pool.idle = pool.idle[:last]
	return p
}

// adopt adds a new worker to the pool. It reports false if the pool was closed while the worker was starting.
func (pool *Pool) adopt(p *process) bool {
	pool.mu.Lock()
	defer pool.mu.Unlock()
	if pool.open.Err() != nil {
		return false
	}
	pool.workers[p] = struct{}{}
	return true
}

func (pool *Pool) release(p *process, reusable bool) {
	if !reusable {
		// The caller already has the error that matters.
		_ = p.end()
	}
	pool.mu.Lock()
	defer pool.mu.Unlock()
	if reusable && pool.open.Err() == nil {
		pool.idle = append(pool.idle, p)
	} else {
		delete(pool.workers, p)
	}
}
