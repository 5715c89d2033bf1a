package workspace

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/answer/privacy"
	"sqlqueryagent/backend/internal/app/history"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/source/server"
)

const maxRecent = 8

// Recent is what the app remembers from its earlier runs.
type Recent struct {
	Files  []RecentFile `json:"files"`
	Notice string       `json:"notice"`
}

// RecentFile is a database that has been opened.
type RecentFile struct {
	Path    string `json:"path"`
	Name    string `json:"name"`
	WasOpen bool   `json:"was_open"`
	Missing bool   `json:"missing"`
}

// Recent lists the files that were opened last, the latest first, and all that were left open.
func (w *Workspace) Recent() (Recent, error) {
	known, err := w.history.Databases()
	recent := Recent{Files: []RecentFile{}, Notice: cmp.Or(w.service.Notice(), w.history.Notice)}
	for _, record := range known {
		if record.OpenedAt > 0 && (record.IsOpen || len(recent.Files) < maxRecent) {
			recent.Files = append(recent.Files,
				RecentFile{record.Path, record.Name, record.IsOpen, w.isMissing(record)})
		}
	}
	return recent, err
}

// Unlist takes a file or a server off the recent ones. A server's password is forgotten.
func (w *Workspace) Unlist(ctx context.Context, path string) (Recent, error) {
	if server.IsURL(path) {
		w.config.ForgetPassword(ctx, path)
	}
	if err := w.history.Unlist(path); err != nil {
		return Recent{}, err
	}
	return w.Recent()
}

func (w *Workspace) isMissing(record history.Database) bool {
	_, err := os.Stat(record.Path)
	_, isSample := w.sampleAt(record.Path)
	return errors.Is(err, fs.ErrNotExist) && !isSample && !server.IsURL(record.Path)
}

// Offer counts what an earlier file with the same tables has that a new one could take over.
type Offer struct {
	Name   string `json:"name"`
	Notes  int    `json:"notes"`
	Cards  int    `json:"cards"`
	Hidden int    `json:"hidden"`
	// Defined is set if the earlier file has definitions.
	Defined bool `json:"defined"`
	// Private is set if the earlier file shares less than everything with a model.
	Private bool `json:"private"`
	Tiles   int  `json:"tiles"`
	// Conversations are offered only if the earlier file has gone.
	Conversations int `json:"conversations"`
}

// shapeOf is the same for files whose tables and columns have the same names, in any order and letter case.
// Spreadsheets that were added to a database do not count. For a spreadsheet that was opened by itself only the
// columns count, since its table is named after the file, and that name often changes from month to month.
func shapeOf(d *database) string {
	var names []string
	for _, table := range d.tables().Tables {
		if d.Kind == service.Spreadsheet {
			table.Name = ""
		} else if table.File != "" {
			continue
		}
		for _, column := range table.Columns {
			if !table.View {
				names = append(names, strings.ToLower(table.Name+"\x00"+column.Name))
			}
		}
	}
	slices.Sort(names)
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(strings.Join(names, "\x00"))))
}

// lookUp gives a database the record that it has, and changes nothing in the history.
func (w *Workspace) lookUp(d *database, path, _ string) (*Offer, error) {
	known, err := w.history.Databases()
	at := slices.IndexFunc(known, func(other history.Database) bool { return other.Path == path })
	if at < 0 {
		return nil, cmp.Or(err, error(errNoBoard))
	}
	d.record = known[at]
	relate(d, known)
	return nil, nil
}

// recognise gives a database its record in the history. A file at a new path is taken to have moved there if an
// earlier file has gone that had the same tables, and either the same name or the same size and time. A new file
// that only has the same tables as an earlier one is offered that one's notes and board.
func (w *Workspace) recognise(d *database, path, name string) (*Offer, error) {
	d.record = history.Database{Path: path, Name: name, Folder: d.Folder(), Shape: shapeOf(d)}
	if info, err := os.Stat(path); err == nil {
		d.record.Stamp = fmt.Sprint(info.Size(), " ", info.ModTime().Unix())
	}
	known, err := w.history.Databases()
	if err != nil {
		return nil, err
	}
	relate(d, known)
	isNew := !slices.ContainsFunc(known, func(other history.Database) bool { return other.Path == path })
	alike := slices.DeleteFunc(known, func(other history.Database) bool {
		return other.Shape != d.record.Shape || other.Path == path
	})
	moved := slices.IndexFunc(alike, func(other history.Database) bool {
		return d.Kind != service.Server &&
			(other.Stamp == d.record.Stamp || filepath.Base(other.Path) == filepath.Base(path)) && w.isMissing(other)
	})
	if isNew && moved >= 0 {
		d.record.ID = alike[moved].ID
		return nil, errors.Join(inherit(d, alike[moved]), w.history.Opened(&d.record))
	}
	hasOffer := func(other history.Database) bool { return isNew && w.offerOf(other) != nil }
	if offering := slices.IndexFunc(alike, hasOffer); offering >= 0 {
		d.record.Offer = alike[offering].ID
	}
	err = w.history.Opened(&d.record)
	isOffered := func(other history.Database) bool { return other.ID == d.record.Offer }
	if offering := slices.IndexFunc(alike, isOffered); offering >= 0 {
		return w.offerOf(alike[offering]), err
	}
	return nil, err
}

func inherit(d *database, from history.Database) error {
	legacy, err := service.LegacyOf(from.Path, from.Folder)
	if err != nil || from.Folder == d.Folder() {
		return err
	}
	return d.Inherit(legacy)
}

// offerOf returns nil if there is nothing to offer. What cannot be read is not offered.
func (w *Workspace) offerOf(earlier history.Database) *Offer {
	legacy, _ := service.LegacyOf(earlier.Path, earlier.Folder)
	tiles, _ := w.tiles(earlier.ID)
	offer := Offer{
		Notes: len(legacy.Entries), Cards: len(legacy.Cards), Hidden: len(legacy.Privacy.Hidden),
		Private: legacy.Privacy.Unreadable == nil && legacy.Privacy.Share != privacy.Results, Tiles: len(tiles),
		Defined: legacy.HasDefinitions(),
	}
	if w.isMissing(earlier) {
		conversations, _ := w.history.Conversations(earlier.ID, "")
		offer.Conversations = len(conversations)
	}
	if offer == (Offer{}) {
		return nil
	}
	offer.Name = earlier.Name
	return &offer
}

// AnswerOffer takes over what a database was offered, or declines it for good.
func (w *Workspace) AnswerOffer(id string, accept bool) error {
	d, err := w.database(id)
	if err != nil {
		return err
	}
	known, err := w.history.Databases()
	at := slices.IndexFunc(known, func(other history.Database) bool { return other.ID == d.record.Offer })
	if err != nil || !accept || at < 0 {
		return cmp.Or(err, w.history.SettleOffer(d.record.ID, 0))
	}
	earlier := known[at]
	if err := cmp.Or(inherit(d, earlier), w.copyBoards(earlier.ID, d.record.ID)); err != nil {
		return err
	}
	// The database's runs began under the old privacy choices.
	w.stopAll(func(r *run) bool { return r.database == d })
	if !w.isMissing(earlier) {
		earlier.ID = 0
	}
	return w.history.SettleOffer(d.record.ID, earlier.ID)
}
