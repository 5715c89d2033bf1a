package main

import (
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

const maxLineLength = 120

// translator gives Go types the TypeScript types of their JSON. A pointer or a map may be null. A slice may
// not, since the bridge sends an empty one in place of nil. A string type is the union of its constants.
type translator struct {
	root string
	// These are keyed by "package.Type", or by "package.Type.Field".
	names, fieldTypes map[string]string
	furtherValues     map[string][]string

	// owners and declarations are keyed by the name in TypeScript.
	owners       map[string]reflect.Type
	declarations map[string]string
	errs         []error
}

// declare returns the declarations of some types and of all that they use, sorted by name.
func (t *translator) declare(types ...reflect.Type) (string, error) {
	t.owners, t.declarations = map[string]reflect.Type{}, map[string]string{}
	for _, goType := range types {
		t.refer(goType)
	}
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(t.declarations)) {
		fmt.Fprintf(&text, "\n/** %s */\nexport %s\n", t.owners[name], t.declarations[name])
	}
	return text.String(), errors.Join(t.errs...)
}

func (t *translator) fail(format string, args ...any) string {
	t.errs = append(t.errs, fmt.Errorf(format, args...))
	return "never"
}

// refer returns the TypeScript for a use of a type, and declares the type if it has a name.
func (t *translator) refer(goType reflect.Type) string {
	switch kind, zero := goType.Kind(), reflect.Zero(goType); {
	case marshalsItself(goType):
		return t.fail("%s writes its own JSON: send the page a plain type in its place", goType)
	case kind == reflect.Bool:
		return "boolean"
	case zero.CanInt(), zero.CanUint(), zero.CanFloat():
		return "number"
	case goType == reflect.TypeFor[string](), goType == reflect.TypeFor[[]byte]():
		return "string"
	case kind == reflect.String, kind == reflect.Struct && goType.Name() != "":
		return t.named(goType)
	case kind == reflect.Pointer:
		return t.refer(goType.Elem()) + " | null"
	case kind == reflect.Map && goType.Key().Kind() == reflect.String:
		return "Record<string, " + t.refer(goType.Elem()) + "> | null"
	case kind == reflect.Slice:
		item := t.refer(goType.Elem())
		if strings.Contains(item, " | ") {
			item = "(" + item + ")"
		}
		return item + "[]"
	}
	return t.fail("%s has no TypeScript form: send the page a named struct in its place", goType)
}

func marshalsItself(goType reflect.Type) bool {
	pointer := reflect.PointerTo(goType)
	return pointer.Implements(reflect.TypeFor[json.Marshaler]()) ||
		pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}

func (t *translator) named(goType reflect.Type) string {
	name := cmp.Or(t.names[goType.String()], goType.Name())
	if owner, isTaken := t.owners[name]; isTaken {
		if owner != goType {
			t.fail("%s and %s would both be called %s: add one of them to names", owner, goType, name)
		}
		return name
	}
	t.owners[name] = goType
	if goType.Kind() == reflect.String {
		t.declarations[name] = t.union(name, goType)
	} else {
		t.declarations[name] = "interface " + name + " {\n" + strings.Join(t.fields(goType), "") + "}"
	}
	return name
}

func (t *translator) union(name string, goType reflect.Type) string {
	values, err := constantsOf(t.root, goType)
	if err != nil || len(values) == 0 {
		return t.fail("no constants of %s were found (%v)", goType, err)
	}
	var members []string
	for _, value := range append(values, t.furtherValues[goType.String()]...) {
		if member := "'" + value + "'"; !slices.Contains(members, member) {
			members = append(members, member)
		}
	}
	if line := "type " + name + " = " + strings.Join(members, " | "); len("export "+line) <= maxLineLength {
		return line
	}
	return "type " + name + " =\n  | " + strings.Join(members, "\n  | ")
}

// fields gives a line for each field that encoding/json writes, with those of an embedded struct in its place.
func (t *translator) fields(goType reflect.Type) (lines []string) {
	for field := range goType.Fields() {
		tag := field.Tag.Get("json")
		name, options, _ := strings.Cut(tag, ",")
		if field.Anonymous && name == "" && field.Type.Kind() == reflect.Struct {
			lines = append(lines, t.fields(field.Type)...)
			continue
		}
		if !field.IsExported() || tag == "-" {
			continue
		}
		name = cmp.Or(name, field.Name)
		written := t.refer(field.Type)
		if strings.Contains(options, "omitempty") || strings.Contains(options, "omitzero") {
			name, written = name+"?", strings.TrimSuffix(written, " | null")
		}
		lines = append(lines, "  "+name+": "+cmp.Or(t.fieldTypes[goType.String()+"."+field.Name], written)+"\n")
	}
	return lines
}
