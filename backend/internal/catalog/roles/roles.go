// Package roles guesses from English names what a column or a table is for. A guess may raise a suspicion that a
// probe then confirms, or lead to a proposal that the user confirms. Nothing else may rest on it.
package roles

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/dates"
	"sqlqueryagent/backend/internal/source"
)

// Has reports whether a name, or any other text, has one of some words.
func Has(name string, wanted ...string) bool {
	return slices.ContainsFunc(words.Split(name), func(word string) bool { return slices.Contains(wanted, word) })
}

// TestWord returns the word by which a flag's name, such as is_test, marks rows that are not real. It is empty for
// any other column, such as test_score.
func TestWord(field source.Field) string {
	parts := slices.DeleteFunc(words.Stems(field.Column.Name), func(part string) bool {
		return slices.Contains([]string{"is", "flag", "account", "user", "data", "mode"}, part) ||
			slices.Contains(words.Stems(field.Table.Name), part)
	})
	isFlag := !field.Column.MayHoldText() || len(parts) < len(words.Split(field.Column.Name))
	if len(parts) == 1 && isFlag && slices.Contains([]string{"test", "demo", "sandbox", "dummy", "fake"}, parts[0]) {
		return parts[0]
	}
	return ""
}

var removed = strings.Fields("deleted removed archived voided cancelled canceled refunded")

// Mark returns the word by which a column, such as is_test or deleted_at, marks rows that may not count, or "".
func Mark(field source.Field) string {
	name := field.Column.Name
	if at := slices.IndexFunc(removed, func(word string) bool { return Has(name, word) }); at >= 0 &&
		!Has(name, "by", "reason", "amount") {
		return removed[at]
	}
	return TestWord(field)
}

// Unset lists, in lower case, the texts of a flag that is off.
var Unset = []string{"", "0", "f", "false", "n", "no"}

// IsStatus reports whether a column may hold a row's status.
func IsStatus(field source.Field) bool { return Has(field.Column.Name, "status", "state") }

var unsettled = strings.Fields("cancel refund void fail return reject declin revers draft pending delet inactive " +
	"unpaid expir abandon disput chargeback test")

// IsUnsettled reports whether a status is one that people may not expect a total to include.
func IsUnsettled(status string) bool {
	return slices.ContainsFunc(unsettled, func(prefix string) bool {
		return strings.HasPrefix(words.Fold(status), prefix)
	})
}

// IsMoney reports whether a column's name is that of an amount of money.
func IsMoney(field source.Field) bool {
	return Has(field.Column.Name, "amount", "price", "total", "cost", "fee", "revenue", "value", "cents", "pence",
		"tax",
		"refund", "paid", "balance", "sales", "spend", "mrr", "arr")
}

// Hundredths returns the word, such as "cents", by which a name says that it holds hundredths of a currency, or "".
func Hundredths(name string) string {
	for _, word := range []string{"cents", "pence", "pennies", "centimes", "centavos", "paise"} {
		if Has(name, word) {
			return word
		}
	}
	return ""
}

// IsCurrency reports whether a column's name is that of a currency's code.
func IsCurrency(name string) bool { return Has(name, "currency", "ccy") }

// These words mark a level, which is true at one moment, and a flow, which happens over time.
var (
	levelWords = strings.Fields("balance mrr arr stock inventory hand headcount outstanding aum backlog population " +
		"subscribers followers cumulative ytd saldo bestand")
	flowWords = strings.Fields("new added change delta churn churned expansion contraction movement adjustment sold " +
		"received in out sales revenue cost paid payment hires used")
)

// IsLevel reports whether a column may hold a level, such as a balance, which must not be added up over time.
func IsLevel(field source.Field) bool {
	return !Has(field.Column.Name, flowWords...) && (Has(field.Column.Name, levelWords...) ||
		Has(field.Table.Name, "snapshot", "snapshots", "balances", "inventory", "levels") &&
			!Has(field.Table.Name, "movements", "transactions", "changes", "adjustments"))
}

var (
	longPeriods = strings.Fields("week month quarter year period")
	periodWords = append([]string{"day", "date"}, longPeriods...)
	asOfWords   = strings.Fields("snapshot as of asof report reporting balance effective end start at on taken " +
		"recorded fiscal calendar key id")
)

// IsPeriod reports whether a column may hold a date or a period.
func IsPeriod(field source.Field) bool {
	return dates.Suggested(field.Column) || Has(field.Column.Name, periodWords...)
}

// IsAsOf reports whether a column's name says when its row was true, as month does and opened_at does not.
func IsAsOf(field source.Field) bool {
	name := field.Column.Name
	// The end of a month is a time of this kind, but a start date is when one thing began.
	if Has(name, "start", "end") && !Has(name, longPeriods...) {
		return false
	}
	return (IsPeriod(field) || words.Squash(name) == "asof") &&
		!slices.ContainsFunc(words.Split(name), func(part string) bool {
			return !slices.Contains(periodWords, part) && !slices.Contains(asOfWords, part)
		})
}

// IsHistory reports whether a table may have a row for each version of a thing.
func IsHistory(table *source.Table) bool {
	return Has(table.Name, "history", "histories", "hist", "snapshot", "snapshots", "versions", "revisions") ||
		table.Column("valid_to") != nil || table.Column("is_current") != nil
}

// IsReference reports whether a column's name is that of a document's number, such as invoice_no.
func IsReference(field source.Field) bool {
	parts := words.Split(field.Column.Name)
	return len(parts) > 0 && Has(parts[len(parts)-1],
		"id", "no", "nr", "number", "ref", "reference", "invoice", "order", "receipt", "transaction", "ticket",
		"document")
}
