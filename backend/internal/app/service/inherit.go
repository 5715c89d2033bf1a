package service

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/answer/privacy"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sheet"
)

// Folder is where the app keeps its own files about this database, such as notes and privacy choices.
func (d *Database) Folder() string { return d.place.Own }

// Legacy is what another database has that this one could take over.
type Legacy struct {
	Entries []knowledge.Entry
	Cards   []knowledge.Card
	Policy  privacy.Policy
	place   knowledge.Place
}

// LegacyOf reads the Legacy of the database that is, or was, at a location and has the given Folder.
func LegacyOf(location, folder string) (Legacy, error) {
	place := placeOf(location, folder)
	entries, unread := place.Memory().Entries()
	policy, err := privacy.Load(policyFile(place))
	// A card that cannot be read must not hold back the privacy choices. Inherit reports it when it copies.
	cards, _ := place.Cards()
	return Legacy{entries, cards, policy, place}, cmp.Or(err, unread)
}

// Inherit copies another database's notes and skill cards, and takes the stricter of the two databases'
// privacy choices. If those choices cannot be stored, it copies nothing.
func (d *Database) Inherit(legacy Legacy) error {
	hidden := slices.Concat(d.namesakes(legacy.Policy.Hidden), legacy.Policy.Hidden)
	err := privacy.Update(policyFile(d.place), func(own *privacy.Policy) {
		own.Hidden = append(own.Hidden, hidden...)
		if legacy.Policy.Share.Tag() < own.Share.Tag() {
			own.Share = legacy.Policy.Share
		}
	})
	if err != nil {
		return err
	}
	var errs []error
	for _, entry := range legacy.Entries {
		if _, err := d.place.Memory().Add(entry); !errors.Is(err, knowledge.ErrKnown) {
			errs = append(errs, err)
		}
	}
	return cmp.Or(append(errs, d.place.CopyCards(legacy.place))...)
}

// namesakes finds the columns of a spreadsheet that have the same names as another file's hidden columns.
// The tables' names cannot be compared, because a spreadsheet's table is named after its file.
func (d *Database) namesakes(hidden []source.ColumnName) (found []source.ColumnName) {
	if d.Kind != Spreadsheet {
		return nil
	}
	for _, name := range hidden {
		hasName := func(column sheet.Column) bool { return strings.EqualFold(column.Name, name.Column) }
		for _, file := range d.Plan() {
			for _, table := range file.Tables {
				if slices.ContainsFunc(table.Columns, hasName) {
					found = append(found, source.ColumnName{Table: table.Name, Column: name.Column})
				}
			}
		}
	}
	return found
}
