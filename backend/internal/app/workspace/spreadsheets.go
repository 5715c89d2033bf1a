package workspace

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source/imported"
	"sqlqueryagent/backend/internal/source/sheet"
)

// Import is some spreadsheets, and the database that they are joined to. If Database is empty, the
// first spreadsheet stands for them all.
type Import struct {
	Database string          `json:"database"`
	Files    []imported.File `json:"files"`
}

// FilePreview is what was understood of a spreadsheet.
type FilePreview struct {
	Path string `json:"path"`
	Name string `json:"name"`
	// Separator is empty unless the file is delimited text.
	Separator string         `json:"separator"`
	Tables    []TablePreview `json:"tables"`
}

// TablePreview is what was understood of one table. Key is what the choices know it by.
type TablePreview struct {
	Name      string           `json:"name"`
	Sheet     string           `json:"sheet"`
	Rows      int              `json:"rows"`
	Heading   int              `json:"heading"`
	Top       []sheet.Line     `json:"top"`
	Columns   []ColumnPreview  `json:"columns"`
	Sample    [][]Cell         `json:"sample"`
	Notes     []string         `json:"notes"`
	Questions []sheet.Question `json:"questions"`
	Key       string           `json:"key"`
	Checks    []string         `json:"checks"`
	// Shown holds some of its rows as the file has them, from the sheet's column Left on, counting from 0.
	Shown []sheet.ShownRow `json:"shown"`
	Left  int              `json:"left"`
	// Tidy is set if the format leaves no doubt about the headings.
	Tidy       bool `json:"tidy"`
	CanUnpivot bool `json:"can_unpivot"`
}

// ColumnPreview is what was understood of one column.
type ColumnPreview struct {
	Name    string        `json:"name"`
	Reading sheet.Reading `json:"reading"`
	Comment string        `json:"comment"`
	Aside   bool          `json:"aside"`
	Key     string        `json:"key"`
	Fills   bool          `json:"fills"`
}

// progress returns a function that sends a run's reading events, at most ten in a second.
func (w *Workspace) progress(run string) imported.Progress {
	var sent time.Time
	return func(name string, share float64) {
		if time.Since(sent) > 100*time.Millisecond {
			sent = time.Now()
			w.screen.Send(RunEvent{Run: run, Type: ReadingEvent, Text: name, Percent: int(100 * share)})
		}
	}
}

// Spreadsheets returns the paths that are spreadsheets.
func (w *Workspace) Spreadsheets(paths []string) []string {
	return slices.DeleteFunc(append([]string{}, paths...), func(path string) bool {
		return service.KindOf(path) != service.Spreadsheet
	})
}

// ImportOf gives what is remembered for a database or spreadsheet, with further spreadsheets added.
func (w *Workspace) ImportOf(ctx context.Context, path string, further []string) (wanted Import, err error) {
	if path, err = w.service.Locate(path); err != nil {
		return wanted, err
	}
	added, _, err := w.addedTo(path)
	if err != nil {
		return wanted, err
	}
	if wanted.Database = path; service.KindOf(path) == service.Spreadsheet {
		wanted.Database, added = "", append([]string{path}, added...)
	}
	files, err := w.service.Spreadsheets(ctx, append(w.Spreadsheets(added), further...))
	wanted.Files = append([]imported.File{}, files...)
	return wanted, err
}

// Preview reads some spreadsheets to their ends. It writes only to the cache.
func (w *Workspace) Preview(ctx context.Context, run string, wanted Import) (previews []FilePreview, err error) {
	previews = []FilePreview{}
	err = w.Stoppable(ctx, run, func(ctx context.Context) error {
		plan, err := w.service.Preview(ctx, wanted.Database, wanted.Files, w.progress(run))
		for _, file := range plan {
			preview := FilePreview{Path: file.Path, Name: filepath.Base(file.Path), Separator: file.Separator}
			for _, table := range file.Tables {
				preview.Tables = append(preview.Tables, tablePreview(table))
			}
			previews = append(previews, preview)
		}
		return err
	})
	return previews, err
}

func tablePreview(table *sheet.Table) TablePreview {
	preview := TablePreview{
		Name: table.Name, Sheet: table.Sheet.Name, Rows: table.RowCount(), Heading: table.Heading, Top: table.Top,
		Columns: []ColumnPreview{}, Sample: [][]Cell{}, Notes: append([]string{}, table.Notes...),
		Questions: append([]sheet.Question{}, table.Questions...), Key: table.Key,
		Checks: append([]string{}, table.Checks...),
		Shown:  table.Shown, Left: table.Area.Left, Tidy: table.Sheet.Tidy, CanUnpivot: table.CanUnpivot,
	}
	for _, column := range table.Columns {
		preview.Columns = append(preview.Columns,
			ColumnPreview{column.Name, column.Reading, column.Comment, column.Aside, column.Key, column.Fills})
	}
	for _, row := range table.FirstRows() {
		preview.Sample = append(preview.Sample, cells(row))
	}
	return preview
}

// OpenImport remembers the spreadsheets and their corrections, and opens the whole anew.
func (w *Workspace) OpenImport(ctx context.Context, run string, wanted Import) (*Database, error) {
	var added []string
	for _, file := range wanted.Files {
		file.Choices.Like = ""
		correct := func(reading *service.Reading) { reading.Choices = file.Choices }
		if err := w.service.Remember(file.Path, correct); err != nil {
			return nil, err
		}
		added = append(added, file.Path)
	}
	path := wanted.Database
	if path == "" && len(added) == 0 {
		return nil, problem.New(problem.BadInput, "There is no file to open. Choose one.")
	} else if path == "" {
		path, added = added[0], added[1:]
	}
	view, err := w.openWith(ctx, run, path, func(before []string) []string {
		return append(added, otherDatabases(before)...)
	})
	if err != nil {
		return nil, err
	}
	if d, err := w.database(view.ID); err == nil {
		// The file is open either way. Only next month's would have to be corrected again.
		_ = w.service.KeepPatterns(d.Plan())
	}
	return view, nil
}

// Reread reads again the spreadsheets that have changed. It returns nil if none has.
func (w *Workspace) Reread(job Job) (*Database, error) {
	return await(w, job, func(ctx context.Context, r *run) (*Database, error) {
		d := r.database
		shown := d.shown.Load()
		if d.Plan() == nil || d.Version() == shown.version {
			return nil, nil
		}
		if err := d.Refresh(ctx, w.progress(job.Run)); err != nil {
			return nil, err
		}
		view := shown.view
		view.Offer, view.Notice = nil, ""
		return d.describe(ctx, view)
	})
}
