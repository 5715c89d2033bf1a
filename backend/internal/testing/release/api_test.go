package release_test

import (
	"cmp"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// compiled returns the types of the one package that matches a pattern, in the release's clone or else in this one.
func compiled(t *testing.T, pattern string) *types.Package {
	t.Helper()
	command := exec.Command("go", "list", "-export", "-f", "{{.ImportPath}}\n{{.Export}}\n{{.Dir}}", pattern)
	command.Dir, command.Stderr = cmp.Or(*clone, filepath.Join(testdata, "..", "..", "..", "..", "..")), os.Stderr
	output, err := command.Output()
	check(t, err)
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	if len(lines) != 3 {
		t.Fatalf("%s should match one package, but go list printed %q", pattern, output)
	}
	path, file, folder := lines[0], lines[1], lines[2]
	// Reading the package's folder tells go test not to reuse a cached result once the package has changed.
	_, err = os.ReadDir(folder)
	check(t, err)
	lookup := func(string) (io.ReadCloser, error) { return os.Open(file) }
	found, err := importer.ForCompiler(token.NewFileSet(), "gc", lookup).Import(path)
	check(t, err)
	return found
}

// TestGoAPI names no type's package but the API's own, so that an internal type which it aliases is free to move.
func TestGoAPI(t *testing.T) {
	api := compiled(t, "./backend/sqlagent")
	spell := func(typ types.Type) string {
		return types.TypeString(unnamed(typ), func(other *types.Package) string {
			if other == api || strings.Contains(other.Path(), "/internal/") {
				return ""
			}
			return other.Path()
		})
	}
	facts := []string{"package " + api.Path()}
	for _, name := range api.Scope().Names() {
		if !token.IsExported(name) {
			continue
		}
		switch declared := api.Scope().Lookup(name).(type) {
		case *types.Const:
			facts = append(facts, fmt.Sprintf("const %s %s = %s", name, spell(declared.Type()), declared.Val()))
		case *types.TypeName:
			facts = append(facts, membersOf(name, declared.Type(), spell)...)
		default:
			facts = append(facts, name+" "+spell(declared.Type()))
		}
	}
	hold(t, "api.txt", facts)
}

func membersOf(name string, typ types.Type, spell func(types.Type) string) (facts []string) {
	if fields, is := typ.Underlying().(*types.Struct); is {
		facts = append(facts, "type "+name+" struct")
		for member := range fields.Fields() {
			if member.Exported() {
				facts = append(facts, fmt.Sprintf("field %s.%s %s", name, member.Name(), spell(member.Type())))
			}
		}
	} else {
		facts = append(facts, "type "+name+" "+spell(typ.Underlying()))
	}
	if types.Comparable(typ) {
		facts = append(facts, "type "+name+" is comparable")
	}
	for receiver, typ := range map[string]types.Type{name: typ, "(*" + name + ")": types.NewPointer(typ)} {
		for method := range types.NewMethodSet(typ).Methods() {
			if declared := method.Obj(); declared.Exported() {
				facts = append(facts, fmt.Sprintf("method %s.%s %s", receiver, declared.Name(), spell(method.Type())))
			}
		}
	}
	return facts
}

// unnamed takes the names off a function's parameters and results, since no caller depends on them.
func unnamed(typ types.Type) types.Type {
	signature, is := typ.(*types.Signature)
	if !is {
		return typ
	}
	strip := func(tuple *types.Tuple) *types.Tuple {
		var stripped []*types.Var
		for v := range tuple.Variables() {
			stripped = append(stripped, types.NewParam(token.NoPos, nil, "", v.Type()))
		}
		return types.NewTuple(stripped...)
	}
	return types.NewSignatureType(nil, nil, nil, strip(signature.Params()), strip(signature.Results()),
		signature.Variadic())
}

// TestBridgeMethods holds the JSON that each method takes and gives. It reads their types rather than call them,
// because some of them open a browser or download a model.
func TestBridgeMethods(t *testing.T) {
	bridge := compiled(t, "./backend/.../bridge").Scope().Lookup("Bridge").Type()
	var facts []string
	for method := range types.NewMethodSet(types.NewPointer(bridge)).Methods() {
		signature, is := method.Type().(*types.Signature)
		if !is || !method.Obj().Exported() {
			continue
		}
		name := method.Obj().Name()
		facts = append(facts, fmt.Sprintf("%s: arguments: %d", name, signature.Params().Len()))
		for i, parameter := range slices.Collect(signature.Params().Variables()) {
			facts = append(facts, shapeOfType(fmt.Sprintf("%s: $%d", name, i+1), parameter.Type())...)
		}
		// The last result is the error.
		if results := signature.Results(); results.Len() > 1 {
			facts = append(facts, shapeOfType(name+": value", results.At(0).Type())...)
		}
	}
	hold(t, "bridge.txt", facts)
}

// shapeOfType is the shape of the JSON that a type is encoded as.
func shapeOfType(path string, typ types.Type) []string {
	if types.NewMethodSet(types.NewPointer(typ)).Lookup(nil, "MarshalJSON") != nil {
		return nil
	}
	switch typ := typ.Underlying().(type) {
	case *types.Pointer:
		return shapeOfType(path, typ.Elem())
	case *types.Slice:
		return shapeOfType(path+"[]", typ.Elem())
	case *types.Map:
		return shapeOfType(path+".*", typ.Elem())
	case *types.Struct:
		return shapeOfFields(path, typ)
	case *types.Basic:
		if typ.Info()&types.IsNumeric != 0 {
			return []string{path + " number"}
		}
	}
	return []string{path + " " + typ.Underlying().String()}
}

func shapeOfFields(path string, fields *types.Struct) (facts []string) {
	for i, member := range slices.Collect(fields.Fields()) {
		name, _, _ := strings.Cut(reflect.StructTag(fields.Tag(i)).Get("json"), ",")
		switch {
		case member.Embedded() && name == "":
			facts = append(facts, shapeOfType(path, member.Type())...)
		case member.Exported() && name != "-" && name != backendOnly:
			facts = append(facts, shapeOfType(path+"."+cmp.Or(name, member.Name()), member.Type())...)
		}
	}
	return facts
}
