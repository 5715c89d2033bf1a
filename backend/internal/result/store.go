package result

import (
	"slices"
	"sync"
)

// Store keeps results by id for as long as they are on screen, within a cap on
// their total size. It is safe for concurrent use.
type Store struct {
	maxBytes int64

	mu sync.Mutex
	// results are in the order in which they were kept, the oldest first.
	results []*Result
}

// NewStore returns a store that closes its oldest results to stay within maxBytes.
func NewStore(maxBytes int64) *Store { return &Store{maxBytes: maxBytes} }

// Keep takes ownership of r, and closes older results to make room. It never closes r itself.
func (s *Store) Keep(r *Result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var total int64
	for _, kept := range s.results {
		total += kept.Size()
	}
	for len(s.results) > 0 && total+r.Size() > s.maxBytes {
		total -= s.results[0].Size()
		s.results[0].Close()
		s.results = s.results[1:]
	}
	s.results = append(s.results, r)
}

// Find returns the result with the given id, or nil.
func (s *Store) Find(id string) *Result {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.results, func(r *Result) bool { return r.ID == id }); i >= 0 {
		return s.results[i]
	}
	return nil
}

// Drop closes the result with the given id, if it is kept.
func (s *Store) Drop(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.results, func(r *Result) bool { return r.ID == id }); i >= 0 {
		s.results[i].Close()
		s.results = slices.Delete(s.results, i, i+1)
	}
}

// Close closes every result.
func (s *Store) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.results {
		r.Close()
	}
	s.results = nil
}
