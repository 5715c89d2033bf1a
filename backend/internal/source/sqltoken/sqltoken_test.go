package sqltoken_test

import (
	"slices"
	"testing"

	"sqlqueryagent/backend/internal/source/sqltoken"
)

func TestAll(t *testing.T) {
	for sql, want := range map[string][]string{
		`a<='it''s'--"x"`:       {"a", "<=", `'it''s'`},
		`'a\';"b""c"`:           {`'a\'`, ";", `"b""c"`},
		"[it's]/*/ ' */`a``b`":  {"[it's]", "`a``b`"},
		"é$1 .5->>2.5e-3+0xe+1": {"é$1", ".5", "->>", "2.5e-3", "+", "0xe", "+", "1"},
		`x "open`:               {"x", `"open`},
	} {
		var got []string
		for token := range sqltoken.All(sql) {
			got = append(got, token.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", sql, got, want)
		}
	}
}

func FuzzQuotedTextStaysOneToken(f *testing.F) {
	f.Add("it's '' -- /*")
	f.Fuzz(func(t *testing.T, text string) {
		got := slices.Collect(sqltoken.All(sqltoken.Quote(text)))
		if len(got) != 1 || got[0].Unquoted() != text {
			t.Errorf("%q became %v", text, got)
		}
	})
}
