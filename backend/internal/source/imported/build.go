package imported

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sheet"
	"sqlqueryagent/backend/internal/source/sheet/records"
	"sqlqueryagent/backend/internal/source/sqlite/bulk"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

const (
	partialEnding = ".partial"
	// keysEnding ends the name of the file beside each database that lists the keys of the spreadsheets in it.
	keysEnding = ".keys"
)

// Planned says how a file will be read, and which tables it gives.
type Planned struct {
	File
	// Separator is empty unless the file is delimited text.
	Separator string
	Tables    []*sheet.Table
	// key is a digest of everything that the tables' contents depend on.
	key string
}

// Plan decides which tables the files give, and names them so that none has a name in taken.
func (c Cache) Plan(ctx context.Context, files []File, taken []string, progress Progress) ([]Planned, error) {
	names := map[string]bool{}
	for _, name := range taken {
		names[strings.ToLower(name)] = true
	}
	var plan []Planned
	for _, file := range files {
		state, err := stamp(file.Path)
		if err != nil {
			return nil, err
		}
		survey, err := c.Survey(ctx, file, progress)
		if err != nil {
			return nil, err
		}
		planned := Planned{
			File: file, Separator: survey.Separator, Tables: survey.Tables(file.Path, file.Choices, names),
		}
		planned.key = digest(state, file.Choices)
		for _, table := range planned.Tables {
			planned.key = digest(planned.key, table.Name)
		}
		plan = append(plan, planned)
	}
	return plan, nil
}

// Wanted lists the tables that are not skipped.
func (p Planned) Wanted() []*sheet.Table {
	return slices.DeleteFunc(slices.Clone(p.Tables), func(table *sheet.Table) bool { return table.Skipped })
}

// build returns the path of the database for a plan, and builds it if the cache does not hold it. The tables of
// unchanged files are copied from the last database of the same owner instead of being read again.
func (c Cache) build(ctx context.Context, owner string, plan []Planned, progress Progress) (string, error) {
	var keys []string
	for _, file := range plan {
		for _, table := range file.Wanted() {
			if len(table.Columns) > records.MaxColumns {
				return "", problem.New(problem.BadFile,
					"“%s” would have more than the %d columns allowed, with those that "+
						"hold text found among its numbers. Keep only the columns that you need.",
					filepath.Base(file.Path), records.MaxColumns)
			}
			if len(table.Questions) > 0 {
				return "", problem.New(problem.Ambiguous, "In “%s”, %s.", filepath.Base(file.Path), table.Questions[0])
			}
		}
		keys = append(keys, file.key)
	}
	owner = digest(owner)
	path := filepath.Join(c.Dir, owner+"-"+digest(keys)+".db")
	if _, err := os.Stat(path); err == nil {
		touch(path)
		return path, nil
	}
	earlier := c.earlier(owner)
	var held []byte
	if len(earlier) > 0 {
		held, _ = os.ReadFile(earlier[0] + keysEnding)
	}
	err := c.write(path, func(db *bulk.File) (err error) {
		for _, file := range plan {
			if bytes.Contains(held, []byte(file.key)) {
				err = cmp.Or(copyTables(db, earlier[0], file), ctx.Err())
			} else {
				err = load(ctx, db, file, progress)
			}
			if err != nil {
				return err
			}
		}
		return os.WriteFile(path+keysEnding, []byte(strings.Join(keys, "\n")), 0o600)
	})
	if _, isKnown := errors.AsType[*problem.Problem](err); err != nil && !isKnown && ctx.Err() == nil {
		err = problem.New(problem.BadFile,
			"The app’s copy of the spreadsheets could not be written to %s (%v). "+
				"Check that the disk has room, and try again.", c.Dir, err)
	}
	// The most recent earlier database is kept, since a query or another window may still be using it.
	for _, outdated := range earlier[min(len(earlier), 1):] {
		_, _ = os.Remove(outdated), os.Remove(outdated+keysEnding)
	}
	return path, err
}

// write fills a temporary database and renames it to path, so that path never holds a partial one.
func (c Cache) write(path string, fill func(*bulk.File) error) error {
	if err := os.MkdirAll(c.Dir, 0o700); err != nil {
		return err
	}
	partial, err := os.CreateTemp(c.Dir, "*"+partialEnding)
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	_ = partial.Close()
	db, err := bulk.Create(partial.Name())
	if err != nil {
		return err
	}
	if err := cmp.Or(fill(db), db.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), path)
}

func create(db *bulk.File, table *sheet.Table) error {
	var columns []string
	for _, column := range table.Columns {
		columns = append(columns, source.Quoted(column.Name, `"`)+" "+column.Type)
	}
	name := source.Quoted(table.Name, `"`)
	return db.Exec(fmt.Sprintf("CREATE TABLE main.%s (%s)", name, strings.Join(columns, ", ")))
}

func load(ctx context.Context, db *bulk.File, file Planned, progress Progress) error {
	report := func(share float64) { progress(filepath.Base(file.Path), studyShare+(1-studyShare)*share) }
	return sheet.Read(ctx, file.Path, file.Choices, file.Wanted(), report,
		func(table *sheet.Table, each func(func([]sheet.Cell) error) error) error {
			if err := create(db, table); err != nil {
				return err
			}
			return db.Insert(table.Name, len(table.Columns), each)
		})
}

func copyTables(db *bulk.File, earlier string, file Planned) error {
	err := db.Exec("ATTACH " + sqltoken.Quote(earlier) + " AS earlier")
	for _, table := range file.Wanted() {
		if err == nil {
			err = cmp.Or(create(db, table),
				db.Exec(fmt.Sprintf("INSERT INTO main.%s SELECT * FROM earlier.%[1]s", source.Quoted(table.Name, `"`))))
		}
	}
	return cmp.Or(err, db.Exec("DETACH earlier"))
}
