package sample

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

const (
	wholeYears = 3

	ordersOnOpeningDay = 2.6
	yearlyOrderGrowth  = 1.5 // orders a day

	// These are shares of all orders.
	cancelledShare = 0.06
	refundedShare  = 0.04

	longestPaymentDays = 14
)

// shop holds the rows of each table. A row's id is its position, counted from one.
type shop struct {
	customers, products, orders, orderItems []row
}

// simulation plays a shop's history one day at a time. Its draws never depend
// on today, which is what keeps the past from changing.
type simulation struct {
	shop
	random      *rand.Rand
	today       time.Time
	unusedNames []string
	// loyalty holds, for each customer, how likely they are to order again, as a weight.
	loyalty []float64
}

func shopTables(today time.Time) []table {
	random := rand.New(rand.NewPCG(7, 42))
	s := &simulation{
		random:      random,
		today:       today,
		unusedNames: shuffledNames(random),
	}
	for i, p := range catalogue {
		s.products = append(s.products, row{i + 1, p.name, p.category, p.price})
	}
	opening := time.Date(today.Year()-wholeYears, time.January, 1, 0, 0, 0, 0, time.UTC)
	for day := opening; !day.After(s.today); day = day.AddDate(0, 0, 1) {
		s.trade(day, daysBetween(opening, day)/365)
	}
	return []table{
		{"customers", s.customers}, {"products", s.products}, {"orders", s.orders}, {"order_items", s.orderItems},
	}
}

// trade plays one day. Every day has an order, so "yesterday" always has an answer.
func (s *simulation) trade(day time.Time, yearsOpen float64) {
	expected := (ordersOnOpeningDay + yearlyOrderGrowth*yearsOpen) * busyness(day)
	orders := max(1, int(math.Round(expected+0.8*math.Sqrt(expected)*s.random.NormFloat64())))

	if s.random.Float64() < 0.3 {
		// This visitor signs up without ordering, and may never buy.
		s.signUp(day)
	}
	for range orders {
		s.placeOrder(day, s.nextBuyer(day))
	}
}

// nextBuyer returns a customer's id. A young shop sells mostly to newcomers, an
// older one mostly to its regulars.
func (s *simulation) nextBuyer(day time.Time) int {
	newcomerShare := 0.16 + 0.84*math.Exp(-float64(len(s.customers))/150)
	if s.random.Float64() < newcomerShare {
		s.signUp(day)
		return len(s.customers)
	}
	return 1 + pick(s.random, s.loyalty, func(weight float64) float64 { return weight })
}

func (s *simulation) signUp(day time.Time) {
	name := s.unusedNames[0]
	s.unusedNames = s.unusedNames[1:]
	email := strings.ToLower(strings.ReplaceAll(name, " ", ".")) + "@example.com"
	home := markets[pick(s.random, markets, func(m market) float64 { return m.share })]
	city := home.cities[s.random.IntN(len(home.cities))]

	s.customers = append(s.customers,
		row{len(s.customers) + 1, name, email, city, home.country, day.Format(time.DateOnly)})
	s.loyalty = append(s.loyalty, min(math.Exp(s.random.NormFloat64()), 8))
}

func (s *simulation) placeOrder(day time.Time, customerID int) {
	orderID := len(s.orders) + 1
	total := 0.0
	for _, index := range s.fillBasket(day) {
		quantity := 1
		for quantity < 5 && s.random.Float64() < catalogue[index].chanceOfAnother() {
			quantity++
		}
		price := catalogue[index].priceOn(day)
		total += float64(quantity) * price
		s.orderItems = append(s.orderItems, row{len(s.orderItems) + 1, orderID, index + 1, quantity, price})
	}
	s.orders = append(s.orders, row{orderID, customerID, day.Format(time.DateOnly), s.status(day), total})
}

// fillBasket returns one or more distinct positions in the catalogue.
func (s *simulation) fillBasket(day time.Time) []int {
	var basket []int
	for len(basket) == 0 || s.random.Float64() < 0.45 {
		index := pick(s.random, catalogue, func(p product) float64 { return p.demandIn(day.Month()) })
		if !slices.Contains(basket, index) {
			basket = append(basket, index)
		}
	}
	return basket
}

// status is that of an order placed on day, as it stands today.
func (s *simulation) status(day time.Time) string {
	daysToSettle := longestPaymentDays * s.random.Float64()
	fate := s.random.Float64()
	switch {
	case daysBetween(day, s.today) < daysToSettle:
		return "pending"
	case fate < cancelledShare:
		return "cancelled"
	case fate < cancelledShare+refundedShare:
		return "refunded"
	default:
		return "paid"
	}
}

// pick returns a position in choices, each as likely as its weight makes it.
func pick[T any](random *rand.Rand, choices []T, weight func(T) float64) int {
	total := 0.0
	for _, choice := range choices {
		total += weight(choice)
	}
	remaining := random.Float64() * total
	for i, choice := range choices {
		if remaining -= weight(choice); remaining < 0 {
			return i
		}
	}
	return len(choices) - 1
}
