package worker

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"sqlqueryagent/backend/internal/source"
)

// Engine is the part of a worker that knows the database. It gets one call at a time.
// When ctx ends it should return soon; if it does not, its process is killed.
// A *source.QueryError or *problem.Problem reaches the program as it is.
type Engine interface {
	Catalog(ctx context.Context) (*source.Catalog, error)
	Query(ctx context.Context, sql string, result *Result) error
}

// Planner is an Engine that serves source.Planner.
type Planner interface {
	Plan(ctx context.Context, sql string, trialSteps int) (*source.Plan, error)
}

// planRequest holds the statement as bytes, because JSON would alter a string that is not valid UTF-8.
type planRequest struct {
	SQL        []byte
	TrialSteps int
}

// exitOutOfMemory is the exit status of a worker that exceeded its cap on Go's memory.
const exitOutOfMemory = 86

type request struct {
	ctx     context.Context
	kind    frameKind
	payload []byte
}

// Serve makes this process a worker, and never returns. The process exits when its
// input closes, even in mid-query, or when Go's heap and stacks pass goMemory bytes.
// Memory that the engine takes outside Go's heap is the engine's to cap.
func Serve(engine Engine, goMemory int64) {
	output := bufio.NewWriterSize(os.Stdout, 2*batchSize)
	// A stray print must not land among the frames.
	os.Stdout = os.Stderr
	debug.SetMemoryLimit(goMemory / 2)

	requests := make(chan request)
	go readRequests(requests)
	// Requests are served on a new goroutine. During init this one is tied to a single
	// thread, which would make each wake-up slow.
	go func() {
		// Flush reports any error from this write.
		_, _ = output.WriteString(greeting)
		watch := newMemoryWatch(goMemory)
		for output.Flush() == nil {
			next := <-requests
			watch.Reset(memoryCheckInterval)
			err := answer(engine, next, output)
			watch.Stop()
			writeFrame(output, frameEnd, encodeFailure(err))
		}
		os.Exit(0)
	}()
	select {}
}

func readRequests(requests chan<- request) {
	frames := newFrameReader(os.Stdin)
	stop := func() {}
	for {
		kind, payload, err := frames.next()
		stop()
		if err != nil {
			os.Exit(0)
		}
		if kind != frameStop {
			ctx, cancel := context.WithCancel(context.Background())
			stop = cancel
			requests <- request{ctx, kind, bytes.Clone(payload)}
		}
	}
}

func answer(engine Engine, r request, output *bufio.Writer) error {
	if r.kind == frameQuery {
		result := &Result{output: output}
		defer result.Discard()
		return engine.Query(r.ctx, string(r.payload), result)
	}
	found, err := carryOut(engine, r)
	if err != nil {
		return err
	}
	payload, err := json.Marshal(found)
	if err != nil {
		return err
	}
	if len(payload) > MaxMessage {
		return messageTooLarge("The list of tables")
	}
	writeFrame(output, frameAnswer, payload)
	return nil
}

// carryOut serves any request but a query, and returns its answer.
func carryOut(engine Engine, r request) (any, error) {
	planner, plans := engine.(Planner)
	loader, loads := engine.(Loader)
	var plan planRequest
	var table newTable
	switch {
	case r.kind == frameCatalog:
		return engine.Catalog(r.ctx)
	case r.kind == framePlan && plans && json.Unmarshal(r.payload, &plan) == nil:
		return planner.Plan(r.ctx, string(plan.SQL), plan.TrialSteps)
	case r.kind == frameBeginTable && loads && json.Unmarshal(r.payload, &table) == nil:
		return nil, loader.BeginTable(table.Name, table.Width)
	case r.kind == frameCells && loads:
		return loader.AddCells(r.payload)
	case r.kind == frameEndTable && loads:
		return loader.EndTable()
	}
	return nil, errMalformed
}

const memoryCheckInterval = 10 * time.Millisecond

// newMemoryWatch ends the process if, at a tick, Go holds more than limit bytes.
// Go has no hard limit of its own.
func newMemoryWatch(limit int64) *time.Ticker {
	ticker := time.NewTicker(memoryCheckInterval)
	go func() {
		samples := []metrics.Sample{
			{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"},
		}
		for range ticker.C {
			metrics.Read(samples)
			if samples[0].Value.Uint64()-samples[1].Value.Uint64() > uint64(limit) {
				os.Exit(exitOutOfMemory)
			}
		}
	}()
	return ticker
}
