package worker

import (
	"bufio"
	"sync"
	"time"
)

const (
	batchSize = 32 << 10
	// maxRowDelay is how long a row waits for others to fill its batch.
	maxRowDelay = 20 * time.Millisecond
)

// Result sends one query's rows to the program, in batches.
type Result struct {
	// mu keeps the engine's calls apart from the timer, which fires while the engine is busy with a later row.
	mu     sync.Mutex
	output *bufio.Writer
	timer  *time.Timer
	// columns holds the encoded names of the columns until they are sent, and is nil afterwards.
	columns []byte
	batch   []byte
	verify  func() error
	sent    bool
	err     error
}

// Begin names the columns. Before each batch leaves, verify is called, possibly on
// another goroutine; its error holds the batch back and fails the result.
func (r *Result) Begin(columns []string, verify func() error) error {
	var names Row
	for _, name := range columns {
		names.Text([]byte(name))
	}
	if !names.fits() {
		return messageTooLarge("The list of column names")
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.columns, r.verify = names.cells, verify
	return nil
}

// Add copies a row into the result. It blocks while the program is not reading.
func (r *Result) Add(row *Row) error {
	if !row.fits() {
		return messageTooLarge("One row of the result")
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.batch) > 0 && len(r.batch)+len(row.cells) > batchSize {
		r.send()
	}
	if len(r.batch) == 0 {
		r.sendSoon()
	}
	r.batch = append(r.batch, row.cells...)
	return r.err
}

// Flush sends what is waiting. An engine calls it after the last row.
func (r *Result) Flush() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.send()
	return r.err
}

// Discard drops what is waiting. It reports whether the program has seen nothing
// yet, in which case the engine may begin again.
func (r *Result) Discard() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.timer != nil {
		r.timer.Stop()
	}
	r.columns, r.batch, r.err = nil, nil, nil
	return !r.sent
}

func (r *Result) sendSoon() {
	if r.timer != nil {
		r.timer.Reset(maxRowDelay)
		return
	}
	r.timer = time.AfterFunc(maxRowDelay, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if len(r.batch) > 0 {
			r.send()
		}
	})
}

func (r *Result) send() {
	if r.err == nil {
		r.err = r.verify()
	}
	if r.err != nil {
		return
	}
	if r.columns != nil {
		writeFrame(r.output, frameColumns, r.columns)
	}
	if len(r.batch) > 0 {
		writeFrame(r.output, frameRows, r.batch)
	}
	r.columns, r.batch, r.sent = nil, r.batch[:0], true
	r.err = r.output.Flush()
}
