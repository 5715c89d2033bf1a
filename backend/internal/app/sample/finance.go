package sample

import (
	"math"
	"math/rand/v2"
	"time"
)

const (
	bankCustomers = 160
	bankDays      = 730
)

type segment struct {
	name          string
	share, wealth float64
}

type outlay struct {
	category     string
	share, cents float64
}

type loanType struct {
	name                   string
	share, principal, rate float64
	months                 int
}

var (
	segments = []segment{{"retail", 7, 1}, {"premium", 2, 2.5}, {"business", 1, 5}}
	outlays  = []outlay{
		{"groceries", 8, 9000}, {"dining", 4, 6000}, {"utilities", 2, 16_000}, {"shopping", 3, 18_000},
		{"travel", 1, 70_000},
	}
	loanTypes = []loanType{
		{"personal", 5, 8000, 9.5, 12}, {"car", 3, 22_000, 6.2, 60}, {"mortgage", 2, 240_000, 3.9, 300},
	}
)

// bank holds the rows of each table. Money is counted in cents, so that a balance is exactly the sum
// of its transactions.
type bank struct {
	random                                   *rand.Rand
	today                                    time.Time
	customers, accounts, loans, transactions []row
}

func financeTables(today time.Time) []table {
	b := &bank{random: rand.New(rand.NewPCG(13, 42)), today: today}
	for i, name := range shuffledNames(b.random)[:bankCustomers] {
		group := segments[pick(b.random, segments, func(s segment) float64 { return s.share })]
		home := markets[pick(b.random, markets, func(m market) float64 { return m.share })]
		joined, score := today.AddDate(0, 0, -30-b.random.IntN(bankDays)), 520+b.random.IntN(320)
		b.customers = append(b.customers,
			row{i + 1, name, home.country, group.name, score, joined.Format(time.DateOnly)})
		b.openAccount(i+1, "checking", joined, group.wealth)
		if b.random.Float64() < 0.4 {
			b.openAccount(i+1, "savings", joined, group.wealth)
		}
		for b.random.Float64() < 0.4 {
			b.lend(i+1, joined, score)
		}
	}
	return []table{
		{"customers", b.customers}, {"accounts", b.accounts}, {"loans", b.loans}, {"transactions", b.transactions},
	}
}

// vary gives a whole number around a typical one.
func (b *bank) vary(typical float64) int { return int(typical * (0.5 + b.random.Float64())) }

func (b *bank) openAccount(customer int, kind string, opened time.Time, wealth float64) {
	id, balance, monthly := len(b.accounts)+1, 0, b.vary(110_000*wealth)
	book := func(day time.Time, category string, cents int) {
		status := "declined"
		if balance+cents >= 0 {
			status, balance = "posted", balance+cents
		}
		b.transactions = append(b.transactions,
			row{len(b.transactions) + 1, id, day.Format(time.DateOnly), category, status, float64(cents) / 100})
	}
	for day := opened; !day.After(b.today); day = day.AddDate(0, 0, 1) {
		switch payday := day.Equal(opened) || day.Day() == 1; {
		case payday && kind == "savings":
			book(day, "deposit", monthly/5)
		case payday:
			book(day, "income", monthly)
		case kind == "checking" && b.random.Float64() < 0.18:
			spent := outlays[pick(b.random, outlays, func(o outlay) float64 { return o.share })]
			book(day, spent.category, -b.vary(spent.cents*wealth))
		}
	}
	status := "open"
	if b.random.Float64() < 0.05 {
		status = "frozen"
	}
	b.accounts = append(b.accounts,
		row{id, customer, kind, status, opened.Format(time.DateOnly), float64(balance) / 100})
}

// lend makes a loan that is paid off in equal parts. A low credit score raises its rate, and its chance of going bad.
func (b *bank) lend(customer int, joined time.Time, score int) {
	kind := loanTypes[pick(b.random, loanTypes, func(l loanType) float64 { return l.share })]
	start := joined.AddDate(0, 0, b.random.IntN(int(daysBetween(joined, b.today))))
	principal, risk := float64(b.vary(kind.principal)/100*100), float64(850-score)/330
	unpaid, status := max(1-math.Floor(daysBetween(start, b.today)/30)/float64(kind.months), 0), "active"
	switch luck := b.random.Float64(); {
	case unpaid == 0:
		status = "repaid"
	case unpaid < 1 && luck < 0.18*risk:
		status = "defaulted"
	case unpaid < 1 && luck < 0.45*risk:
		status = "late"
	}
	b.loans = append(b.loans, row{
		len(b.loans) + 1, customer, kind.name, status, principal, math.Round(principal*unpaid*100) / 100,
		math.Round((kind.rate+2*risk)*10) / 10, kind.months, start.Format(time.DateOnly),
	})
}
