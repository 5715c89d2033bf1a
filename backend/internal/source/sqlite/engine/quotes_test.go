package engine

import (
	"slices"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/source/sqltoken"
)

func textsOf(sql string) []string {
	var texts []string
	for t := range sqltoken.All(sql) {
		texts = append(texts, t.Text)
	}
	return texts
}

// FuzzQuotedNames checks that putting names in backticks changes those tokens and no others.
func FuzzQuotedNames(f *testing.F) {
	f.Add(`SELECT "a""b", 'c' FROM "t" WHERE "d" IN ("e", ("f")) AND g BETWEEN "h" AND "i" -- "j"`)
	f.Add("CASE \"a`\"`b` WHEN \"c\" END)) /* \"")
	f.Add(`"`)
	f.Fuzz(func(t *testing.T, sql string) {
		// refuseEarly must not panic on any input.
		_ = refuseEarly(sql)
		names := quotedNames(sql)
		var want []string
		for token := range sqltoken.All(sql) {
			if slices.Contains(names, token) {
				token.Text = "`" + strings.ReplaceAll(token.Unquoted(), "`", "``") + "`"
			}
			want = append(want, token.Text)
		}
		if got := textsOf(withBackticks(sql, names)); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
