package sqlagent_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"testing"

	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
	"sqlqueryagent/backend/sqlagent"
)

func Example() {
	ctx := context.Background()
	db, err := sqlagent.Open(ctx, "shop.db", sqlagent.Options{})
	if err != nil {
		log.Print(err)
		return
	}
	defer db.Close()
	answer, err := db.Ask(ctx, "Which country ordered most last year?")
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(answer.Text, answer.Warnings)
}

func TestAsk(t *testing.T) {
	server := llmtest.NewServer(t, llmtest.Query("SELECT max(a) AS largest FROM t"),
		llmtest.Text("It is 9007199254740993."))
	testkit.Isolate(t, server.URL)
	db, err := sqlagent.Open(t.Context(),
		testkit.Database(t, "CREATE TABLE t(a); INSERT INTO t VALUES (9007199254740993)"), sqlagent.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()

	answer, err := db.Ask(t.Context(), "Which is largest?")
	if err != nil || answer.Status != sqlagent.Answered ||
		answer.Rows[0][0] != (sqlagent.Cell{Kind: "integer", Text: "9007199254740993"}) {
		t.Errorf("got %+v (%v)", answer, err)
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := db.Ask(stopped, "And the smallest?"); !errors.Is(err, context.Canceled) {
		t.Errorf("a stopped question gave %v", err)
	}
}
