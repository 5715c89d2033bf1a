package service

import (
	"path/filepath"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/answer/privacy"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/server"
)

// parts divides a database's tables among the files that they come from. The database's own file or server is
// first, and kin are the folders of its other versions.
func (d *Database) parts(whole *source.Catalog, records []privacy.Record, kin []string) []privacy.Part {
	var parts []privacy.Part
	type place struct {
		part  int
		sheet string
	}
	// The key with no table stands for all of a member's tables that are not from spreadsheets.
	type key struct {
		member int
		table  string
	}
	places := map[key]place{}
	for i, m := range d.members {
		if m.kind != Spreadsheet {
			places[key{member: i}], parts = place{part: len(parts)}, append(parts, d.service.partAt(m.location, m.kind))
		}
		for _, file := range m.plan() {
			for _, table := range file.Wanted() {
				places[key{i, table.Name}] = place{len(parts), table.Sheet.Name}
			}
			parts = append(parts, d.service.partAt(file.Path, Spreadsheet))
		}
	}
	parts[0].Kin = slices.Clone(kin)
	for _, table := range whole.Tables {
		home := d.homeOf(&table)
		outline := privacy.Table{Name: table.Name, Key: home.Table.Name, View: table.View, Columns: []string{}}
		place, isSheet := places[key{home.Member, home.Table.Name}]
		if isSheet {
			outline.Key = place.sheet
		} else if place = places[key{member: home.Member}]; home.Table.Schema != "" {
			outline.Key = home.Table.Schema + "." + home.Table.Bare()
		}
		for _, column := range table.Columns {
			outline.Columns = append(outline.Columns, column.Name)
		}
		parts[place.part].Tables = append(parts[place.part].Tables, outline)
	}
	// A record that does not say what it is about is recognised by its file's name, which begins its folder's.
	fileNameOf := func(folder string) string {
		name := filepath.Base(folder)
		return name[:max(strings.LastIndex(name, "-"), 0)]
	}
	for _, record := range records {
		for i, part := range parts {
			if record.Seen == nil && part.Server == "" && fileNameOf(record.Folder) == fileNameOf(part.Folder) {
				parts[i].Kin = append(parts[i].Kin, record.Folder)
			}
		}
	}
	return parts
}

// partAt outlines a file or a server, without its tables.
func (s *Service) partAt(location string, kind Kind) privacy.Part {
	return privacy.Part{
		Source: privacy.Source{Name: TitleOf(location), Server: serverOf(location), Spreadsheet: kind == Spreadsheet},
		Folder: s.ownFolder(location),
	}
}

// serverOf returns a URL without its account and its settings, or "" for a file.
func serverOf(location string) string {
	address, _, err := server.Parse(location)
	if err != nil {
		return ""
	}
	return server.Address{
		Kind: address.Kind, Host: address.Host, Port: address.Port, Database: address.Database,
		Encryption: server.IfOffered,
	}.String()
}

// IsOnServerOf reports whether a location is another connection to this same database.
func (d *Database) IsOnServerOf(location string) bool {
	return d.Kind == Server && serverOf(location) == serverOf(d.Location)
}

// RelateTo names the Folder of each database that is known to be another version of this one. Their privacy
// choices then count as doubts, until the user has chosen for this one.
func (d *Database) RelateTo(folders []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.kin = folders
}
