package service

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source/duckdb"
	"sqlqueryagent/backend/internal/source/imported"
	"sqlqueryagent/backend/internal/source/server"
	"sqlqueryagent/backend/internal/source/sheet"
	"sqlqueryagent/backend/internal/sql/query"
)

// Kind is a kind of thing that can be opened.
type Kind string

// The kinds.
const (
	SQLite      Kind = "sqlite"
	Spreadsheet Kind = "spreadsheet"
	DuckDB      Kind = "duckdb"
	Server      Kind = "server"
)

// KindOf tells what kind of source a location is. It goes by a file's content, and uses the name only to
// recognise a spreadsheet. Anything unknown counts as SQLite, whose opening explains what is wrong.
func KindOf(location string) Kind {
	if server.IsURL(location) {
		return Server
	}
	if info, err := os.Stat(location); err == nil && info.IsDir() && sheet.Recognises(location) {
		return Spreadsheet
	} else if err != nil || !info.Mode().IsRegular() {
		return SQLite
	}
	var head []byte
	if file, err := os.Open(location); err == nil {
		head, _ = io.ReadAll(io.LimitReader(file, 16))
		_ = file.Close()
	}
	switch {
	case duckdb.IsDatabase(head), duckdb.IsParquet(head):
		return DuckDB
	case !strings.HasPrefix(string(head), "SQLite format 3") && sheet.Recognises(location):
		return Spreadsheet
	}
	return SQLite
}

// Opening says what to open.
type Opening struct {
	// Location is a file, or a server's URL, which may hold a password.
	Location string
	// Added are further sources to join to it.
	Added []string
	// LeaveOut, if set, is told of each added database that cannot be opened, and the rest is opened without it.
	LeaveOut func(name string, why error)
	// NotesBeside puts a new notes file beside the database, instead of in the app's own folder.
	NotesBeside bool
	// Definitions names a file of definitions, to be used in place of the database's own. It may be empty.
	Definitions string
	// Progress is told how far the reading of a spreadsheet has come. It may be nil.
	Progress imported.Progress
}

// Locate returns the one spelling of a location by which it is remembered: an absolute path, or a URL
// without its password. Such a password is held until the program ends.
func (s *Service) Locate(location string) (string, error) {
	if !server.IsURL(location) {
		return filepath.Abs(location)
	}
	address, password, err := server.Parse(location)
	if err == nil && password != "" {
		s.config.HoldPassword(address.String(), password)
	}
	return address.String(), err
}

// Open opens a database for reading. The caller closes it.
func (s *Service) Open(ctx context.Context, opening Opening) (*Database, error) {
	started := time.Now()
	database, err := s.open(ctx, opening)
	added := applog.Count("added_files", len(opening.Added))
	s.log.Record("opening ended", engineOf(opening.Location), added, errorKind(err), applog.Since(started))
	return database, err
}

// engineOf names the engine that reads a location, for the log.
func engineOf(location string) applog.Fact {
	if address, _, err := server.Parse(location); err == nil {
		return applog.Kind("engine", address.Kind)
	}
	return applog.Kind("engine", KindOf(location))
}

func (s *Service) open(ctx context.Context, opening Opening) (*Database, error) {
	if opening.Location == "" {
		return nil, problem.New(problem.BadFile, "That is not the name of a file. Choose a database file.")
	}
	location, err := s.Locate(opening.Location)
	if err != nil {
		return nil, err
	}
	extras := s.config.Extras()
	d := &Database{
		service: s, Location: location, Kind: KindOf(location), place: placeOf(location, s.ownFolder(location)),
	}
	d.place.Named, d.namedDefinitions = extras.MemoryFile, opening.Definitions
	if d.namedDefinitions != "" {
		if _, err := d.DefinitionsFile().Read(); err != nil {
			return nil, err
		}
	}
	d.place.Beside = opening.NotesBeside && d.Kind != Server
	if err := d.connect(ctx, opening); err != nil {
		return nil, err
	}
	d.memory = query.NewMemory(s.profilesDir(), d.cacheName())
	err = d.readPrivacyFlags(ctx)
	if slices.ContainsFunc(d.Files(), func(path string) bool {
		return isSameFile(path, extras.MemoryFile) || isSameFile(path, extras.AuditLog)
	}) {
		err = problem.New(problem.BadSetting,
			"The notes or the audit log would be written into the database itself. Name another file for them.")
	}
	if err != nil {
		return nil, errors.Join(err, d.source.Close())
	}
	return d, nil
}

// placeOf says where a database's notes and skill cards are, given the app's own folder for it. A server
// has no file for them to lie beside, so a name in that folder stands in for one.
func placeOf(location, folder string) knowledge.Place {
	if server.IsURL(location) {
		location = filepath.Join(folder, "server")
	}
	return knowledge.Place{Database: location, Own: folder}
}

// ownFolder is the app's folder for its files about a database. Every link to one file gets the same folder.
func (s *Service) ownFolder(location string) string {
	var name string
	if address, _, err := server.Parse(location); err == nil {
		name = string(address.Kind)
	} else if target, err := filepath.EvalSymlinks(location); err == nil {
		location = target
	}
	return filepath.Join(s.config.DataDir(), "databases",
		fmt.Sprintf("%.40s-%.6x", cmp.Or(name, filepath.Base(location)), sha256.Sum256([]byte(location))))
}

func isSameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
