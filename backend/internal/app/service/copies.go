package service

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source/fastcopy"
)

const (
	// largeBytes is the size from which a copy is made unasked. SQLite scans less than that in a blink.
	largeBytes = 50e6
	// A source must have been left alone for a while before it is copied again. The wait doubles, up to the longest,
	// each time that a change spoils a copy.
	shortestQuiet, longestQuiet = 5 * time.Second, 10 * time.Minute
)

func (s *Service) shelf() fastcopy.Shelf {
	return fastcopy.Shelf{Dir: filepath.Join(s.config.CacheDir(), "copies")}
}

func (s *Service) usesCopies() bool { return !s.config.Copies().Off }

// Copies is the settings for fast copies, and the copies that there are.
type Copies struct {
	config.Copies `tstype:",extends"`
	Entries       []fastcopy.Entry `json:"entries"`
}

// Copies lists the fast copies.
func (s *Service) Copies() Copies { return Copies{s.config.Copies(), s.shelf().List()} }

// SetCopies saves the settings, and deletes the copies that they no longer allow.
func (s *Service) SetCopies(settings config.Copies) (Copies, error) {
	if err := s.config.SaveCopies(settings); err != nil {
		return Copies{}, err
	}
	err := undeleted(s.shelf().Trim(settings.Budget()))
	return s.Copies(), err
}

// RemoveCopy deletes a fast copy. An open database does without it until its data changes, or it is opened again.
func (s *Service) RemoveCopy(id string) (Copies, error) {
	err := undeleted(s.shelf().Remove(id))
	return s.Copies(), err
}

func undeleted(cause error) error {
	if cause == nil {
		return nil
	}
	return problem.New(problem.BadFile,
		"A fast copy could not be deleted (%v). Close its database in every window, and try again.", cause)
}

// CopyStatus is how a database's fast copy is coming along.
type CopyStatus struct {
	// Wanted is false if no copy will be made unasked, so that the status will not change.
	Wanted  bool `json:"wanted"`
	Making  bool `json:"making"`
	Percent int  `json:"percent"`
	// Failure says why the last try failed, or is empty.
	Failure string `json:"failure"`
}

// copier makes one member's fast copy.
type copier struct {
	service *Service
	member  *member
	slot    fastcopy.Slot
	source  *fastcopy.Source

	mu     sync.Mutex
	status CopyStatus
	// stop ends the background work and waits for it. It is nil if there is none.
	stop func()
}

func (d *Database) copiers() (copiers []*copier) {
	for _, m := range d.members {
		if m.copier != nil {
			copiers = append(copiers, m.copier)
		}
	}
	return copiers
}

// Prepare makes the fast copies that are missing or out of date, whatever the database's size, and returns them all.
func (d *Database) Prepare(ctx context.Context, progress func(share float64)) ([]fastcopy.Entry, error) {
	copiers, made := d.copiers(), []fastcopy.Entry{}
	switch {
	case len(copiers) == 0:
		return nil, problem.New(problem.BadSetting,
			"Only SQLite files and spreadsheets get a fast copy. This source can be asked about as it is.")
	case !d.service.usesCopies():
		return nil, problem.New(problem.BadSetting,
			"Fast copies are turned off. Turn them on in Settings, or set SQL_AGENT_FAST_COPIES=true.")
	}
	for i, c := range copiers {
		report := func(share float64) { progress((float64(i) + share) / float64(len(copiers))) }
		if err := c.make(ctx, report); err != nil {
			return nil, err
		}
		for _, entry := range d.service.shelf().List() {
			if entry.ID == c.slot.ID() {
				made = append(made, entry)
			}
		}
	}
	d.Study(ctx)()
	return made, nil
}

func (c *copier) make(ctx context.Context, progress func(share float64)) error {
	// A changed spreadsheet is read again first.
	if _, err := c.source.Catalog(ctx); err != nil {
		return err
	}
	started := time.Now()
	err := c.slot.Make(ctx, c.source.Database, fastcopy.Order{
		Budget: c.service.config.Copies().Budget(), RoundsSums: c.member.sheets != nil, Progress: progress,
	})
	c.service.log.Record("fast copy ended", errorKind(err), applog.Since(started))
	return err
}

// KeepCopy has the fast copy of a large database made in the background, and made again after each change.
func (d *Database) KeepCopy() {
	for _, c := range d.copiers() {
		c.mu.Lock()
		if c.stop == nil && c.member.size() >= largeBytes {
			ctx, cancel := context.WithCancel(context.Background())
			var working sync.WaitGroup
			working.Go(func() { c.keep(ctx) })
			c.status, c.stop = CopyStatus{Wanted: true}, func() { cancel(); working.Wait() }
		}
		c.mu.Unlock()
	}
}

// StopCopy ends what KeepCopy began, and drops a copy that is half made. A finished copy stays in use.
func (d *Database) StopCopy() {
	for _, c := range d.copiers() {
		c.mu.Lock()
		stop := c.stop
		c.stop = nil
		c.mu.Unlock()
		if stop != nil {
			stop()
		}
		c.report(CopyStatus{})
	}
}

// CopyStatus reports on the background work.
func (d *Database) CopyStatus() (status CopyStatus) {
	for _, c := range d.copiers() {
		c.mu.Lock()
		if c.status.Wanted && !status.Making && status.Failure == "" {
			status = c.status
		}
		c.mu.Unlock()
	}
	return status
}

func (c *copier) report(status CopyStatus) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.status = status
}

func (c *copier) keep(ctx context.Context) {
	defer applog.Recover(nil)
	// A copy that cannot be deleted now goes when the next one is made.
	_ = c.service.shelf().Trim(c.service.config.Copies().Budget())
	// settled is the version for which there is nothing more to do, and seen the one at the last look.
	settled, seen, quiet := "", c.source.Version(), shortestQuiet
	for {
		switch version := c.source.Version(); {
		case !c.service.usesCopies():
			settled = ""
		case version != seen:
			seen = version
		case version == settled:
		case c.source.IsReady(ctx):
			settled = version
		default:
			switch err := c.makeUnasked(ctx); {
			case err == nil:
				settled, quiet = version, shortestQuiet
			case errors.Is(err, fastcopy.ErrChanged):
				quiet = min(2*quiet, longestQuiet)
			case c.service.usesCopies() && ctx.Err() == nil:
				c.report(CopyStatus{Wanted: true, Failure: problem.From(err).Message})
				return
			}
		}
		select {
		case <-time.After(quiet):
		case <-ctx.Done():
			return
		}
	}
}

// makeUnasked gives up if copies are turned off meanwhile.
func (c *copier) makeUnasked(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer c.report(CopyStatus{Wanted: true})
	c.report(CopyStatus{Wanted: true, Making: true})
	return c.make(ctx, func(share float64) {
		if c.report(CopyStatus{Wanted: true, Making: true, Percent: int(100 * share)}); !c.service.usesCopies() {
			cancel()
		}
	})
}

// size is roughly how many bytes SQLite must read to see all of the member's data.
func (m *member) size() (bytes int64) {
	const cellSize = 8
	for _, ending := range []string{"", "-wal"} {
		if info, err := os.Stat(m.location + ending); err == nil && m.kind == SQLite {
			bytes += info.Size()
		}
	}
	for _, file := range m.plan() {
		for _, table := range file.Wanted() {
			bytes += int64(table.Rows) * int64(len(table.Columns)) * cellSize
		}
	}
	return bytes
}
