package reconcile_test

import (
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/sql/reconcile"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// run reconciles the tables a and b as is proposed, after any change to the proposal.
func run(
	t *testing.T, script string, change func(*reconcile.Pairing), hidden ...source.ColumnName,
) *reconcile.Reconciliation {
	t.Helper()
	src, err := sqlite.Open(t.Context(), testkit.Database(t, script), t.TempDir(), hidden...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = src.Close() })
	catalog, err := src.Catalog(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	s := reconcile.Subject{Source: src, Schema: schema.New(catalog, src.Dialect(), nil)}
	p, err := reconcile.Draft(s.Schema, reconcile.Spelled{Table: "a"}, reconcile.Spelled{Table: "b"})
	if err == nil {
		p, err = reconcile.Propose(t.Context(), s, p)
	}
	if err != nil {
		t.Fatal(err)
	}
	if change != nil {
		change(&p)
	}
	r, err := reconcile.Run(t.Context(), s, p, true)
	if err != nil {
		t.Fatal(err)
	}
	sum := new(big.Rat)
	for i, line := range r.Lines {
		amount, hasAmount := new(big.Rat).SetString(line.Amount)
		if hasAmount && i == len(r.Lines)-1 && amount.Cmp(sum) != 0 {
			t.Errorf("the bridge does not add up: %+v", r.Lines)
		} else if hasAmount {
			sum.Add(sum, amount)
		}
	}
	return r
}

func lines(r *reconcile.Reconciliation) string {
	var all []string
	for _, l := range r.Lines[1 : len(r.Lines)-1] {
		all = append(all, strings.TrimSpace(fmt.Sprintf("%s %d/%d %s", l.Class, l.LeftRows, l.RightRows, l.Amount)))
	}
	return strings.Join(all, ", ")
}

func tables(left, leftRows, right, rightRows string) string {
	return fmt.Sprintf("CREATE TABLE a(%s); INSERT INTO a VALUES %s; CREATE TABLE b(%s); INSERT INTO b VALUES %s;",
		left, leftRows, right, rightRows)
}

func TestThePairingIsProposedFromTheValues(t *testing.T) {
	for name, c := range map[string]struct{ script, says, want string }{
		"other names for keys and amounts": {
			tables("Invoice, Paid", "('A1', 100), ('A2', 250), ('A3', 75)", "Ref, Amount",
				"('a 1', 100), ('A02', 999), ('A3', 1)"),
			"“Invoice” against “Ref”", "amounts_differ 2/2 675, agree 1/1 0",
		},
		"ids that only number the rows": {
			tables("id INTEGER PRIMARY KEY, amount", "(1, 10), (2, 20), (3, 35)",
				"id INTEGER PRIMARY KEY, a_id REFERENCES a, amount", "(1, 3, 35), (2, 1, 9)"),
			"“id” against “a_id”", "only_left 1/0 -20, amounts_differ 1/1 -1, agree 1/1 0",
		},
		"a key within a text, paid in parts": {
			tables("invoice, amount", "('INV-001', 100), ('INV-002', 50.5)",
				"memo, amount",
				"('Paid inv-1, thanks', 60), ('rest of INV-001', 40), ('re: INV-002', 50.5), ('Fee', 3)"),
			"as found within “memo”", "only_right 0/1 3, agree_in_total 1/2 0, agree 1/1 0",
		},
		"debit and credit against one signed amount": {
			tables("ref, debit, credit", "('x', 10.5, NULL), ('y', NULL, 4), ('z', 7, 0)",
				"ref, amount", "('x', -10.5), ('y', 4), ('z', -8)"),
			"Turns the signs", "amounts_differ 1/1 1, agree 2/2 0",
		},
		"cents against whole units": {
			tables("ref, total", "('x', 10.5), ('y', 4)", "ref, total_cents", "('x', 1050), ('y', 400)"), "by 0.01",
			"agree 2/2 0",
		},
		"a ledger against a budget": {
			tables("dept, day, amount", "('IT', '2026-01-05', 4), ('IT', '2026-01-20', 6), ('IT', '2026-02-01', "+
				"3), ('HR', '2026-01-09', 2)",
				"month, department, budget",
				"('2026-01', 'IT', 10), ('2026-02', 'IT', 5), ('2026-01', 'HR', 1), ('2026-02', 'HR', 1)"),
			"by month", "only_right 0/1 1, amounts_differ 2/2 1, agree_in_total 2/1 0",
		},
		"no key at all": {
			tables("day, amount", "('2026-01-01', 9.5), ('2026-01-10', 9.5), ('2026-01-12', 3), ('2026-01-31', 8)",
				"posted, value", "('2026-01-01', 9.5), ('2026-01-13', 9.5), ('2026-01-20', 4)"),
			"amount and date", "only_left 1/0 -3, only_right 0/1 4, timing 1/0 -8, agree 2/2 0",
		},
		"other currencies": {
			tables("ref, amount, currency", "('x', 100, '€'), ('y', 5, 'EUR')", `ref, "amount (EUR)"`,
				"('x', 100), ('y', 5)") +
				"UPDATE a SET currency = '$' WHERE ref = 'x'", "", "currencies_differ 1/1 0, agree 1/1 0",
		},
		"swapped quantities": {
			tables("ref, amount, qty", "('x', 1.5, 1), ('x', 7.5, 2), ('y', 3, 1)", "ref, amount, qty",
				"('x', 1.5, 2), ('x', 7.5, 1), ('y', 3, 1)"),
			"“qty”", "others_differ 2/2 0, agree 1/1 0",
		},
		"nothing to compare": {tables("ref", "('x'), ('y')", "ref", "('x')"), "", "only_left 1/0, agree 1/1"},
	} {
		t.Run(name, func(t *testing.T) {
			r := run(t, c.script, nil)
			if says := strings.Join(r.Pairing.Says(), " "); lines(r) != c.want || !strings.Contains(says, c.says) {
				t.Errorf("got %s\n%s", lines(r), says)
			}
			if said := r.Sentence(); r.Pairing.Left.Amount == "" && strings.Contains(said, "agree") {
				t.Error(said)
			}
		})
	}
}

func TestWhatWasNotComparedIsNamed(t *testing.T) {
	r := run(t, tables("ref, amount, note", "('x', 1, 'n')", "ref, amount", "('x', 2)"), nil, source.ColumnName{
		Table: "b", Column: "amount",
	})
	if said := r.Sentence() + strings.Join(r.Caveats, " "); strings.Contains(said, "agree") ||
		!strings.Contains(said, "Not compared: amount and note in a; whatever is hidden in b.") {
		t.Error(said)
	}
}

func TestALikelyMatchCountsOnlyOnceItIsConfirmed(t *testing.T) {
	script := tables("dept, amount", "('Marketing', 5), ('IT', 2), ('Legal', 1)", "dept, amount",
		"('Mktg', 6), ('IT', 2), ('Sales', 1)")
	r := run(t, script, nil)
	if len(r.Likely) != 1 || r.Likely[0].Right != "Mktg" ||
		lines(r) != "only_left 2/0 -6, only_right 0/2 7, agree 1/1 0" {
		t.Fatalf("got %s, %+v", lines(r), r.Likely)
	}
	confirmed := run(t, script, func(p *reconcile.Pairing) { p.Same = []reconcile.Pair{r.Likely[0].Pair} })
	if lines(confirmed) != "only_left 1/0 -1, only_right 0/1 1, amounts_differ 1/1 1, agree 1/1 0" {
		t.Error(lines(confirmed))
	}
}

func TestEveryPlantedDifferenceIsFoundInItsClass(t *testing.T) {
	faults := []reconcile.Class{
		reconcile.OnlyLeft, reconcile.OnlyRight, reconcile.Differs, reconcile.Duplicates, reconcile.Timing,
		reconcile.OtherCurrency, reconcile.Tolerated, reconcile.OthersDiffer, reconcile.InTotal,
	}
	for seed := range uint64(6) {
		random, planted := rand.New(rand.NewPCG(seed, 15)), map[string]reconcile.Class{}
		var rows [2][]string
		sign := []int{1, -1}[seed%2]
		for n := range 300 {
			class, cents, day, payee := reconcile.Agrees, 200+random.IntN(90_000), 1+n%28, fmt.Sprint("P",
				random.IntN(9))
			// The first rows set the span of dates, outside which a row would be a matter of timing.
			if n >= 28 && random.IntN(4) == 0 {
				class = faults[random.IntN(len(faults))]
			}
			add := func(side, cents, day int, payee, currency string) {
				key := fmt.Sprintf([]string{"INV-%d", "inv-%05d"}[side], n)
				rows[side] = append(rows[side], fmt.Sprintf("('%s', '2026-02-%02d', %d / 100.0, '%s', '%s')", key, day,
					cents*[]int{1, sign}[side], payee, currency))
				planted[key] = class
			}
			if class != reconcile.OnlyRight {
				add(0, cents, day, payee, "EUR")
			}
			switch class {
			case reconcile.OnlyLeft:
			case reconcile.Differs:
				add(1, cents+3+random.IntN(500), day, payee, "EUR")
			case reconcile.Tolerated:
				add(1, cents-1, day, payee, "EUR")
			case reconcile.Timing:
				add(1, cents, 1+(day+13)%28, payee, "EUR")
			case reconcile.OtherCurrency:
				add(1, cents, day, payee, "USD")
			case reconcile.OthersDiffer:
				add(1, cents, day, "someone else", "EUR")
			case reconcile.InTotal:
				add(1, cents-77, day, payee, "EUR")
				add(1, 77, day, payee, "EUR")
			case reconcile.Duplicates:
				add(1, cents, day, payee, "EUR")
				add(1, cents, day, payee, "EUR")
				// The copy is a duplicate, and the rows that remain agree.
				planted[fmt.Sprint("INV-", n)] = reconcile.Agrees
			default:
				add(1, cents, day, payee, "EUR")
			}
		}
		random.Shuffle(len(rows[1]), func(i, j int) { rows[1][i], rows[1][j] = rows[1][j], rows[1][i] })
		r := run(t, tables("invoice, day, amount, payee, currency", strings.Join(rows[0], ", "),
			"reference, posted, paid, name, ccy", strings.Join(rows[1], ", ")),
			func(p *reconcile.Pairing) { p.Tolerance, p.Days = 0.02, 5 })
		found := map[string]reconcile.Class{}
		for _, line := range slices.Backward(r.Lines[1 : len(r.Lines)-1]) {
			count := 0
			err := r.Rows(line.Class).Each(t.Context(), func([]string) error {
				return nil
			}, func(row []source.Value) error {
				found[row[1].Text], count = line.Class, count+1
				return nil
			})
			if err != nil || count != line.LeftRows+line.RightRows {
				t.Errorf("seed %d: %+v opens %d rows (%v)", seed, line, count, err)
			}
		}
		if maps.DeleteFunc(planted, func(key string, class reconcile.Class) bool {
			return found[key] == class
		}); len(planted) > 0 {
			t.Errorf("seed %d missed %v with %v", seed, planted, r.Pairing.Says())
		}
	}
}
