package bridge_test

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/front/bridge"
	"sqlqueryagent/backend/internal/sql/period"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// page is what stands on the other side of a bridge.
type page struct {
	*bridge.Bridge
	answers chan *workspace.Answer
	// choose answers the dialog for saving.
	choose func(name string) string
}

func connect(t *testing.T, replies ...llmtest.Reply) *page {
	t.Helper()
	testkit.Isolate(t, llmtest.NewServer(t, replies...).URL)
	cfg := must(config.Load(config.Overrides{}))
	svc := service.New(cfg)
	p := &page{answers: make(chan *workspace.Answer, 1), choose: func(name string) string { return name }}
	open := workspace.New(cfg, svc, workspace.Screen{
		Send: func(event workspace.RunEvent) {
			if event.Type == workspace.EndEvent {
				p.answers <- event.Answer
			}
		},
		ChooseFile: func(name string) (workspace.Destination, error) {
			return workspace.Destination{Path: p.choose(name)}, nil
		},
	})
	t.Cleanup(func() { _, _ = open.Close(), svc.Close() })
	p.Bridge = bridge.New(t.Context(), cfg, svc, open)
	return p
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const sales = "CREATE TABLE sales(day TEXT, amount INTEGER); INSERT INTO sales VALUES ('2024-01-05', 10)"

func TestAQuestionIsAskedPinnedAndCorrected(t *testing.T) {
	const january = "SELECT sum(amount) FROM sales WHERE day LIKE '2024-01%'"
	p := connect(t, llmtest.Query(january), llmtest.Text("Here it is."))
	database := must(p.OpenDatabase("open", testkit.Database(t, sales)))
	request := workspace.Request{
		Job: workspace.Job{Run: "asked", Database: database.ID}, Conversation: "c", Question: "Sales in January?",
	}
	if err := p.Ask(request); err != nil {
		t.Fatal(err)
	}
	rows := must(p.Page(workspace.Ref{Database: database.ID, Result: (<-p.answers).Result.ID}, 0, 10)).Rows
	if len(rows) != 1 || rows[0][0].Text != "10" {
		t.Errorf("got the rows %v", rows)
	}

	request.Run = "pinning"
	tile := must(p.PinAnswer(request, "asked"))
	if err := p.MoveDates(tile.Run, "fortnight"); !problem.Is(err, problem.BadInput) {
		t.Errorf("an unknown unit gave %v", err)
	}
	if err := p.MoveDates("asked", period.Month); !problem.Is(err, problem.BadInput) {
		t.Errorf("a turn that is not a tile gave %v", err)
	}
	if err := p.MoveDates(tile.Run, period.Month); err != nil {
		t.Fatal(err)
	}
	want := workspace.Dates{Moves: period.Month, SaidBy: workspace.User}
	if got := must(p.Board(database.ID))[0].Pin.Dates; *got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAPanicFailsOneCallAndIsInTheReport(t *testing.T) {
	p := connect(t)
	choose := p.choose
	p.choose = func(string) string { panic("the takings of Zürich") }
	if _, err := p.SaveFile("Chart", "svg", nil); err == nil || problem.From(err).Kind != problem.Internal {
		t.Fatalf("got %v, want an internal problem", err)
	}

	p.choose = choose
	report := string(must(os.ReadFile(must(p.SaveProblemReport()).Name)))
	if !strings.HasPrefix(report, applog.ReportTitle) || !strings.Contains(report, "(*Workspace).SaveFile") ||
		strings.Contains(report, "Zürich") {
		t.Errorf("got the report %s", report)
	}
}

func TestAReportIsNotSavedWhenCancelledOrOverADatabase(t *testing.T) {
	p := connect(t)
	p.choose = func(string) string { return "" }
	if saved, err := p.SaveProblemReport(); err != nil || saved.Name != "" || len(must(filepath.Glob("*"))) > 0 {
		t.Errorf("cancelling gave %+v (%v)", saved, err)
	}

	path := must(p.OpenDatabase("open", testkit.Database(t, sales))).Path
	p.choose = func(string) string { return path }
	if _, err := p.SaveProblemReport(); err == nil || !strings.HasPrefix(string(must(os.ReadFile(path))), "SQLite") {
		t.Errorf("the open database was replaced (%v)", err)
	}
}

func TestEveryCallOnABrokenBridgeGivesTheReason(t *testing.T) {
	reason := problem.New(problem.BadSetting, "SQL_AGENT_MAX_ROWS is not a number.")
	for method, call := range reflect.ValueOf(bridge.Broken(reason)).Methods() {
		var arguments []reflect.Value
		for argument := range call.Type().Ins() {
			arguments = append(arguments, reflect.Zero(argument))
		}
		results := call.Call(arguments)
		if got := results[len(results)-1].Interface(); got != reason {
			t.Errorf("%s gave %v", method.Name, got)
		}
	}
}

// The page calls a method by its name, so a mismatch would otherwise show only when a user met it.
func TestThePageDeclaresEachMethodWithItsArguments(t *testing.T) {
	source := string(must(os.ReadFile("../../../../frontend/src/bridge/backend.ts")))
	_, source, _ = strings.Cut(source, "export interface Bridge {")
	source, _, _ = strings.Cut(source, "\n}")
	// These stay for other programs. The page calls BehindCell, PinTo and Draw.
	declared := map[string]int{"Behind": 3, "PinAnswer": 2, "Redraw": 2}
	for _, match := range regexp.MustCompile(`(?m)^  (\w)(\w*)\(([^)]*)\)`).FindAllStringSubmatch(source, -1) {
		declared[strings.ToUpper(match[1])+match[2]] = strings.Count(match[3], ":")
	}
	for method, call := range reflect.ValueOf(&bridge.Bridge{}).Methods() {
		if count, ok := declared[method.Name]; !ok || count != call.Type().NumIn() {
			t.Errorf("the page does not declare %s with %d arguments", method.Name, call.Type().NumIn())
		}
		delete(declared, method.Name)
	}
	if len(declared) > 0 {
		t.Errorf("the page declares methods that the bridge lacks: %v", declared)
	}
}
