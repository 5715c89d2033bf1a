package service

import (
	"cmp"
	"errors"

	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/answer/privacy"
	"sqlqueryagent/backend/internal/catalog/definitions"
)

// Folder is where the app keeps its own files about this database, such as notes and privacy choices.
func (d *Database) Folder() string { return d.place.Own }

// Legacy is what another database has that this one could take over.
type Legacy struct {
	Entries []knowledge.Entry
	Cards   []knowledge.Card
	Privacy privacy.Record
	defined definitions.File
	// undefined says why the definitions could not be read, which must not hold back the privacy choices either.
	undefined error
	place     knowledge.Place
}

// HasDefinitions reports whether there are any to take over.
func (l Legacy) HasDefinitions() bool { return !l.defined.IsEmpty() }

// LegacyOf reads the Legacy of the database that is, or was, at a location and has the given Folder.
func LegacyOf(location, folder string) (Legacy, error) {
	place := placeOf(location, folder)
	entries, unread := place.Memory().Entries()
	choices, _ := privacy.Load(folder)
	// A card that cannot be read must not hold back the privacy choices. Inherit reports it when it copies.
	cards, _ := place.Cards()
	defined, undefined := definitions.Find("", place.Database, folder).Read()
	return Legacy{entries, cards, choices, defined, undefined, place}, cmp.Or(choices.Unreadable, unread)
}

// Inherit copies another database's notes, skill cards and definitions, and takes the stricter of the two databases'
// privacy choices. If those choices cannot be stored, it copies nothing.
func (d *Database) Inherit(legacy Legacy) error {
	if legacy.Privacy.Restricts() {
		identity := d.service.partAt(d.Location, d.Kind).Source
		inherit := func(own *privacy.Record) { own.Inherit(legacy.Privacy, identity) }
		if err := privacy.Update(d.Folder(), inherit); err != nil {
			return err
		}
	}
	var errs []error
	if errs = append(errs, legacy.undefined); legacy.defined.Text() != "" {
		errs = append(errs, d.DefinitionsFile().Update(func(own []byte) ([]byte, error) {
			if len(own) == 0 {
				return []byte(legacy.defined.Text()), nil
			}
			return definitions.Change{Set: legacy.defined, Adds: true}.Apply(own)
		}))
	}
	for _, entry := range legacy.Entries {
		if _, err := d.place.Memory().Add(entry); !errors.Is(err, knowledge.ErrKnown) {
			errs = append(errs, err)
		}
	}
	return cmp.Or(append(errs, d.place.CopyCards(legacy.place))...)
}
