package reconcile

import (
	"cmp"
	"context"
	"math"
	"slices"

	"sqlqueryagent/backend/internal/catalog/roles"
)

// These limit the single keys that are tried, and how many of the best of those are tried together.
const (
	maxTriedKeys    = 8
	maxCombinedKeys = 4
	// usualLag is how many days apart two dates of the same thing often are, as between a ledger and a bank.
	usualLag = 7
)

// Propose completes a draft from the tables' first rows. It keeps what the draft names.
func Propose(ctx context.Context, s Subject, draft Pairing) (Pairing, error) {
	p, tables, err := draft.bind(s.Schema)
	if err != nil {
		return p, err
	}
	g := &guesser{Subject: s}
	err = inParallel(ctx, func(ctx context.Context, side int) (err error) {
		g.samples[side], err = s.sampleOf(ctx, tables[side], p.columns(side))
		return err
	})
	if err != nil {
		return p, err
	}
	var best trial
	for i, keys := range g.keyChoices(p.Keys) {
		if t := g.try(keys, p); i == 0 || t.beats(best) {
			best = t
		}
	}
	p.Keys, p.Factor = append([]Key{}, best.keys...), cmp.Or(p.Factor, best.factor, 1)
	p.Left.Amount, p.Left.Less = best.amounts[0].Amount, best.amounts[0].Less
	p.Right.Amount, p.Right.Less = best.amounts[1].Amount, best.amounts[1].Less
	g.addRest(&p, best)
	return p, ctx.Err()
}

type guesser struct {
	Subject
	samples [2]*sample
}

// trial is how well some keys pair the samples, with the amounts that then agree best.
type trial struct {
	keys []Key
	// rows holds each row's key. shared counts the keys that both tables have, and fewest those of the one with fewer.
	rows           [2][]string
	shared, fewest int
	amounts        [2]Side
	factor         float64
	// agreeing counts the shared keys whose amounts are the same.
	agreeing int
	// isNumbering is set if the keys only number each table's own rows, and so are the same by chance.
	isNumbering bool
}

func (t trial) beats(other trial) bool {
	weight := func(t trial) float64 {
		if t.isNumbering && 2*t.agreeing < t.shared {
			return 0
		}
		// Rows that are paired by their amounts agree by design, so any fair key is better.
		if len(t.keys) == 0 {
			return 0.2 * float64(t.agreeing)
		}
		return (2*float64(t.agreeing) + float64(t.shared)) * math.Sqrt(float64(t.shared)/float64(max(t.fewest, 1))) /
			(1 + 0.05*float64(len(t.keys)))
	}
	return weight(t) > weight(other)
}

func (g *guesser) try(keys []Key, draft Pairing) trial {
	t := g.pair(keys)
	var choices [2][]Side
	for side, s := range g.samples {
		choices[side] = slices.DeleteFunc(s.amounts(), func(amount Side) bool {
			return slices.ContainsFunc(keys, func(key Key) bool { return *key.at(side) == amount.Amount })
		})
		if given := draft.side(side); given.Amount != "" {
			choices[side] = []Side{{Amount: given.Amount, Less: given.Less}}
		}
	}
	factors := []float64{1, -1, 0.01, -0.01, 100, -100}
	if draft.Factor != 0 {
		factors = []float64{draft.Factor}
	}
	rights, best := make([]map[string]money, len(choices[1])), -1.0
	for i, right := range choices[1] {
		rights[i] = g.sumsOf(t, 1, right)
	}
	for _, left := range choices[0] {
		lefts := g.sumsOf(t, 0, left)
		for i, right := range choices[1] {
			factor, agreeing := bestFactor(lefts, rights[i], factors, len(keys) == 0)
			isMoney := [2]bool{g.isMoney(0, left), g.isMoney(1, right)}
			// Money that differs on some rows is still the amount, though a quantity may agree on all.
			score := float64(agreeing) + 0.1*weigh(Pair{left.Amount, right.Amount}.isOneName()) +
				0.2*weigh(isMoney[0]) + 0.2*weigh(isMoney[1]) + 2*float64(agreeing)*weigh(isMoney[0] && isMoney[1])
			if score > best {
				best, t.amounts, t.factor, t.agreeing = score, [2]Side{left, right}, factor, agreeing
			}
		}
	}
	return t
}

func weigh(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

func (g *guesser) isMoney(side int, amount Side) bool {
	c := g.samples[side].column(amount.Amount)
	return !roles.Has(amount.Amount, "balance") && (amount.Less != "" || c.hasFractions || roles.IsMoney(c.Field))
}

// sumsOf adds amounts up by key. With no keys, each row stands alone.
func (g *guesser) sumsOf(t trial, side int, amount Side) map[string]money {
	keys := t.rows[side]
	if len(t.keys) == 0 {
		keys = make([]string, len(keys))
		for row := range keys {
			keys[row] = string(rune(row + 1))
		}
	}
	return g.samples[side].sums(keys, amount)
}

// bestFactor finds the factor under which most amounts agree. If none does, it goes by their signs.
func bestFactor(left, right map[string]money, factors []float64, byValue bool) (best float64, most int) {
	values, opposed := map[money]bool{}, 0
	for key, amount := range left {
		if byValue {
			values[amount] = true
		} else if product := float64(amount) * float64(right[key]); product != 0 {
			opposed += 2*int(weigh(product < 0)) - 1
		}
	}
	if best = factors[0]; opposed > 0 && len(factors) > 1 {
		best = -1
	}
	for _, factor := range factors {
		agreeing := 0
		for key, amount := range right {
			if scaled := moneyOf(amount.float() * factor); scaled != 0 && (left[key] == scaled && !byValue ||
				values[scaled]) {
				agreeing++
			}
		}
		// One amount may be a hundred times another by mistake.
		if agreeing > most && (math.Abs(factor) == 1 || agreeing > 1 && 2*agreeing >= min(len(left), len(right))) {
			best, most = factor, agreeing
		}
	}
	return best, most
}

// addRest pairs the columns beside the keys and the amounts: currencies, dates, and whatever else is in both.
func (g *guesser) addRest(p *Pairing, t trial) {
	unused := func(side int) []*sampled {
		return slices.DeleteFunc(slices.Clone(g.samples[side].columns), func(c *sampled) bool {
			return slices.ContainsFunc(p.columns(side), func(name *string) bool { return *name == c.Column.Name })
		})
	}
	for side := range g.samples {
		for _, c := range unused(side) {
			if own := p.side(side); own.Currency == "" && own.Amount != "" && roles.IsCurrency(c.Column.Name) &&
				!c.isNumeric {
				own.Currency = c.Column.Name
			}
		}
	}
	pairs := t.pairedRows()
	share := func(test func(left, right int) bool) float64 {
		return float64(len(slices.DeleteFunc(slices.Clone(pairs), func(rows [2]int) bool {
			return !test(rows[0], rows[1])
		}))) /
			float64(max(len(pairs), 1))
	}
	within := func(left, right *sampled, days day) float64 {
		return share(func(l, r int) bool {
			apart := dayOf(left.values[l], left.form) - dayOf(right.values[r], right.form)
			return -days <= apart && apart <= days
		})
	}
	for _, left := range unused(0) {
		for _, right := range unused(1) {
			names := Pair{left.Column.Name, right.Column.Name}
			if left.period == ByDay && right.period == ByDay && p.Left.Date == "" &&
				(len(p.Keys) == 0 || p.Days > 0 || names.isOneName() || within(left, right, usualLag) >= 0.5) {
				p.Left.Date, p.Right.Date = names.Left, names.Right
			}
		}
	}
	if left, right := g.samples[0].column(p.Left.Date), g.samples[1].column(p.Right.Date); p.Days == AnyDays {
		if p.Days = 0; left != nil && right != nil && within(left, right, 0) < 0.75 {
			p.Days = usualLag
		}
	}
	for _, left := range unused(0) {
		others := unused(1)
		at := slices.IndexFunc(others, func(right *sampled) bool {
			return Pair{left.Column.Name, right.Column.Name}.isOneName()
		})
		if at < 0 && len(pairs) > 2 && len(left.set(Exactly)) > 1 {
			at = slices.IndexFunc(others, func(right *sampled) bool {
				return share(func(l, r int) bool { return left.folded(Exactly)[l] == right.folded(Exactly)[r] }) >= 0.8
			})
		}
		if at >= 0 && len(p.Keys) > 0 && !g.isOwnNumber(0, left.Column.Name) &&
			!g.isOwnNumber(1, others[at].Column.Name) {
			p.Others = append(p.Others, Pair{left.Column.Name, others[at].Column.Name})
		}
	}
}

// pairedRows gives a row of each table for some of the keys that both have.
func (t trial) pairedRows() (pairs [][2]int) {
	const most = 500
	places := map[string]int{}
	for row, key := range t.rows[1] {
		places[key] = row
	}
	for row, key := range t.rows[0] {
		if other, isShared := places[key]; isShared && key != "" && len(pairs) < most {
			pairs = append(pairs, [2]int{row, other})
			delete(places, key)
		}
	}
	return pairs
}
