package applog

import (
	"fmt"
	"io"
	"runtime"
	"time"
)

// ReportTitle is the first line of every report.
const ReportTitle = "SQL Query Agent: a report of a problem"

const reportForm = ReportTitle + `

This report holds none of your data, questions, queries, file names, keys or passwords.

Version: %s
System:  %s, %d processors, %s
Written: %s

Log, oldest entry first:

%s`

// WriteReport writes the app's version, the kind of system and the whole log, as plain text.
func (l *Log) WriteReport(w io.Writer) error {
	var entries []byte
	if l != nil {
		entries = l.file.content()
	}
	if len(entries) == 0 {
		entries = []byte("The log is empty, or could not be read.\n")
	}
	_, err := fmt.Fprintf(w, reportForm,
		Version, system, runtime.NumCPU(), runtime.Version(), time.Now().Format(time.RFC3339), entries)
	return err
}
