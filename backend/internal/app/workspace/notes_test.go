package workspace_test

import (
	"slices"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/answer/privacy"
	"sqlqueryagent/backend/internal/app/workspace"
)

func TestATermNeverLosesOrDoublesItsMeaningInSilence(t *testing.T) {
	s := openSales(t)
	t.Setenv("SQL_AGENT_MEMORY_ENABLED", "true")
	s = s.restart(s.database.Path)
	add := func(subject, text string) *workspace.Notes {
		return must(s.SaveNote(s.database.ID, knowledge.Entry{Kind: knowledge.Term, Subject: subject, Text: text}))
	}
	add("VIP", "spent over 1,000")
	if notes := add("churn", "no order in a year"); notes.Replaced != nil {
		t.Errorf("another term replaced %v", notes.Replaced)
	}
	notes := add("vip", "has a gold card")
	if notes.Replaced == nil || notes.Replaced.String() != "VIP: spent over 1,000" {
		t.Errorf("replaced %v", notes.Replaced)
	}

	churn := notes.Entries[1]
	churn.Subject = "Vip"
	if _, err := s.SaveNote(s.database.ID, churn); err == nil || !strings.Contains(err.Error(), "“vip”") {
		t.Errorf("renaming one term to another gave %v", err)
	}
	churn.Subject = "Churn"
	must(s.SaveNote(s.database.ID, churn))
	want := []string{"vip: has a gold card", "Churn: no order in a year"}
	var got []string
	for _, entry := range must(s.Notes(s.database.ID)).Entries {
		got = append(got, entry.String())
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheUserIsNotGivenTheModelsAdviceOnAFailedQuery(t *testing.T) {
	s := open(t)
	s.choose(privacy.Results, "customers.country")
	for sql, ending := range map[string]string{
		"SELECT FROM orders":            "syntax error.",
		"SELECT year(id) FROM orders":   "no such function: year.",
		"SELECT country FROM customers": "use a query that names only the others.",
		"SELECT 1 FROM ordrs":           "Did you mean orders?",
	} {
		request := workspace.Request{Job: s.job(), Conversation: "c", Question: "Edited", SQL: sql}
		if err := s.Ask(request); err != nil {
			t.Fatal(err)
		}
		got := s.finish(request.Run).Problem.Message
		if !strings.Contains(got, ending) || strings.Contains(got, "strftime") || strings.Contains(got, "the user") {
			t.Errorf("%s: %s", sql, got)
		}
	}
}
