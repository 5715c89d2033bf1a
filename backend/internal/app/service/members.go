package service

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/columnnames"
	"sqlqueryagent/backend/internal/source/conceal"
	"sqlqueryagent/backend/internal/source/duckdb"
	"sqlqueryagent/backend/internal/source/fastcopy"
	"sqlqueryagent/backend/internal/source/imported"
	"sqlqueryagent/backend/internal/source/joined"
	"sqlqueryagent/backend/internal/source/server"
	"sqlqueryagent/backend/internal/source/sqlite"
)

const maxMembers = 16

// member is what one engine reads: a server, a DuckDB file, or a SQLite file and spreadsheets. Most databases have
// a single member.
type member struct {
	joined.Member
	// location is that of the first spreadsheet, if the member has nothing but spreadsheets.
	location string
	kind     Kind
	caution  string
	// sheets is nil unless some tables come from spreadsheets, and copier is nil unless SQLite is the engine.
	sheets *imported.Set
	copier *copier
}

// connect opens the database's own location and all that is added to it, and sets d.source and d.without.
func (d *Database) connect(ctx context.Context, opening Opening) (err error) {
	defer func() {
		for i := 0; err != nil && i < len(d.members); i++ {
			err = errors.Join(err, d.members[i].Close())
		}
	}()
	groups, err := d.group(opening.Added)
	if err != nil {
		return err
	}
	var all []joined.Member
	for i, locations := range groups {
		opened, err := d.service.openMember(ctx, locations, opening.Progress)
		if err != nil && i > 0 && opening.LeaveOut != nil && ctx.Err() == nil && !problem.Is(err, problem.Ambiguous) {
			opening.LeaveOut(TitleOf(locations[0]), err)
			continue
		}
		if err != nil {
			return err
		}
		d.members, all = append(d.members, opened), append(all, opened.Member)
		d.Caution = cmp.Or(d.Caution, opened.caution)
	}
	if len(all) == 1 {
		d.source, d.without = all[0].Source, all[0].Without
		return nil
	}
	if d.joined, err = joined.New(all); err == nil {
		d.source, d.without = d.joined, d.joined.Without
	}
	return err
}

// group lists the locations of each member, beginning with the database's own. The spreadsheets all go into one
// member, which is the first if SQLite reads that.
func (d *Database) group(added []string) (groups [][]string, err error) {
	groups = [][]string{{d.Location}}
	var sheets []string
	for _, location := range added {
		if location, err = d.service.Locate(location); err != nil {
			return nil, err
		}
		isOpen := func(group []string) bool { return group[0] == location || isSameFile(group[0], location) }
		if KindOf(location) == Spreadsheet {
			sheets = append(sheets, location)
		} else if !slices.ContainsFunc(groups, isOpen) {
			groups = append(groups, []string{location})
		}
	}
	if d.Kind == SQLite || d.Kind == Spreadsheet {
		groups[0] = append(groups[0], sheets...)
	} else if len(sheets) > 0 {
		groups = append(groups, sheets)
	}
	if len(groups) > maxMembers {
		return nil, problem.New(problem.BadInput, "At most %d databases can be joined. Open fewer.", maxMembers)
	}
	return groups, nil
}

// TitleOf is what the user knows a location by.
func TitleOf(location string) string {
	if address, _, err := server.Parse(location); err == nil {
		return address.Title()
	}
	return filepath.Base(location)
}

var notInName = regexp.MustCompile(`[^\pL\pN]+`)

func (s *Service) openMember(ctx context.Context, locations []string, progress imported.Progress) (*member, error) {
	m := &member{location: locations[0], kind: KindOf(locations[0])}
	m.Name = filepath.Base(m.location)
	m.Prefix = strings.TrimSuffix(m.Name, filepath.Ext(m.Name))
	var src source.Source
	var err error
	switch m.kind {
	case Server:
		src, err = s.openServer(ctx, m)
	case DuckDB:
		src, err = duckdb.Open(ctx, m.location)
	default:
		err = s.openWithSQLite(ctx, m, locations, progress)
	}
	if err != nil {
		return nil, err
	}
	if src != nil {
		m.Source = columnnames.Source{Source: src}
		m.Without = func(_ context.Context, hidden []source.ColumnName) (source.Source, error) {
			return conceal.Columns(m.Source, hidden), nil
		}
	}
	m.Prefix = strings.ToLower(notInName.ReplaceAllString(m.Prefix, "_"))
	return m, nil
}

func (s *Service) openServer(ctx context.Context, m *member) (source.Source, error) {
	address, _, _ := server.Parse(m.location)
	connected, err := connect(ctx, address, s.config.Password(ctx, m.location))
	if err != nil {
		return nil, err
	}
	// A model is told the member's name, so that leaves the host out.
	m.Name = strings.TrimSpace("the " + connected.Dialect().Name + " database " + address.Database)
	m.Prefix, m.caution = cmp.Or(address.Database, string(address.Kind)), caution(connected.Account)
	return connected, nil
}

// openWithSQLite opens a SQLite file, spreadsheets or both, with their fast copy.
func (s *Service) openWithSQLite(ctx context.Context, m *member, locations []string, progress imported.Progress) error {
	database, paths := m.location, locations[1:]
	if m.kind == Spreadsheet {
		database, paths = "", locations
	}
	slot := s.shelf().Slot(locations...)
	open := func(ctx context.Context, hidden []source.ColumnName) (*fastcopy.Source, error) {
		return slot.Open(ctx, func() (sqlite.Database, error) {
			if m.sheets != nil {
				return m.sheets.Source(hidden...), nil
			}
			return sqlite.Open(ctx, database, s.ScratchDir(), hidden...)
		}, s.usesCopies)
	}
	if len(paths) > 0 {
		files, err := s.Spreadsheets(ctx, paths)
		if err != nil {
			return err
		}
		if m.sheets, err = s.imports().Open(ctx, database, files, s.ScratchDir(), progress); err != nil {
			return err
		}
		if len(locations) > 1 {
			m.Name += " and the files beside it"
		}
	}
	whole, err := open(ctx, nil)
	if err != nil {
		return err
	}
	m.Source, m.copier = whole, &copier{service: s, member: m, slot: slot, source: whole}
	m.Without = func(ctx context.Context, hidden []source.ColumnName) (source.Source, error) {
		return open(ctx, hidden)
	}
	return nil
}

// Joined lists the locations of the databases, other than spreadsheets, that are joined to this one.
func (d *Database) Joined() (locations []string) {
	for _, m := range d.members[1:] {
		if m.kind != Spreadsheet {
			locations = append(locations, m.location)
		}
	}
	return locations
}

// HasServer reports whether some of the data is on a server, where a change does not show in Version.
func (d *Database) HasServer() bool { return d.source.Dialect().Remote }

// homeOf returns the index of the member that holds a table of the latest catalogue, and that member's own
// description of the table.
func (d *Database) homeOf(table *source.Table) joined.Home {
	if d.joined != nil {
		if home, ok := d.joined.HomeOf(table.Name); ok {
			return home
		}
	}
	return joined.Home{Table: table}
}
