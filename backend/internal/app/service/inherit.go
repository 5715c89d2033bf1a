package service

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/answer/privacy"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sheet"
)

// Folder is the app's own for this database's notes and privacy choices.
func (d *Database) Folder() string { return d.place.Own }

// Legacy is what another database has that this one could take over.
type Legacy struct {
	Entries []knowledge.Entry
	Policy  privacy.Policy
	place   knowledge.Place
}

// LegacyOf reads that of the database that is, or was, at path and has the given Folder.
func LegacyOf(path, folder string) (Legacy, error) {
	place := knowledge.Place{Database: path, Own: folder}
	entries, unread := place.Memory().Entries()
	policy, err := privacy.Load(policyFile(place))
	return Legacy{entries, policy, place}, cmp.Or(err, unread)
}

// Inherit copies another database's notes and skill cards, and takes the stricter of the two's privacy choices.
func (d *Database) Inherit(legacy Legacy) error {
	own, err := privacy.Load(policyFile(d.place))
	if err != nil {
		return err
	}
	// A spreadsheet's table is named after its file, and so has another name than the earlier one's.
	for _, hidden := range legacy.Policy.Hidden {
		for _, file := range d.Plan() {
			for _, table := range file.Tables {
				if d.Kind == Spreadsheet && slices.ContainsFunc(
					table.Columns, func(c sheet.Column) bool { return strings.EqualFold(c.Name, hidden.Column) }) {
					own.Hidden = append(own.Hidden, source.ColumnName{Table: table.Name, Column: hidden.Column})
				}
			}
		}
	}
	if own.Hidden = slices.Concat(own.Hidden, legacy.Policy.Hidden); legacy.Policy.Share.Tag() < own.Share.Tag() {
		own.Share = legacy.Policy.Share
	}
	errs := []error{own.Save(policyFile(d.place))}
	for _, entry := range legacy.Entries {
		if _, err := d.place.Memory().Add(entry); !errors.Is(err, knowledge.ErrKnown) {
			errs = append(errs, err)
		}
	}
	for _, folder := range legacy.place.CardFolders() {
		if err := os.CopyFS(d.place.CardFolders()[1], os.DirFS(folder)); !errors.Is(err, fs.ErrNotExist) &&
			!errors.Is(err, fs.ErrExist) {
			errs = append(errs, err)
		}
	}
	return cmp.Or(errs...)
}
