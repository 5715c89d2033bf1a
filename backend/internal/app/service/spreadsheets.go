package service

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/sharedfile"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/imported"
	"sqlqueryagent/backend/internal/source/sheet"
)

const (
	readingVersion = 1
	maxAddedFiles  = 200
)

// Reading is what is remembered of a file: how to read it, and the sources that the window joins to it.
type Reading struct {
	Version int           `json:"version"`
	Choices sheet.Choices `json:"choices"`
	Added   []string      `json:"added"`
}

func (s *Service) readingFile(path string) string {
	return filepath.Join(s.ownFolder(path), "reading.json")
}

// Reading returns what is remembered of a file. It fails if the record cannot be used, because the file might
// then be misread.
func (s *Service) Reading(path string) (reading Reading, err error) {
	content, err := os.ReadFile(s.readingFile(path))
	if errors.Is(err, fs.ErrNotExist) {
		return reading, nil
	}
	if err != nil || json.Unmarshal(content, &reading) != nil || reading.Version != readingVersion {
		return Reading{}, problem.New(problem.BadSetting,
			"Your corrections for “%s” cannot be read. Delete %s, and make them again.",
			filepath.Base(path), s.readingFile(path))
	}
	return reading, nil
}

// Remember changes a file's Reading. Changes that are made at the same time, also by other programs, take
// turns, so change must be quick and must not call Remember.
func (s *Service) Remember(path string, change func(*Reading)) error {
	unsaved := func(cause error) error {
		return problem.New(problem.BadSetting,
			"How to read “%s” could not be saved (%v). Check that the disk has room, and that the app may write there.",
			filepath.Base(path), cause)
	}
	file := s.readingFile(path)
	unlock, err := sharedfile.Lock(file)
	if err != nil {
		return unsaved(err)
	}
	defer unlock()
	reading, err := s.Reading(path)
	if err != nil {
		return err
	}
	change(&reading)
	reading.Version = readingVersion
	content, err := json.MarshalIndent(reading, "", "  ")
	if err == nil {
		err = sharedfile.Replace(file, append(content, '\n'))
	}
	if err != nil {
		return unsaved(err)
	}
	return nil
}

// Spreadsheets pairs each path with the choices that are remembered for it. A choice that a flag makes wins
// over a remembered one.
func (s *Service) Spreadsheets(ctx context.Context, paths []string) (files []imported.File, err error) {
	if len(paths) > maxAddedFiles {
		return nil, problem.New(problem.BadInput,
			"At most %d spreadsheets can be open together. Open fewer.", maxAddedFiles)
	}
	flags := s.config.Extras().Reading
	for _, path := range paths {
		if path, err = filepath.Abs(path); err != nil {
			return nil, err
		}
		if _, err := os.Stat(path); err != nil {
			return nil, sheet.Explain(path, err)
		}
		if KindOf(path) != Spreadsheet {
			return nil, problem.New(problem.BadFile,
				"“%s” is not a spreadsheet, so it cannot be joined to another. Open it by itself.",
				filepath.Base(path))
		}
		own, err := s.choicesFor(ctx, path)
		if err != nil {
			return nil, err
		}
		if flags.Sheets != nil {
			own = sheet.Choices{Sheets: flags.Sheets}
		}
		own.Encoding, own.Separator = cmp.Or(flags.Encoding, own.Encoding), cmp.Or(flags.Separator, own.Separator)
		own.DateOrder, own.Decimal = cmp.Or(flags.DateOrder, own.DateOrder), cmp.Or(flags.Decimal, own.Decimal)
		if !slices.ContainsFunc(files, func(file imported.File) bool { return isSameFile(file.Path, path) }) {
			files = append(files, imported.File{Path: path, Choices: own})
		}
	}
	return files, nil
}

func (s *Service) imports() imported.Cache {
	return imported.Cache{Dir: filepath.Join(s.config.CacheDir(), "spreadsheets")}
}

// Preview works out how files would be read, without opening them as a database. The argument database is the
// location that they would join, or empty.
func (s *Service) Preview(
	ctx context.Context, database string, files []imported.File, progress imported.Progress,
) ([]imported.Planned, error) {
	if KindOf(database) != SQLite {
		database = ""
	}
	taken, err := imported.TableNames(ctx, database, s.ScratchDir())
	if err != nil {
		return nil, err
	}
	return s.imports().Plan(ctx, files, taken, progress)
}

// Refresh reads the spreadsheets that have changed again. Each question does that too, but reports no
// progress.
func (d *Database) Refresh(ctx context.Context, progress imported.Progress) error {
	for _, m := range d.members {
		if m.sheets != nil {
			return m.sheets.Refresh(ctx, progress)
		}
	}
	return nil
}

// Plan says how the spreadsheets were last read. It is nil if there are none.
func (d *Database) Plan() (plan []imported.Planned) {
	for _, m := range d.members {
		plan = append(plan, m.plan()...)
	}
	return plan
}

func (m *member) plan() []imported.Planned {
	if m.sheets == nil {
		return nil
	}
	return m.sheets.Plan()
}

// Version returns a mark that changes whenever the data may have changed.
func (d *Database) Version() string { return d.source.Version() }

// Files lists the user's files, and the servers, that the database reads.
func (d *Database) Files() []string {
	paths := []string{d.Location}
	for _, file := range d.Plan() {
		// For a file that is no folder, this lists nothing.
		members, _ := sheet.Members(file.Path)
		paths = append(append(paths, file.Path), members...)
	}
	return append(slices.Compact(paths), d.Joined()...)
}

// ImportNotes say what was left out of each spreadsheet, or taken for granted, and how its own totals compare.
func (d *Database) ImportNotes() []string {
	notes := []string{}
	for _, file := range d.Plan() {
		for _, table := range file.Wanted() {
			for _, note := range slices.Concat(table.Notes, table.Checks) {
				notes = append(notes, table.Name+": "+note)
			}
		}
	}
	return notes
}

// ImportedTables names the tables of the latest catalogue that come from spreadsheets, in the order of their files.
func (d *Database) ImportedTables(catalog *source.Catalog) []string {
	names, known := []string{}, map[string]string{}
	for _, table := range catalog.Tables {
		if table.File != "" {
			known[d.homeOf(&table).Table.Name] = table.Name
		}
	}
	for _, file := range d.Plan() {
		for _, table := range file.Wanted() {
			if name := known[table.Name]; name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}
