package service_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source/sheet"
)

const changesEach = 10

// addAtOnce makes several changes to a file's Reading at the same time. Each adds one name.
func addAtOnce(t *testing.T, svc *service.Service, path string) {
	t.Helper()
	var changes sync.WaitGroup
	for i := range changesEach {
		changes.Go(func() {
			err := svc.Remember(path, func(r *service.Reading) { r.Added = append(r.Added, fmt.Sprint(i)) })
			if err != nil {
				t.Error(err)
			}
		})
	}
	changes.Wait()
}

func TestChangesAtOnceAreAllRemembered(t *testing.T) {
	const childVariable, processes = "TEST_REMEMBER_FOR", 3
	if path := os.Getenv(childVariable); path != "" {
		addAtOnce(t, newService(t, config.Overrides{}), path)
		return
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	svc, path := newShop(t, config.Overrides{}).service, filepath.Join(t.TempDir(), "a.csv")
	var children sync.WaitGroup
	for range processes {
		children.Go(func() {
			child := exec.CommandContext(t.Context(), self, "-test.run=^"+t.Name()+"$")
			child.Env = append(os.Environ(), childVariable+"="+path)
			if output, err := child.CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
	addAtOnce(t, svc, path)
	children.Wait()
	want := (processes + 1) * changesEach
	if reading, err := svc.Reading(path); err != nil || len(reading.Added) != want {
		t.Errorf("%d of %d changes were kept (%v)", len(reading.Added), want, err)
	}
}

func TestARememberedChoiceSettlesHowAFileIsRead(t *testing.T) {
	svc, path := newShop(t, config.Overrides{}).service, filepath.Join(t.TempDir(), "days.csv")
	writeFile(t, path, "day,n\n03/04/2024,1\n")
	if _, err := svc.Open(t.Context(), service.Opening{Location: path}); !problem.Is(err, problem.Ambiguous) {
		t.Fatalf("got %v, want a question about the order of the date", err)
	}
	if err := svc.Remember(path, func(r *service.Reading) { r.Choices.DateOrder = sheet.DayFirst }); err != nil {
		t.Fatal(err)
	}
	monthFirst := config.Overrides{Reading: sheet.Choices{DateOrder: sheet.MonthFirst}}
	for want, svc := range map[string]*service.Service{"2024-04-03": svc, "2024-03-04": newService(t, monthFirst)} {
		rows, err := open(t, svc, path).Rows(t.Context(), "SELECT day FROM days", 1)
		if err != nil || rows[0][0].Text != want {
			t.Errorf("got %v (%v), want %s", rows, err, want)
		}
	}
}

func TestADamagedReadingIsReportedAndLeftAsItIs(t *testing.T) {
	s := newShop(t, config.Overrides{})
	file := filepath.Join(s.database.Folder(), "reading.json")
	writeFile(t, file, "{")
	if err := s.service.Remember(s.database.Location, func(*service.Reading) {}); !problem.Is(err, problem.BadSetting) {
		t.Errorf("got %v", err)
	}
	if got, _ := os.ReadFile(file); string(got) != "{" {
		t.Errorf("the file now holds %q", got)
	}
}
