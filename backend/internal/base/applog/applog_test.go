package applog_test

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/base/problem"
)

func report(t *testing.T, log *applog.Log) string {
	t.Helper()
	var text strings.Builder
	if err := log.WriteReport(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func recovered(work func()) (err error) {
	defer applog.Recover(&err)
	work()
	return nil
}

func TestPanicLeavesItsStackAndNotItsValue(t *testing.T) {
	log := applog.Open(t.TempDir())
	for _, work := range []func(){
		func() { panic("MARKER") },
		func() { panic(errors.New("MARKER")) },
		func() { _ = strings.Fields("MARKER")[3] },
	} {
		if err := recovered(work); err == nil {
			t.Error("a panic gave no error")
		}
	}
	got := report(t, log)
	for _, want := range []string{
		"a value of type string", "a value of type *errors.errorString", "index out of range [3]",
		"applog_test.recovered (applog_test.go:",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("the report lacks %q:\n%s", want, got)
		}
	}
	if strings.Contains(got, "MARKER") {
		t.Errorf("the report holds a panic's value:\n%s", got)
	}
}

func TestPlainStringIsNoKind(t *testing.T) {
	log := applog.Open(t.TempDir())
	log.Record("tried", applog.Kind("cell", "MARKER"), applog.Kind("error", problem.BadFile), applog.Count("n", 2))
	if got := report(t, log); !strings.Contains(got, " error=bad_file n=2\n") || strings.Contains(got, "MARKER") {
		t.Errorf("got:\n%s", got)
	}
}

func TestFullLogIsSetAsideAndStaysPrivate(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "logs")
	log := applog.Open(folder)
	full := strings.Repeat("an old entry\n", 1<<20/13)
	if err := os.WriteFile(filepath.Join(folder, "app.log"), []byte(full), 0o600); err != nil {
		t.Fatal(err)
	}
	log.Record("newest")

	if _, after, found := strings.Cut(report(t, log), full); !found || !strings.Contains(after, "msg=newest") {
		t.Errorf("the report should hold the old entries and then the new one, but ends with %q", after)
	}
	files, _ := filepath.Glob(filepath.Join(folder, "*"))
	if len(files) != 2 {
		t.Errorf("got files %q, want the log and one older file", files)
	}
	for _, path := range append(files, folder) {
		if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is not private (%v)", path, err)
		}
	}
}

func TestTwoWritersKeepEachOthersEntries(t *testing.T) {
	folder := t.TempDir()
	first := applog.Open(folder)
	second := applog.Open(folder + string(filepath.Separator)) // Another spelling gives a writer of its own.
	for range 3 {
		first.Record("first")
		second.Record("second")
	}
	if got := report(t, first); strings.Count(got, "msg=first") != 3 || strings.Count(got, "msg=second") != 3 {
		t.Errorf("got:\n%s", got)
	}
}

func TestLogThatCannotBeWrittenStopsNothing(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, log := range []*applog.Log{applog.Open(filepath.Join(file, "logs")), nil} {
		log.Record("dropped")
		if err := recovered(func() { panic("bug") }); err == nil {
			t.Error("a panic gave no error")
		}
		if got := report(t, log); !strings.Contains(got, "Version: development") || !strings.Contains(got, "is empty") {
			t.Errorf("got:\n%s", got)
		}
	}
}

func TestDefaultLoggerIsLeftAlone(t *testing.T) {
	before := slog.Default()
	applog.Open(t.TempDir())
	if slog.Default() != before {
		t.Error("the default logger was replaced")
	}
}
