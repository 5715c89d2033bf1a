package profile

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/catalog/joins"
	"sqlqueryagent/backend/internal/source"
)

const (
	format = 3
	budget = 20 * time.Second
	// headStart is how long after profiling begins a question may wait for it to finish, if the database is small.
	headStart      = 500 * time.Millisecond
	maxSmallTables = 50
	maxValues      = 200_000
)

// Profiler keeps one database's profile up to date in the background. It is safe for concurrent use.
type Profiler struct {
	reader
	cacheFile string
	ctx       context.Context
	cancel    context.CancelFunc
	working   sync.WaitGroup

	mu     sync.Mutex
	latest *Profile
	// soon ends when the profile in progress is done, or turns out not to be worth
	// waiting for. It is nil when no profile is in progress.
	soon context.Context
	// ended is closed when the latest profiling ends.
	ended chan struct{}
}

// copying is a source that may have a fast copy. The name changes with each new copy, and is empty if there is none.
type copying interface{ CopyName() string }

// NewProfiler returns a profiler that reads nothing until it is started. The
// profile is cached in dir, in a file named by a hash of name.
func NewProfiler(src source.Source, dir, name string) *Profiler {
	p := &Profiler{
		reader:    reader{src, src.Dialect()},
		cacheFile: filepath.Join(dir, fmt.Sprintf("%x.json", sha256.Sum256([]byte(name)))),
	}
	p.ctx, p.cancel = context.WithCancel(context.Background())
	return p
}

// Start begins a new profile, unless the data have not changed or one is being made.
func (p *Profiler) Start() {
	version, copied := p.source.Version(), ""
	if fast, ok := p.source.(copying); ok {
		copied = fast.CopyName()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.soon != nil || p.ctx.Err() != nil ||
		p.latest != nil && p.latest.Version == version && p.latest.Copy == copied {
		return
	}
	soon, release := context.WithTimeout(p.ctx, headStart)
	ended := make(chan struct{})
	p.soon, p.ended = soon, ended
	p.working.Go(func() {
		defer close(ended)
		// After a panic p.soon stays set, so profiling is not tried again, and questions do without it.
		defer release()
		defer applog.Recover(nil)
		profile, changed := p.load(version), false
		if profile.Copy != copied {
			profile.Copy, profile.Finished = copied, false
		}
		if !profile.Finished {
			changed = p.learn(profile, release)
		}
		p.mu.Lock()
		if p.soon = nil; changed || profile.Finished {
			p.latest = profile
		}
		p.mu.Unlock()
		if release(); changed {
			p.save(profile)
		}
	})
}

// Current calls Start, waits briefly, and returns the newest profile. While a large
// database is being read, that may be an outdated profile or nil.
func (p *Profiler) Current(ctx context.Context) *Profile {
	p.Start()
	p.mu.Lock()
	soon := p.soon
	p.mu.Unlock()
	if soon != nil {
		select {
		case <-soon.Done():
		case <-ctx.Done():
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.latest
}

// Wait returns when the profiling that was last started has ended, or ctx has.
func (p *Profiler) Wait(ctx context.Context) {
	p.mu.Lock()
	ended := p.ended
	p.mu.Unlock()
	if ended != nil {
		select {
		case <-ended:
		case <-ctx.Done():
		}
	}
}

// Close stops the work, and caches what it had learnt.
func (p *Profiler) Close() {
	p.mu.Lock()
	p.cancel()
	p.mu.Unlock()
	p.working.Wait()
}

// learn fills in what the profile lacks, within the time budget. It calls onLarge if the database
// proves too large to wait for, and reports false if the tables could not be listed.
func (p *Profiler) learn(profile *Profile, onLarge func()) bool {
	ctx, cancel := context.WithTimeout(p.ctx, budget)
	defer cancel()
	catalog, err := p.source.Catalog(ctx)
	if err != nil {
		return false
	}
	if len(catalog.Tables) > maxSmallTables {
		onLarge()
	}
	var tables []*source.Table
	room := maxValues
	for i := range catalog.Tables {
		table := &catalog.Tables[i]
		// Views are skipped, because reading one may mean computing all of it.
		if table.View || table.Error != "" || len(table.Columns) == 0 {
			continue
		}
		learnt := profile.Tables[table.Name]
		if learnt == nil {
			if learnt = p.table(ctx, table, onLarge); ctx.Err() != nil {
				break
			}
		}
		if table.Copied && learnt.Sampled && !learnt.FromCopy {
			onLarge()
			if whole := p.completed(ctx, table, learnt); ctx.Err() == nil {
				learnt = whole
			}
		}
		for _, column := range table.Columns {
			known := learnt.Columns[column.Name]
			known.Values = known.Values[:min(len(known.Values), max(room, maxCategories))]
			room -= len(known.Values)
		}
		profile.Tables[table.Name], tables = learnt, append(tables, table)
	}
	declared, codes := joins.New(catalog, nil), textKeys(profile, tables)
	for _, table := range tables {
		profile.Joins[table.Name] = p.joins(ctx, profile, declared, table, codes)
	}
	profile.Finished = p.ctx.Err() == nil
	return true
}

// textKeys maps each value of a key column that is not numeric to the key columns that hold it. Where sources are
// joined, none can declare how it refers to another, so any column of labels that never repeats counts as a key.
func textKeys(profile *Profile, tables []*source.Table) map[string][]source.Field {
	codes := map[string][]source.Field{}
	for _, table := range tables {
		key, _ := joins.Of(table)
		for _, field := range table.Fields() {
			column := profile.Column(field)
			if !column.Numeric && (field == key || table.Source != "" && column.Unique) {
				for _, value := range column.Values {
					codes[value] = append(codes[value], field)
				}
			}
		}
	}
	return codes
}

// load returns the cached profile of this version, or else an empty one.
func (p *Profiler) load(version string) *Profile {
	cached := &Profile{}
	content, _ := os.ReadFile(p.cacheFile)
	if json.Unmarshal(content, cached) == nil && cached.Format == format && cached.Version == version {
		return cached
	}
	return &Profile{
		Format: format, Version: version, Tables: map[string]*Table{}, Joins: map[string][]source.ForeignKey{},
	}
}

// save writes the profile to the cache. Errors are ignored, since a missing or half-written cache is made again.
func (p *Profiler) save(profile *Profile) {
	if content, err := json.Marshal(profile); err == nil && os.MkdirAll(filepath.Dir(p.cacheFile), 0o700) == nil {
		_ = os.WriteFile(p.cacheFile, content, 0o600)
	}
}
