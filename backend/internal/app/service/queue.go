package service

import "sync"

// queue hands items from one goroutine to another without ever blocking the first.
type queue[T any] struct {
	mu      sync.Mutex
	changed *sync.Cond
	items   []T
	closed  bool
}

func newQueue[T any]() *queue[T] {
	q := &queue[T]{}
	q.changed = sync.NewCond(&q.mu)
	return q
}

func (q *queue[T]) push(item T) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.items = append(q.items, item)
	q.changed.Signal()
}

func (q *queue[T]) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.changed.Signal()
}

// all yields each item in order, until the queue is closed and empty.
func (q *queue[T]) all(yield func(T) bool) {
	for batch := q.take(); len(batch) > 0; batch = q.take() {
		for _, item := range batch {
			if !yield(item) {
				return
			}
		}
	}
}

func (q *queue[T]) take() []T {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.items) == 0 && !q.closed {
		q.changed.Wait()
	}
	batch := q.items
	q.items = nil
	return batch
}
