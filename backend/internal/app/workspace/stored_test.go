package workspace

import (
	"math/rand"
	"reflect"
	"testing"
	"testing/quick"

	"sqlqueryagent/backend/internal/app/service"
)

// A field that was added to a recap but not stored would make a conversation go on differently after a restart.
func TestARecapIsStoredWhole(t *testing.T) {
	survives := func(recap service.Recap) bool { return reflect.DeepEqual(restoredRecap(storedRecap(recap)), recap) }
	if quick.Check(survives, &quick.Config{MaxCount: 20, Rand: rand.New(rand.NewSource(1))}) != nil {
		t.Error("a field of service.Recap is lost: add it to history.Recap, storedRecap and restoredRecap")
	}
}
