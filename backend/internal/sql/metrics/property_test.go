package metrics_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/metrics"
)

// fact is a row of a child table, beside what is known of its customer. An empty text or NaN is NULL.
type fact struct {
	customer, tier, region, status string
	amount                         float64
	day                            time.Time
}

// world is a random database, and the same facts in Go, without those that the standing filters leave out.
type world struct {
	*rand.Rand
	script, yaml string
	facts        map[string][]fact
	zone         *time.Location
	yearStarts   time.Month
	weekStarts   time.Weekday
}

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func literal(text string) string {
	if text == "" {
		return "NULL"
	}
	return "'" + text + "'"
}

func newWorld(seed uint64) *world {
	w := &world{Rand: rand.New(rand.NewPCG(seed, 14)), facts: map[string][]fact{}}
	w.zone, _ = time.LoadLocation(oneOf(w.Rand, "UTC", "Europe/Paris", "America/New_York", "Asia/Kolkata"))
	w.yearStarts, w.weekStarts = oneOf[time.Month](w.Rand, 1, 4, 11), oneOf(w.Rand, time.Monday, time.Sunday)
	w.yaml = fmt.Sprintf("calendar: {time_zone: %s, year_starts: %d, week_starts: %s}\n", w.zone, w.yearStarts,
		w.weekStarts)
	toRegion, toCustomer := " REFERENCES regions", " REFERENCES customers"
	if w.IntN(2) == 0 {
		toRegion, toCustomer = "", ""
		w.yaml += "joins: [customers.region_id -> regions.id, orders.customer_id -> customers.id, " +
			"visits.customer_id -> customers.id, levels.customer_id -> customers.id]\n"
	}
	dropsTests, dropsWest := w.IntN(3) > 0, w.IntN(3) == 0
	w.script = `CREATE TABLE regions(id INTEGER PRIMARY KEY, name TEXT);
		INSERT INTO regions VALUES (1, 'North'), (2, 'South'), (3, 'West'), (4, 'North');
		CREATE TABLE customers(id INTEGER PRIMARY KEY, region_id INT` + toRegion + ", tier TEXT, is_test INT);"
	w.yaml += fmt.Sprintf("tables:\n  regions: {always: %q}\n  customers: {always: %q, columns: {tier: {same: "+
		"{gold: [Gold]}}}}\n",
		map[bool]string{true: "name <> 'West'"}[dropsWest], map[bool]string{true: "is_test = 0"}[dropsTests])
	// The id 9 is no customer's, and the id 5 no region's.
	owners, leftOut := map[string]fact{"": {}, "9": {customer: "9"}}, map[string]bool{}
	for n := 1; n <= 8; n++ {
		id, region := fmt.Sprint(n), oneOf(w.Rand, "", "1", "2", "3", "4", "5")
		tier, isTest := oneOf(w.Rand, "", "gold", "Gold", "plain"), oneOf(w.Rand, "0", "0", "0", "0", "1", "")
		w.script += fmt.Sprintf("INSERT INTO customers VALUES (%s, %s, %s, %s);", id, literal(region), literal(tier),
			literal(isTest))
		owners[id] = fact{
			customer: id, tier: strings.ToLower(tier),
			region: map[string]string{"1": "North", "2": "South", "3": "West", "4": "North"}[region],
		}
		leftOut[id] = dropsTests && isTest != "0" || dropsWest && region == "3"
	}
	for _, table := range []string{"orders", "visits", "levels"} {
		w.fill(table, toCustomer, owners, leftOut)
	}
	w.yaml += `metrics:
  revenue: {table: orders, value: sum(amount), where: status = 'paid', date: at}
  orders: {table: orders, value: count(*), date: at}
  buyers: {table: orders, value: count(DISTINCT customer_id), date: at}
  mean: {table: orders, value: avg(amount), date: at}
  minutes: {table: visits, value: sum(amount), date: at}
  stock: {table: levels, value: sum(amount), date: at, over_time: last}
  yield: {formula: '({revenue} - {orders}) / {minutes}'}`
	return w
}

func (w *world) fill(table, toCustomer string, owners map[string]fact, leftOut map[string]bool) {
	form := oneOf(w.Rand, "iso", "iso_utc", "unix_s", "unix_ms", "yyyymmdd", "dmy")
	w.script += fmt.Sprintf("CREATE TABLE %s(customer_id INT%s, status TEXT, amount INT, at);", table, toCustomer)
	w.yaml += fmt.Sprintf("  %s: {columns: {at: {stored_as: %s}}}\n", table, form)
	for range w.IntN(60) {
		id := oneOf(w.Rand, "", "1", "2", "3", "4", "5", "6", "7", "8", "9")
		f, amount := owners[id], oneOf(w.Rand, "", "0", "-3", "5", "12", "40", "700")
		f.status, f.amount = oneOf(w.Rand, "", "paid", "paid", "open"), math.NaN()
		_, _ = fmt.Sscan(amount, &f.amount)
		// Most months are empty, and most moments are near midnight at the turn of a month.
		at := time.Date(2025, oneOf[time.Month](w.Rand, 1, 2, 4, 5, 11, 13, 14), oneOf(w.Rand, 0, 1, 1, 14),
			oneOf(w.Rand, 0, 3, 19, 22, 23), 30, 0, 0, time.UTC)
		stored := map[string]string{
			"iso": literal(at.Format(time.DateOnly)), "iso_utc": literal(at.Format(time.DateTime)),
			"unix_s": fmt.Sprint(at.Unix()), "unix_ms": fmt.Sprint(at.UnixMilli()), "yyyymmdd": at.Format("20060102"),
			"dmy": literal(at.Format("02/01/2006")),
		}[form]
		if strings.HasPrefix(form, "unix") || form == "iso_utc" {
			at = at.In(w.zone)
		}
		if f.day = time.Date(at.Year(), at.Month(), at.Day(), 0, 0, 0, 0, time.UTC); w.IntN(15) == 0 {
			f.day, stored = time.Time{}, "NULL"
		}
		w.script += fmt.Sprintf("INSERT INTO %s VALUES (%s, %s, %s, %s);", table, literal(id), literal(f.status),
			literal(amount), stored)
		if !leftOut[id] {
			w.facts[table] = append(w.facts[table], f)
		}
	}
}

func (w *world) label(grain string, day time.Time) string {
	months := day.Year()*12 + int(day.Month()-w.yearStarts)
	year := fmt.Sprint(months / 12)
	if w.yearStarts != time.January {
		year += fmt.Sprint("/", (months/12+1)%100)
	}
	for grain == "week" && day.Weekday() != w.weekStarts {
		day = day.AddDate(0, 0, -1)
	}
	switch grain {
	case "year":
		return year
	case "quarter":
		return fmt.Sprint(year, "-Q", months%12/3+1)
	case "month":
		return day.Format("2006-01")
	}
	return day.Format(time.DateOnly)
}

// question is a request, with tests in Go that mean the same.
type question struct {
	metrics.Request
	keeps       func(fact) bool
	first, last time.Time
}

func (w *world) question() question {
	q := question{keeps: func(fact) bool { return true }}
	names := []string{"revenue", "orders", "buyers", "mean", "minutes", "stock", "yield"}
	for _, i := range w.Perm(len(names))[:1+w.IntN(3)] {
		q.Metrics = append(q.Metrics, names[i])
	}
	groups := []string{
		"customers.tier", "regions.name", oneOf(w.Rand, "day", "week", "month", "month", "quarter", "year"),
	}
	for _, i := range w.Perm(len(groups))[:w.IntN(4)] {
		q.By = append(q.By, groups[i])
	}
	switch w.IntN(5) {
	case 0:
		q.Filters, q.keeps = []string{"customers.tier = gold"}, func(f fact) bool { return f.tier == "gold" }
	case 1:
		q.Filters, q.keeps = []string{"regions.name != North"}, func(f fact) bool { return f.region != "North" }
	}
	if w.IntN(2) == 0 || slices.Contains(q.By, "day") {
		q.first = time.Date(2025, time.Month(1+w.IntN(11)), 1, 0, 0, 0, 0, time.UTC)
		q.last = q.first.AddDate(0, 1+w.IntN(3), -1)
		q.From, q.To = q.first.Format(time.DateOnly), q.last.Format(time.DateOnly)
	}
	return q
}

func (w *world) key(q question, f fact) (key []string) {
	for _, name := range q.By {
		value, isColumn := map[string]string{"customers.tier": f.tier, "regions.name": f.region}[name]
		if !isColumn && !f.day.IsZero() {
			value = w.label(name, f.day)
		}
		key = append(key, value)
	}
	return key
}

func (q question) covers(f fact) bool {
	return q.first.IsZero() || !f.day.Before(q.first) && !f.day.After(q.last)
}

func (q question) grainAt() int {
	return slices.IndexFunc(q.By, func(name string) bool { return !strings.Contains(name, ".") })
}

// taken lists the rows that go into a metric with a table.
func (w *world) taken(q question, metric string) []fact {
	all := w.facts[cmp.Or(map[string]string{"minutes": "visits", "stock": "levels"}[metric], "orders")]
	period := func(f fact) string {
		if q.grainAt() < 0 {
			return ""
		}
		return w.label(q.By[q.grainAt()], f.day)
	}
	latest := map[string]time.Time{}
	for _, f := range all {
		if metric == "stock" && q.covers(f) && f.day.After(latest[period(f)]) {
			latest[period(f)] = f.day
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(f fact) bool {
		isOutdated := metric == "stock" && (f.day.IsZero() || f.day.Before(latest[period(f)]))
		return !q.covers(f) || !q.keeps(f) || metric == "revenue" && f.status != "paid" || isOutdated
	})
}

// evaluate works a metric out for one group, by going through the rows.
func (w *world) evaluate(q question, metric string, key []string) float64 {
	if metric == "yield" {
		if minutes := w.evaluate(q, "minutes", key); minutes != 0 {
			return (w.evaluate(q, "revenue", key) - w.evaluate(q, "orders", key)) / minutes
		}
		return math.NaN()
	}
	var rows, amounts, sum float64
	buyers := map[string]bool{}
	for _, f := range w.taken(q, metric) {
		if !slices.Equal(w.key(q, f), key) {
			continue
		}
		if rows++; !math.IsNaN(f.amount) {
			amounts, sum = amounts+1, sum+f.amount
		}
		buyers[f.customer] = true
	}
	if delete(buyers, ""); metric == "stock" && amounts == 0 {
		return math.NaN()
	}
	if special, is := map[string]float64{"orders": rows, "buyers": float64(len(buyers)),
		"mean": sum / amounts}[metric]; is {
		return special
	}
	return sum
}

func number(value source.Value) float64 {
	if f, isNumber := value.Float(); isNumber {
		return f
	}
	return math.NaN()
}

func same(a, b float64) bool { return math.Abs(a-b) < 1e-9 || math.IsNaN(a) && math.IsNaN(b) }

func keyOf(q question, row []source.Value) (key []string) {
	for _, cell := range row[:len(q.By)] {
		key = append(key, cell.Text)
	}
	return key
}

func TestMetricsAgreeWithAPlainEvaluator(t *testing.T) {
	for seed := range uint64(20) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := newWorld(seed)
			d := open(t, w.script, w.yaml)
			for range 12 {
				q := w.question()
				rows, err := d.rows(q.Request)
				if err != nil {
					t.Fatalf("%+v: %v", q.Request, err)
				}
				w.checkFigures(t, q, rows)
				w.checkGroups(t, q, rows)
				w.checkTop(d, q, rows)
				w.checkShares(d, q)
				w.checkComparison(d, q)
			}
		})
	}
}

func (w *world) checkFigures(t *testing.T, q question, rows [][]source.Value) {
	for _, row := range rows {
		for i, metric := range q.Metrics {
			if want := w.evaluate(q, metric, keyOf(q, row)); !same(number(row[len(q.By)+i]), want) {
				t.Fatalf("%+v gives %v, where %s should be %v", q.Request, row, metric, want)
			}
		}
	}
}

// checkGroups makes sure that each group with rows is there once, and so is each of its periods.
func (w *world) checkGroups(t *testing.T, q question, rows [][]source.Value) {
	times := map[string]int{}
	for _, row := range rows {
		times[fmt.Sprintf("%q", keyOf(q, row))]++
	}
	bases := q.Metrics
	if slices.Contains(bases, "yield") {
		bases = append(slices.DeleteFunc(slices.Clone(bases), func(m string) bool { return m == "yield" }), "orders",
			"minutes")
	}
	for _, metric := range bases {
		for _, f := range w.taken(q, metric) {
			for _, f.day = range []time.Time{f.day, cmp.Or(q.first, f.day), cmp.Or(q.last, f.day)} {
				if key := fmt.Sprintf("%q", w.key(q, f)); times[key] != 1 {
					t.Fatalf("%+v gives the group %s %d times", q.Request, key, times[key])
				}
			}
		}
	}
}

func (w *world) checkTop(d database, q question, all [][]source.Value) {
	var figures []float64
	for _, row := range all {
		figures = append(figures, number(row[len(q.By)]))
	}
	slices.SortFunc(figures, func(a, b float64) int { return cmp.Compare(b, a) })
	q.Limit = 1 + w.IntN(3)
	rows, err := d.rows(q.Request)
	if err != nil || !slices.EqualFunc(rows, figures[:min(q.Limit, len(figures))],
		func(row []source.Value, want float64) bool {
			return same(number(row[len(q.By)]), want)
		}) {
		d.Fatalf("%+v gives %v %v, of %v", q.Request, rows, err, figures)
	}
}

func (w *world) checkShares(d database, q question) {
	q.Metrics, q.By, q.Share = []string{"revenue"}, []string{oneOf(w.Rand, "customers.tier", "regions.name")}, true
	rows, err := d.rows(q.Request)
	whole := q
	whole.By = nil
	total := w.evaluate(whole, "revenue", nil)
	if total == 0 {
		total = math.NaN()
	}
	if err != nil || slices.ContainsFunc(rows, func(row []source.Value) bool {
		return !same(number(row[2]), w.evaluate(q, "revenue", keyOf(q, row))/total)
	}) {
		d.Fatalf("%+v gives %v %v, of %v", q.Request, rows, err, total)
	}
}

// checkComparison sets each month against the one before, or else the whole period against as many months before.
func (w *world) checkComparison(d database, q question) {
	if q.first.IsZero() {
		return
	}
	q.Metrics, q.Compare = q.Metrics[:1], "previous"
	q.By = oneOf(w.Rand, nil, []string{"customers.tier"}, []string{"month"}, []string{"month", "regions.name"})
	rows, err := d.rows(q.Request)
	if err != nil {
		d.Fatalf("%+v: %v", q.Request, err)
	}
	for _, row := range rows {
		before, key := q, keyOf(q, row)
		before.first, before.last = q.first.AddDate(0, -int(q.last.Sub(q.first).Hours()/24/30+0.5),
			0), q.first.AddDate(0, 0, -1)
		if q.grainAt() == 0 {
			month, _ := time.Parse("2006-01", key[0])
			before.first, before.last = month.AddDate(0, -1, 0), month.AddDate(0, 0, -1)
			key[0] = before.first.Format("2006-01")
		}
		if want := w.evaluate(before, q.Metrics[0], key); !same(number(row[len(key)+1]), want) ||
			!same(number(row[len(key)]), w.evaluate(q, q.Metrics[0], keyOf(q, row))) {
			d.Fatalf("%+v gives %v, where the figure before should be %v", q.Request, row, want)
		}
	}
}
