package service

import (
	"cmp"
	"errors"

	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/answer/privacy"
)

// Folder is where the app keeps its own files about this database, such as notes and privacy choices.
func (d *Database) Folder() string { return d.place.Own }

// Legacy is what another database has that this one could take over.
type Legacy struct {
	Entries []knowledge.Entry
	Cards   []knowledge.Card
	Privacy privacy.Record
	place   knowledge.Place
}

// LegacyOf reads the Legacy of the database that is, or was, at a location and has the given Folder.
func LegacyOf(location, folder string) (Legacy, error) {
	place := placeOf(location, folder)
	entries, unread := place.Memory().Entries()
	choices, _ := privacy.Load(folder)
	// A card that cannot be read must not hold back the privacy choices. Inherit reports it when it copies.
	cards, _ := place.Cards()
	return Legacy{entries, cards, choices, place}, cmp.Or(choices.Unreadable, unread)
}

// Inherit copies another database's notes and skill cards, and takes the stricter of the two databases'
// privacy choices. If those choices cannot be stored, it copies nothing.
func (d *Database) Inherit(legacy Legacy) error {
	if legacy.Privacy.Restricts() {
		inherit := func(own *privacy.Record) { own.Inherit(legacy.Privacy, d.identity()) }
		if err := privacy.Update(d.Folder(), inherit); err != nil {
			return err
		}
	}
	var errs []error
	for _, entry := range legacy.Entries {
		if _, err := d.place.Memory().Add(entry); !errors.Is(err, knowledge.ErrKnown) {
			errs = append(errs, err)
		}
	}
	return cmp.Or(append(errs, d.place.CopyCards(legacy.place))...)
}
