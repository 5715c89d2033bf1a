package workspace

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/app/sample"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/sql/reconcile"
)

const maxMainTables = 5

const samplePrefix, sampleEnding = "sample-", ".db"

func (w *Workspace) samplePath(name string) string {
	return filepath.Join(w.config.CacheDir(), samplePrefix+name+sampleEnding)
}

func (w *Workspace) sampleAt(path string) (sample.Kind, bool) {
	kind, err := sample.Find(strings.TrimSuffix(strings.TrimPrefix(filepath.Base(path), samplePrefix), sampleEnding))
	return kind, err == nil && path == w.samplePath(kind.Name)
}

// OpenDatabase opens a file or a server, as a run that Stop can end, and lists its tables.
func (w *Workspace) OpenDatabase(ctx context.Context, run, location string) (view *Database, err error) {
	err = w.Stoppable(ctx, run, func(ctx context.Context) error {
		if location, err = w.service.Locate(location); err != nil {
			return err
		}
		if kind, is := w.sampleAt(location); is {
			view, err = w.OpenSample(ctx, kind.Name)
		} else {
			view, err = w.open(ctx, run, location, service.TitleOf(location), w.recognise)
		}
		if err != nil {
			return err
		}
		// Only a screen keeps a database open for long enough to gain by a copy.
		return w.KeepCopy(view.ID, true)
	})
	return view, err
}

// visit opens a database that the window knows, for work that has no screen. The window's list of files stays as it is.
func (w *Workspace) visit(ctx context.Context, location string) (id string, d *database, err error) {
	if location, err = w.service.Locate(location); err != nil {
		return "", nil, err
	}
	view, err := w.open(ctx, "", location, "", w.lookUp)
	if err != nil {
		return "", nil, err
	}
	if d, err = w.database(view.ID); err == nil && d.record.ID == 0 {
		err = problem.New(problem.BadSetting, "%s", view.Notice)
	} else if err == nil && view.Notice != "" {
		err = problem.New(problem.BadFile, "%s", view.Notice)
	}
	return view.ID, d, err
}

// open calls record to give the database its place in the history.
func (w *Workspace) open(
	ctx context.Context, run, location, name string, record func(d *database, path, name string) (*Offer, error),
) (*Database, error) {
	added, gone, err := w.addedTo(location)
	if err != nil {
		return nil, err
	}
	var leftOut []string
	opening := service.Opening{
		Location: location, Added: added, Progress: w.progress(run),
		LeaveOut: func(name string, why error) {
			leftOut = append(leftOut, words.Quoted(name)+" is left out. "+problem.From(why).Message)
		},
	}
	if location == w.screen.NamedInTerminal {
		opening.NotesBeside, opening.Definitions = true, w.config.Extras().Definitions
	}
	opened, err := w.service.Open(ctx, opening)
	if err != nil {
		return nil, err
	}
	d := &database{
		Database: opened, results: result.NewStore(keptBytes),
		conversations: map[string]*service.Conversation{}, teaching: map[string]*agent.Answer{},
	}
	if others := len(opened.Files()) - 1; others > 0 {
		noun := "file"
		if len(opened.Joined()) > 0 {
			noun = "source"
		}
		name += " + " + words.Count(others, noun)
	}
	joined := []Joined{}
	for _, other := range added {
		// This cannot fail, since the database has been opened.
		other, _ = w.service.Locate(other)
		joined = append(joined, Joined{other, service.TitleOf(other)})
	}
	_, isSample := w.sampleAt(location)
	view, err := d.describe(ctx, Database{
		ID: rand.Text(), Name: name, Path: location, Sample: isSample, Kind: opened.Kind, Joined: joined,
		Caution: cmp.Or(opened.Caution, w.service.UploadCaution(location)),
	})
	if err != nil {
		return nil, errors.Join(err, opened.Close())
	}
	if view.Offer, err = record(d, location, name); err != nil {
		view.Notice = problem.From(err).Message
	} else if len(gone) > 0 {
		view.Notice = "These added files could not be found, and are left out: " + words.List(gone, "and") +
			". Drop them here again."
	} else {
		view.Notice = strings.Join(leftOut, " ")
	}
	opened.Study(ctx)
	d.ctx, d.cancel = context.WithCancel(context.WithoutCancel(ctx))
	w.mu.Lock()
	defer w.mu.Unlock()
	w.databases[view.ID] = d
	return view, nil
}

// shown is a database as the screen last heard of it.
type shown struct {
	view    Database
	tables  schema.Schema
	version string
}

// describe fills in a view from the tables as they are now.
func (d *database) describe(ctx context.Context, view Database) (*Database, error) {
	version := d.Version()
	tables, err := d.Schema(ctx)
	if err != nil {
		return nil, err
	}
	view.Tables, view.Suggestions, view.Main = tables.Tables, append([]string{}, tables.Suggest()...), []string{}
	for _, table := range tables.Main() {
		view.Main = append(view.Main, table.Name)
	}
	view.Main = view.Main[:min(len(view.Main), maxMainTables)]
	view.ImportNotes, view.Sheets = d.ImportNotes(), d.ImportedTables(tables.Catalog)
	if comparable := reconcile.Suggest(tables.Readable(), view.Sheets); comparable != "" {
		view.Suggestions = append([]string{comparable}, view.Suggestions[:min(len(view.Suggestions), 5)]...)
	}
	d.shown.Store(&shown{view, tables, version})
	return &view, nil
}

// OpenSample opens a sample, written anew each day so that its dates run up to today.
func (w *Workspace) OpenSample(ctx context.Context, name string) (*Database, error) {
	kind, err := sample.Find(name)
	if err != nil {
		return nil, err
	}
	w.sampling.Lock()
	defer w.sampling.Unlock()
	path, now := w.samplePath(kind.Name), time.Now()
	if info, err := os.Stat(path); err != nil || info.ModTime().Format(time.DateOnly) != now.Format(time.DateOnly) {
		// If an older sample is in use and cannot be replaced, that one is opened.
		if writeErr := kind.Write(ctx, path, now, true); writeErr != nil && err != nil {
			return nil, writeErr
		}
	}
	view, err := w.open(ctx, "", path, "Sample "+kind.Title, w.recognise)
	if err != nil {
		return nil, err
	}
	view.Suggestions = kind.Questions
	return view, nil
}
