package main

import (
	"cmp"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/front/bridge"
)

func generated(t *testing.T) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("..", output))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

func TestThePagesTypesAreUpToDate(t *testing.T) {
	want, err := generate(crossing)
	if err != nil {
		t.Fatal(err)
	}
	if generated(t) != want {
		t.Error("generated.ts is stale. Run: go generate ./backend/internal/front/bridge")
	}
}

func TestAMistakeInTheListIsRefused(t *testing.T) {
	_, err := generate(map[string][]string{"answer/privacy": {"Policy", "Misspelt"}})
	for _, want := range []string{"uses privacy.Level", "uses source.ColumnName", "privacy.Misspelt is neither"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// tygo sees neither the bridge's methods nor how encoding/json writes a nil or an embedded struct.
func TestWhatCrossesTheBridgeIsListedAndTagged(t *testing.T) {
	content := generated(t)
	seen, owners := map[reflect.Type]bool{}, map[string]reflect.Type{}
	var visit func(reflect.Type)
	visit = func(goType reflect.Type) {
		kind := goType.Kind()
		if kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map {
			visit(goType.Elem())
			return
		}
		if seen[goType] || goType.PkgPath() == "" {
			return
		}
		seen[goType] = true
		if !strings.Contains(content, "/** "+goType.String()+" */") {
			t.Errorf("%s crosses the bridge: list it in types.go", goType)
		}
		// TypeScript would merge two interfaces of one name without a word.
		name := cmp.Or(renamed[goType.String()], goType.Name())
		if owners[name] != nil {
			t.Errorf("%s and %s are both called %s: rename one in types.go", owners[name], goType, name)
		}
		owners[name] = goType
		if kind != reflect.Struct {
			return
		}
		for field := range goType.Fields() {
			if field.IsExported() && field.Tag.Get("json") != "-" {
				if want := neededTag(field); !strings.HasSuffix(field.Tag.Get("tstype"), want) {
					t.Errorf("%s.%s needs a tstype tag that ends in %q", goType, field.Name, want)
				}
				visit(field.Type)
			}
		}
	}
	visit(reflect.TypeFor[workspace.RunEvent]())
	for method := range reflect.TypeFor[*bridge.Bridge]().Methods() {
		// The first argument is the bridge itself.
		for i := 1; i < method.Type.NumIn(); i++ {
			visit(method.Type.In(i))
		}
		for result := range method.Type.Outs() {
			visit(result)
		}
	}
}

// neededTag is how a field's tstype tag must end for tygo to describe the field as its JSON is written.
func neededTag(field reflect.StructField) string {
	switch {
	case field.Anonymous:
		return ",extends"
	case strings.Contains(field.Tag.Get("json"), ",omit"):
		return ""
	case field.Type.Kind() == reflect.Pointer:
		return " | null,required"
	case field.Type.Kind() == reflect.Map:
		return " | null"
	}
	return ""
}
