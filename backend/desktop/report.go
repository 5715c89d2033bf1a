package desktop

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/sharedfile"
)

const reportName = "sql-query-agent-problem.txt"

// SaveProblemReport asks where to save a report of a problem, and writes it there. It does nothing if the
// user cancels. It replaces no file but an earlier report, so that a slip in the dialog cannot cost any data.
func (p *Program) SaveProblemReport() (err error) {
	defer applog.Recover(&err)
	path, err := p.window.ChooseFile(reportName)
	if err != nil || path == "" {
		return err
	}
	path = withEnding(path, filepath.Ext(reportName))
	if holdsSomethingElse(path) {
		return problem.New(problem.BadInput,
			"“%s” is not an earlier report, so it was left as it is. Choose another name.", filepath.Base(path))
	}
	var report bytes.Buffer
	if err = p.writeReport(&report); err == nil {
		err = sharedfile.Replace(path, report.Bytes())
	}
	if err != nil {
		return problem.New(problem.BadFile, "The report could not be saved (%v). Choose another folder.", err)
	}
	return nil
}

// holdsSomethingElse reports whether there is a file at path that is neither empty nor a report.
func holdsSomethingElse(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, int64(len(applog.ReportTitle))))
	return err != nil || len(head) > 0 && string(head) != applog.ReportTitle
}
