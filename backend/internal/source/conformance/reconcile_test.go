//go:build unix

package conformance

import (
	"testing"

	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/sql/reconcile"
)

func (s *suite) reconciling(t *testing.T) {
	runner, err := s.defined(t, shopDefinitions, config.Overrides{}).Runner(t.Context(), false, false)
	must(t, err)
	draft, err := reconcile.Draft(runner.Schema,
		reconcile.Spelled{Table: "orders", Key: "customer_id", Amount: "amount"},
		reconcile.Spelled{Table: "customers", Key: "id", Amount: "id"})
	must(t, err)
	draft.Factor = 1
	pairing, err := runner.ProposePairing(t.Context(), draft)
	must(t, err)
	outcome, err := runner.Reconcile(t.Context(), pairing)
	must(t, err)
	defer outcome.Result.Close()

	total, err := runner.Run(t.Context(), "SELECT count(*), sum(amount) FROM orders")
	must(t, err)
	defer total.Result.Close()
	first := outcome.Rows[0]
	if got := rounded(append(outcome.Rows[:0:0], append(first[1:2:2], first[3]))); got != rounded(total.Rows) ||
		len(outcome.LeftOut) == 0 || len(outcome.Rows) != 5 {
		t.Errorf("got %v, want a total of %v", outcome.Rows, total.Rows)
	}
}
