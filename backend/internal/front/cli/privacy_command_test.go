package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/testing/llmtest"
)

func TestNextMonthsFileSharesOnlyNamesUntilThePrivacyCommandDecides(t *testing.T) {
	server := setUp(t)
	server.Respond(llmtest.Answering("SELECT Name FROM june", "Here they are."))
	const rows = "Name,Dept,Hired,Salary\nQuillon,Sales,2020-01-31,51234\n"
	writeFiles(t, map[string]string{"may.csv": rows, "june.csv": rows})
	review := func(arguments ...string) string {
		return fmt.Sprint(decode[struct {
			Share            string
			Hidden, Personal []struct{ Column string }
			Doubts           []string
		}](t, run(t, append([]string{"privacy", "--json", "--db"}, arguments...)...)))
	}
	sent := func() (all string) {
		for _, request := range server.Requests() {
			all += request.Body
		}
		return all
	}
	contains(t, review("may.csv"), "{results [] [{Salary}] []}")
	contains(t, review("may.csv", "--hide", "salary"), "{results [{Salary}] [] []}")
	contains(t, run(t, "privacy", "--db", "june.csv").stdout, "may hold what you hid in “may.csv”", "--accept")

	// A flag is no decision, because a script gives it whatever the file holds.
	contains(t, run(t, "ask", "Who?", "--db", "june.csv", "--share", "results").stderr, "sql-agent privacy")
	if strings.Contains(sent(), "Quillon") {
		t.Errorf("the model was sent %s", sent())
	}
	contains(t, review("june.csv", "--accept"), "{results [{Salary}] [] []}")
	if got := run(t, "ask", "Who?", "--db", "june.csv"); got.stderr != "" || !strings.Contains(sent(), "Quillon") ||
		strings.Contains(sent(), "51234") {
		t.Errorf("got %+v, and the model was sent %s", got, sent())
	}
	contains(t, review("june.csv", "--show", "june.salary", "--share", "samples"), "{samples [] [] []}")
	contains(t, run(t, "privacy", "--db", "june.csv", "--hide", "slary").stderr, "no column")
	contains(t, run(t, "privacy", "--db", "june.csv", "--share", "all").stderr, "schema, samples or results")
}
