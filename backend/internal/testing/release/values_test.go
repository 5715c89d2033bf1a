package release_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"testing"
)

type object = map[string]any

// field follows names down through decoded JSON. It returns nil if one of them is not there.
func field(value any, names ...string) any {
	for _, name := range names {
		fields, _ := value.(object)
		value = fields[name]
	}
	return value
}

func text(value any, names ...string) string {
	found, _ := field(value, names...).(string)
	return found
}

func list(value any, names ...string) []any {
	found, _ := field(value, names...).([]any)
	return found
}

func encode(value any) string {
	encoded, _ := json.Marshal(value) // The tests encode only maps, lists and plain values.
	return string(encoded)
}

func decode(t *testing.T, encoded string) (value any) {
	t.Helper()
	if err := json.Unmarshal([]byte(encoded), &value); err != nil {
		t.Fatalf("%v in %q", err, encoded)
	}
	return value
}

// losses lists what a recorded JSON value has and today's lacks. Only an object may have grown.
func losses(path string, recorded, today any) (lost []string) {
	switch recorded := recorded.(type) {
	case object:
		if today, is := today.(object); is {
			for _, name := range slices.Sorted(maps.Keys(recorded)) {
				if value, has := today[name]; has {
					lost = append(lost, losses(path+"."+name, recorded[name], value)...)
				} else {
					lost = append(lost, path+"."+name+" is gone")
				}
			}
			return lost
		}
	case []any:
		if today, is := today.([]any); is && len(today) == len(recorded) {
			for i := range recorded {
				lost = append(lost, losses(fmt.Sprintf("%s[%d]", path, i), recorded[i], today[i])...)
			}
			return lost
		}
	default:
		if recorded == today {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s was %.300s, and is now %.300s", path, encode(recorded), encode(today))}
}

// shape lists the path and the type of everything in a JSON value.
func shape(path string, value any) (facts []string) {
	kind := "null"
	switch value := value.(type) {
	case object:
		kind = "object"
		for name, inner := range value {
			facts = append(facts, shape(path+"."+name, inner)...)
		}
	case []any:
		kind = "array"
		for _, inner := range value {
			facts = append(facts, shape(path+"[]", inner)...)
		}
	case string:
		kind = "string"
	case float64:
		kind = "number"
	case bool:
		kind = "boolean"
	}
	return append(facts, path+" "+kind)
}

func TestOnlyAnAddedFieldIsNoLoss(t *testing.T) {
	recorded := decode(t, `{"a": [{"n": 1}], "b": null}`)
	for today, want := range map[string]struct{ values, shapes int }{
		`{"a": [{"n": 1}], "b": null}`:                 {0, 0},
		`{"a": [{"n": 1, "m": 2}], "b": null, "c": 3}`: {0, 0},
		`{"a": [{"n": 2}], "b": null}`:                 {1, 0},
		`{"a": [{"n": 1}, {"n": 1}], "b": null}`:       {1, 0},
		`{"a": [{"n": "1"}], "b": null}`:               {1, 1},
		`{"a": [{"n": 1}], "b": {}}`:                   {1, 1},
		`{"a": [{"n": 1}]}`:                            {1, 1},
		`{"a": [], "b": null}`:                         {1, 2},
		`{"a": {"n": 1}, "b": null}`:                   {1, 3},
	} {
		values := losses("", recorded, decode(t, today))
		shapes := missing(shape("", recorded), shape("", decode(t, today)))
		if len(values) != want.values || len(shapes) != want.shapes {
			t.Errorf("%s: lost %q and %q, want %+v", today, values, shapes, want)
		}
	}
}
