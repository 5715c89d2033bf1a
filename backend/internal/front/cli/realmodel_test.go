//go:build realmodel

package cli_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/testing/testkit"
)

func TestRealModelAnswers(t *testing.T) {
	address, name := os.Getenv("LOCAL_MODEL_BASE_URL"), os.Getenv("LOCAL_MODEL_NAME")
	if address == "" {
		t.Skip("no real model: LOCAL_MODEL_BASE_URL is not set")
	}
	testkit.Isolate(t, address)
	countProducts(t, "--model", name)
}

func TestRealModelAnswersThroughLlamaServer(t *testing.T) {
	weights := os.Getenv("LOCAL_MODEL_GGUF")
	if weights == "" {
		t.Skip("no real model: LOCAL_MODEL_GGUF is not set")
	}
	setUp(t)
	countProducts(t, "--provider", "builtin", "--model", weights)
}

func countProducts(t *testing.T, flags ...string) {
	t.Helper()
	run(t, "init-sample")
	var truth struct{ Rows [][]json.Number }
	counted := run(t, "query", "--json", "SELECT count(*) FROM products")
	if err := json.Unmarshal([]byte(counted.stdout), &truth); err != nil {
		t.Fatal(err)
	}
	want := truth.Rows[0][0].String()

	got := run(t, append([]string{"ask", "--json", "How many products are there?"}, flags...)...)
	var answer struct{ Answer string }
	if err := json.Unmarshal([]byte(got.stdout), &answer); err != nil || got.status != 0 ||
		!strings.Contains(answer.Answer, want) {
		t.Fatalf("want an answer of %s, got %+v", want, got)
	}
	t.Log(answer.Answer)
}
