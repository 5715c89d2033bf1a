package workspace

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/source/server"
)

// addedTo gives the locations of what is joined to a database, and the names of the files that have gone.
func (w *Workspace) addedTo(location string) (added, gone []string, err error) {
	reading, err := w.service.Reading(location)
	if location == w.screen.NamedInTerminal {
		reading.Added = append(reading.Added, w.config.Extras().Added...)
	}
	for _, other := range reading.Added {
		if _, err := os.Stat(other); err == nil || server.IsURL(other) {
			added = append(added, other)
		} else {
			gone = append(gone, "“"+filepath.Base(other)+"”")
		}
	}
	return added, gone, err
}

// Join remembers all that is to be joined to a database, in place of what was, and opens the whole anew.
func (w *Workspace) Join(ctx context.Context, run, location string, others []string) (*Database, error) {
	var added []string
	for _, other := range others {
		// This also takes any password out of a server's address.
		other, err := w.service.Locate(other)
		if err != nil {
			return nil, err
		}
		if other != location && !slices.Contains(added, other) {
			added = append(added, other)
		}
	}
	return w.openWith(ctx, run, location, func([]string) []string { return added })
}

// openWith changes what is remembered as added to a database, and opens it. After a failure the change is undone, so
// that a file whose reading was cancelled is not read again at the next start.
func (w *Workspace) openWith(
	ctx context.Context, run, location string, change func(before []string) []string,
) (*Database, error) {
	var before []string
	add := func(reading *service.Reading) { before, reading.Added = reading.Added, change(reading.Added) }
	if err := w.service.Remember(location, add); err != nil {
		return nil, err
	}
	view, err := w.OpenDatabase(ctx, run, location)
	if err != nil {
		_ = w.service.Remember(location, func(reading *service.Reading) { reading.Added = before })
	}
	return view, err
}

// otherDatabases returns the servers and the files that exist and are not spreadsheets.
func otherDatabases(locations []string) []string {
	return slices.DeleteFunc(slices.Clone(locations), func(location string) bool {
		_, err := os.Stat(location)
		return !server.IsURL(location) && (err != nil || service.KindOf(location) == service.Spreadsheet)
	})
}
