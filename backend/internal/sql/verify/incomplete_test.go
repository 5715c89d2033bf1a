package verify_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/testing/testkit"
)

type panickingSource struct{ source.Source }

func (panickingSource) Query(context.Context, string, source.Sink) error { panic("a bug") }

func TestAPanicIsLoggedAndLeavesTheReportIncomplete(t *testing.T) {
	folder := t.TempDir()
	applog.Open(folder)
	d := open(t, testkit.Database(t, shop))
	d.Source = panickingSource{d.Source}

	// The join is reported without a probe. The search for 'France' comes later, and needs one.
	report := d.check("SELECT c.name FROM customers c JOIN orders o ON o.id = o.id WHERE c.country = 'France'", "")
	if !report.Incomplete || len(report.Findings) != 1 {
		t.Errorf("want an incomplete report that keeps its finding, got %+v", report)
	}
	files, _ := filepath.Glob(filepath.Join(folder, "*.log"))
	if len(files) != 1 {
		t.Fatalf("the log's files are %q", files)
	}
	if log, err := os.ReadFile(files[0]); !strings.Contains(string(log), "(probe.go:") {
		t.Errorf("the log lacks the stack: %s %v", log, err)
	}
}
