package engine

import (
	"slices"
	"strings"
	"testing"
)

func textsOf(sql string) []string {
	var texts []string
	for t := range tokens(sql) {
		texts = append(texts, t.text)
	}
	return texts
}

func TestTokens(t *testing.T) {
	for sql, want := range map[string][]string{
		`a<='it''s'--"x"`:      {"a", "<=", `'it''s'`},
		`'a\';"b""c"`:          {`'a\'`, ";", `"b""c"`},
		"[it's]/*/ ' */`a``b`": {"[it's]", "`a``b`"},
		"é$1.5->>2.5e3":        {"é$1", ".", "5", "->>", "2.5e3"},
		`x "open`:              {"x", `"open`},
	} {
		if got := textsOf(sql); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", sql, got, want)
		}
	}
}

// Putting names in backticks must change those tokens and no others.
func FuzzQuotedNames(f *testing.F) {
	f.Add(`SELECT "a""b", 'c' FROM "t" WHERE "d" IN ("e", ("f")) AND g BETWEEN "h" AND "i" -- "j"`)
	f.Add("CASE \"a`\"`b` WHEN \"c\" END)) /* \"")
	f.Add(`"`)
	f.Fuzz(func(t *testing.T, sql string) {
		_ = refuseEarly(sql) // must not panic
		names := quotedNames(sql)
		var want []string
		for token := range tokens(sql) {
			if slices.Contains(names, token) {
				token.text = "`" + strings.ReplaceAll(unquote(token), "`", "``") + "`"
			}
			want = append(want, token.text)
		}
		if got := textsOf(withBackticks(sql, names)); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
