package localmodel

import (
	"slices"
	"testing"
)

func TestTheMeasuredModelIsRecommendedWhereverItFits(t *testing.T) {
	byMemory := map[uint64]string{0: "qwen3-1.7b", 4: "qwen3-1.7b", 8: "smollm3-3b", 64: "smollm3-3b"}
	for gigabytes, want := range byMemory {
		var recommended []string
		for _, model := range offeredWith(gigabytes * gigabyte) {
			if model.Recommended {
				recommended = append(recommended, model.ID)
			}
		}
		if !slices.Equal(recommended, []string{want}) {
			t.Errorf("with %d GB: got %v, want %s", gigabytes, recommended, want)
		}
	}
}
