package main

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/app/history"
	"sqlqueryagent/backend/internal/app/workspace"
)

const root = "../../../../.."

func TestThePagesTypesAreUpToDate(t *testing.T) {
	want, err := generate(root)
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile(filepath.Join(root, output))
	if strings.ReplaceAll(string(got), "\r\n", "\n") != want {
		t.Errorf("%s is stale (%v). Run: go generate ./backend/internal/front/bridge", output, err)
	}
}

type inner struct {
	ID int64 `json:"id"`
}

type outer struct {
	inner
	Verdict  workspace.Verdict `json:"verdict"`
	Next     *outer            `json:"next"`
	Extra    *inner            `json:"extra,omitempty"`
	Gaps     []*float64        `json:"gaps"`
	ByName   map[string]bool   `json:"by_name"`
	Password string            `json:"-"`
	key      string
}

func TestATypeIsDeclaredAsItsJSONIsWritten(t *testing.T) {
	translator := translator{root: root, names: map[string]string{"main.outer": "Outer", "main.inner": "Inner"}}
	got, err := translator.declare(reflect.TypeOf(outer{key: "not for the page"}))
	const want = `
/** main.inner */
export interface Inner {
  id: number
}

/** main.outer */
export interface Outer {
  id: number
  verdict: Verdict
  next: Outer | null
  extra?: Inner
  gaps: (number | null)[]
  by_name: Record<string, boolean> | null
}

/** workspace.Verdict */
export type Verdict = 'right' | 'wrong'
`
	if err != nil || got != want {
		t.Errorf("got %s (%v), want %s", got, err, want)
	}
}

func TestATypeThatCannotBeDescribedIsRefused(t *testing.T) {
	for want, types := range map[string][]reflect.Type{
		"writes its own JSON":    {reflect.TypeFor[time.Time]()},
		"has no TypeScript form": {reflect.TypeFor[[]any]()},
		"both be called Cell":    {reflect.TypeFor[workspace.Cell](), reflect.TypeFor[history.Cell]()},
	} {
		translator := translator{root: root}
		if _, err := translator.declare(types...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
