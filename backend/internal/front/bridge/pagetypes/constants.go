package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
)

// constantsOf lists the values that a type's package declares as `Name Type = "value"`. Reflection cannot see
// constants, so it reads the package's source in the module at root.
func constantsOf(root string, goType reflect.Type) (values []string, err error) {
	_, folder, _ := strings.Cut(goType.PkgPath(), "/")
	paths, err := filepath.Glob(filepath.Join(root, folder, "*.go"))
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for _, declaration := range file.Decls {
			if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.CONST {
				for _, spec := range group.Specs {
					values = append(values, stringsOf(spec.(*ast.ValueSpec), goType.Name())...)
				}
			}
		}
	}
	return values, err
}

func stringsOf(spec *ast.ValueSpec, typeName string) (values []string) {
	if declared, ok := spec.Type.(*ast.Ident); !ok || declared.Name != typeName {
		return nil
	}
	for _, value := range spec.Values {
		if literal, ok := value.(*ast.BasicLit); ok {
			text, _ := strconv.Unquote(literal.Value)
			values = append(values, text)
		}
	}
	return values
}
