package sample

import (
	"fmt"
	"math/rand/v2"
	"time"
)

// share is a value, and how often it is chosen beside the others.
type share struct {
	value  string
	weight float64
}

var (
	spelledCountries = []share{
		{"US", 30}, {"USA", 9}, {"us", 5}, {"Germany", 20}, {"germany", 4}, {"France", 18}, {"Canada", 14},
	}
	orderStatuses = []share{{"paid", 86}, {"cancelled", 9}, {"refunded", 5}}
	ticketTopics  = []share{{"billing", 3}, {"login", 2}, {"bug", 4}}
	offerings     = []share{{"Licence", 6}, {"Storage", 3}, {"Training", 1}}
	centsFor      = map[string]int{"Licence": 9900, "Storage": 2450, "Training": 45_000}
)

// firm is a seller of software whose records nobody has tidied. They have test accounts, cents, two currencies,
// dates as numbers, codes, spellings and snapshots. A later today only adds rows.
type firm struct {
	random                               *rand.Rand
	names                                []string
	accounts, orders, tickets, snapshots []row
	// currencies holds that of each account, and tests the ids of the accounts that are not real.
	currencies []string
	tests      []int
}

func messyTables(today time.Time) []table {
	f := &firm{random: rand.New(rand.NewPCG(7, 14))}
	f.names = shuffledNames(f.random)
	subscribers := []share{{"basic", 400}, {"pro", 150}, {"team", 40}}
	for day := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC); !day.After(today); day = day.AddDate(0, 0, 1) {
		for len(f.accounts) < 20 || f.random.Float64() < 0.22 {
			f.signUp(day)
		}
		for f.random.Float64() < 0.72 {
			f.order(day, 1+f.random.IntN(len(f.accounts)), 1+f.random.IntN(3))
		}
		if f.random.Float64() < 0.1 {
			f.order(day, f.tests[f.random.IntN(len(f.tests))], 20)
		}
		for f.random.Float64() < 0.35 {
			f.tickets = append(f.tickets,
				row{
					len(f.tickets) + 1, 1 + f.random.IntN(len(f.accounts)), day.Format(time.DateOnly),
					f.choose(ticketTopics),
				})
		}
		for i := 0; day.AddDate(0, 0, 1).Day() == 1 && i < len(subscribers); i++ {
			subscribers[i].weight += float64(f.random.IntN(24) - 6)
			f.snapshots = append(f.snapshots, row{
				day.Format(time.DateOnly), subscribers[i].value, int(subscribers[i].weight),
			})
		}
	}
	return []table{
		{"accounts", f.accounts}, {"currencies", []row{{"USD", 1.0}, {"EUR", 1.25}}}, {"orders", f.orders},
		{"tickets", f.tickets}, {"snapshots", f.snapshots},
	}
}

func (f *firm) choose(shares []share) string {
	return shares[pick(f.random, shares, func(s share) float64 { return s.weight })].value
}

func (f *firm) signUp(day time.Time) {
	id, country, isTest := len(f.accounts)+1, f.choose(spelledCountries), 0
	name, currency := f.names[id%len(f.names)], "USD"
	if id%26 == 3 {
		name, isTest, f.tests = fmt.Sprint("QA ", len(f.tests)+1), 1, append(f.tests, id)
	}
	if country == "Germany" || country == "germany" || country == "France" {
		currency = "EUR"
	}
	f.accounts = append(f.accounts, row{id, name, country, 1 + f.random.IntN(3), isTest, day.Format(time.DateOnly)})
	f.currencies = append(f.currencies, currency)
}

func (f *firm) order(day time.Time, account, quantity int) {
	product, at := f.choose(offerings), day.Add(time.Duration(f.random.IntN(24*60*60))*time.Second)
	f.orders = append(f.orders, row{
		len(f.orders) + 1, account, at.UnixMilli(), product, f.choose(orderStatuses), f.currencies[account-1],
		quantity * centsFor[product],
	})
}
