package source_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"

	"sqlqueryagent/backend/internal/source"
)

func TestValueForms(t *testing.T) {
	for _, test := range []struct {
		value            source.Value
		kind, read, json string
		isNumber         bool
	}{
		{source.Value{}, "null", "NULL", "null", false},
		{source.IntegerValue(9007199254740993), "integer", "9007199254740993", "9007199254740993", true},
		{source.RealValue(2328.600000000004), "real", "2328.6", "2328.600000000004", true},
		{source.RealValue(123456789012.34), "real", "123456789012.34", "123456789012.34", true},
		{source.RealValue(0), "real", "0", "0", true},
		{source.RealValue(1e20), "real", "100000000000000000000", "100000000000000000000", true},
		{source.RealValue(1e21), "real", "1e+21", "1e+21", true},
		{source.RealValue(-1.5e-7), "real", "-1.5e-07", "-1.5e-07", true},
		{source.RealValue(math.Inf(1)), "real", "Infinity", `"Infinity"`, false},
		{source.RealValue(math.Inf(-1)), "real", "-Infinity", `"-Infinity"`, false},
		{source.RealValue(math.NaN()), "real", "NaN", `"NaN"`, false},
		{source.TextValue("00601"), "text", "00601", `"00601"`, false},
		{source.TextValue("\xc3(\""), "text", "\uFFFD(\"", "\"\uFFFD(\\\"\"", false},
		{source.BlobValue(512), "blob", "<512 bytes>", `{"bytes":512}`, false},
	} {
		encoded, err := json.Marshal(test.value)
		_, isNumber := test.value.Float()
		if err != nil || test.value.Kind.String() != test.kind || test.value.String() != test.read ||
			string(encoded) != test.json || isNumber != test.isNumber {
			t.Errorf("got %s %s %s %v (%v), want %+v", test.value.Kind, test.value, encoded, isNumber, err, test)
		}
	}
}

func TestRealsKeepEveryBit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 10000 {
		want := math.Float64frombits(random.Uint64())
		value := source.RealValue(want)
		if got, ok := value.Float(); !math.IsNaN(want) && (!ok || got != want) {
			t.Fatalf("%v came back as %v", want, got)
		}
		if _, err := json.Marshal(value); err != nil {
			t.Fatalf("%v: %v", want, err)
		}
	}
}
