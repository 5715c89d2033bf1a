package workspace

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/app/export"
	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/result/chart"
)

// Destination is where a file goes. Its Path is empty if the user cancelled.
type Destination struct {
	Path string
	// Link is the address from which a browser fetches the file. It is empty in the window.
	Link string
}

// Saved is a file that was written. Its Name is empty if the user cancelled.
type Saved struct {
	Name   string `json:"name"`
	Link   string `json:"link"`
	Rows   int    `json:"rows"`
	Notice string `json:"notice"`
}

// Export is which rows to save, and how.
type Export struct {
	Result      string             `json:"result"`
	Arrangement result.Arrangement `json:"arrangement"`
	Format      export.Format      `json:"format"`
	Title       string             `json:"title"`
}

// Export saves every row of a result's query, and sends progress events on the way.
func (w *Workspace) Export(job Job, wanted Export) (Saved, error) {
	destination, err := w.screen.ChooseFile(fileName(wanted.Title, string(wanted.Format)))
	if err != nil || destination.Path == "" {
		return Saved{}, err
	}
	return await(w, job, func(ctx context.Context, _ *run) (Saved, error) {
		d, rows, err := w.result(Ref{job.Database, wanted.Result})
		if err != nil {
			return Saved{}, err
		}
		var reported time.Time
		progress := func(count int) {
			if time.Since(reported) > 100*time.Millisecond {
				reported = time.Now()
				w.screen.Send(RunEvent{Run: job.Run, Type: ProgressEvent, Rows: count})
			}
		}
		progress(0)
		var done export.Outcome
		saved, err := w.save(destination, func(out io.Writer) (err error) {
			done, err = export.Rows(ctx, out, wanted.Format, d.arranged(ctx, rows, wanted.Arrangement), chart.Heading,
				progress)
			return plainly(err)
		})
		saved.Rows, saved.Notice = done.Rows, done.Notice
		return saved, err
	})
}

// SaveFile saves what the page has made: a picture or a report.
func (w *Workspace) SaveFile(title, ending string, content []byte) (Saved, error) {
	destination, err := w.screen.ChooseFile(fileName(title, ending))
	if err != nil || destination.Path == "" {
		return Saved{}, err
	}
	return w.save(destination, func(out io.Writer) error {
		_, err := out.Write(content)
		return err
	})
}

// SaveProblemReport saves the app's version and its log, for the user to send to whoever helps them.
func (w *Workspace) SaveProblemReport() (Saved, error) {
	destination, err := w.screen.ChooseFile("sql-query-agent-problem.txt")
	if err != nil || destination.Path == "" {
		return Saved{}, err
	}
	return w.save(destination, w.service.WriteProblemReport)
}

// save writes a file, but never over the history or a file that is open.
func (w *Workspace) save(destination Destination, write func(io.Writer) error) (Saved, error) {
	protected := []string{historyFile(w.config)}
	for _, d := range w.all() {
		protected = append(protected, d.Files()...)
	}
	return Saved{Name: filepath.Base(destination.Path), Link: destination.Link},
		export.ToFile(destination.Path, protected, write)
}

var notInName = regexp.MustCompile(`[^\pL\pM\pN_-]+`)

// fileName makes a name from a title, with only the characters that every system allows.
func fileName(title, ending string) string {
	const maxLength = 60
	name := []rune(notInName.ReplaceAllString(title, " "))
	return cmp.Or(strings.TrimSpace(string(name[:min(len(name), maxLength)])), "Result") + "." +
		notInName.ReplaceAllString(ending, "")
}
