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
	parts := []privacy.Part{{Source: d.identity(), Folder: d.Folder(), Kin: slices.Clone(kin)}}
	type sheetPlace struct {
		part  int
		sheet string
	}
	sheets := map[string]sheetPlace{}
	for i, file := range d.Plan() {
		if i > 0 || d.Kind != Spreadsheet {
			parts = append(parts, privacy.Part{
				Source: privacy.Source{Name: filepath.Base(file.Path), Spreadsheet: true},
				Folder: d.service.ownFolder(file.Path),
			})
		}
		for _, table := range file.Wanted() {
			sheets[table.Name] = sheetPlace{len(parts) - 1, table.Sheet.Name}
		}
	}
	for _, table := range whole.Tables {
		outline := privacy.Table{Name: table.Name, Key: table.Name, View: table.View, Columns: []string{}}
		place, isSheet := sheets[table.Name]
		if isSheet {
			outline.Key = place.sheet
		} else if table.Schema != "" {
			outline.Key = table.Schema + "." + table.Bare()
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
			if record.Seen == nil && d.Kind != Server && fileNameOf(record.Folder) == fileNameOf(part.Folder) {
				parts[i].Kin = append(parts[i].Kin, record.Folder)
			}
		}
	}
	return parts
}

// identity outlines the database's own file or server, without its tables.
func (d *Database) identity() privacy.Source {
	if address, _, err := server.Parse(d.Location); err == nil {
		return privacy.Source{Name: address.Title(), Server: serverOf(d.Location)}
	}
	return privacy.Source{Name: filepath.Base(d.Location), Spreadsheet: d.Kind == Spreadsheet}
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
