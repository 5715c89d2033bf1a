package wording

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/lineage"
)

var dollars = list("usd cad aud nzd sgd hkd mxn brl ars clp cop twd")

// currencies holds the codes that each sign, code or name may stand for.
var currencies = map[string]vocabulary{
	"$": dollars, "dollar": dollars, "€": {"eur"}, "euro": {"eur"}, "£": {"gbp"}, "¥": {"jpy", "cny"}, "yen": {"jpy"},
	"₹": {"inr"}, "usd": {"usd"}, "eur": {"eur"}, "gbp": {"gbp"}, "chf": {"chf"}, "jpy": {"jpy"}, "cad": {"cad"},
	"aud": {"aud"}, "inr": {"inr"}, "cny": {"cny"}, "sek": {"sek"},
}

// currency returns the codes that the sign or word beside the number may stand for, or nil if there is none.
func (cl claim) currency() vocabulary {
	before, after := cl.at-1, cl.at+1
	if word := cl.s.word(before); word == "-" || word == "−" {
		before--
	}
	for scales[cl.s.word(after)] > 0 || cl.s.word(after) == "." && after > cl.at+1 {
		after++
	}
	// A sign between two numbers belongs to the second.
	if codes := currencies[words.Singular(cl.s.word(after))]; codes != nil &&
		(after+1 >= len(cl.s) || cl.s[after+1].number == nil) {
		return codes
	}
	if word := cl.s.word(before); len(word) <= 3 {
		return currencies[word]
	}
	return nil
}

// hasItsCurrency reports whether the currency beside a number, if there is one, can be that of its cells.
func (c *checker) hasItsCurrency(cl claim, sh *sheet, f fact) bool {
	said := cl.currency()
	if said == nil || len(f.cells) == 0 {
		return true
	}
	if sh.known[f.cells[0].Column].Unit == lineage.Count && len(f.cells) == 1 {
		return false
	}
	known := c.currencyOf(sh, f.cells[0])
	return known == nil || slices.ContainsFunc(known, said.has)
}

// currencyOf returns the codes that a cell's currency may have, or nil if nothing shows it.
func (c *checker) currencyOf(sh *sheet, cell Cell) vocabulary {
	if codes := currencyIn(sh.Units[cell.Column]); codes != nil {
		return codes
	}
	sources := sh.known[cell.Column].Sources
	names := []string{sh.Columns[cell.Column]}
	isConverted := false
	for _, field := range slices.Backward(sources) {
		names = append(names, field.Column.Name+" "+field.Column.Comment)
		isConverted = isConverted || slices.ContainsFunc(words.Stems(field.Table.Name+" "+field.Column.Name),
			list("rate fx").has)
	}
	for _, name := range names {
		if codes := currencyIn(name); codes != nil {
			return codes
		}
	}
	factor := sh.known[cell.Column].Factor
	if isConverted || len(sources) == 0 || factor != 1 && factor != 0.01 {
		return nil
	}
	for column, stems := range sh.stems {
		if slices.Contains(stems, "currency") {
			return codeOf(sh.Rows[cell.Row][column].Text)
		}
	}
	return c.storedCurrency(sh.Tree, sources[0].Table)
}

// currencyIn finds the one currency that a name such as total_eur or "Amount (€)" has.
func currencyIn(name string) (found vocabulary) {
	for _, word := range wordOrMark().FindAllString(strings.ReplaceAll(name, "_", " "), -1) {
		if codes := currencies[words.Singular(strings.ToLower(word))]; codes != nil {
			if found != nil && !slices.Equal(found, codes) {
				return nil
			}
			found = codes
		}
	}
	return found
}

func codeOf(value string) vocabulary {
	if codes := currencies[strings.ToLower(value)]; codes != nil || len(value) != 3 {
		return codes
	}
	return vocabulary{strings.ToLower(value)}
}

// storedCurrency returns the one currency that a query keeps, or that a table holds.
func (c *checker) storedCurrency(tree *sqltree.Tree, table *source.Table) vocabulary {
	isCurrency := func(field source.Field) bool { return slices.Contains(words.Stems(field.Column.Name), "currency") }
	var kept []string
	for _, s := range tree.Selects {
		for e := range s.All() {
			if !e.Is("=", "IN", "<>") && e.Kind != sqltree.Case || len(e.Args) < 2 {
				continue
			}
			if field, stored := e.Args[0].Origin(); stored && isCurrency(field) && e.Args[1].Kind == sqltree.String {
				if !e.Is("=") || !slices.Contains(s.Conditions(), e) {
					return nil
				}
				kept = append(kept, e.Args[1].Text)
			}
		}
	}
	if at := slices.IndexFunc(table.Fields(), isCurrency); len(kept) == 0 && at >= 0 && c.Profile.Whole(table) {
		kept = c.Profile.Column(table.Fields()[at]).Values
	}
	if kept = slices.Compact(kept); len(kept) != 1 {
		return nil
	}
	return codeOf(kept[0])
}
