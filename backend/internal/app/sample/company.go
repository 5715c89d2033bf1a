package sample

import (
	"math/rand/v2"
	"time"
)

type department struct {
	name, city    string
	staff, salary int
}

var departments = []department{
	{"Engineering", "Berlin", 58, 82_000},
	{"Sales", "New York", 41, 61_000},
	{"Support", "Toronto", 33, 44_000},
	{"Operations", "Amsterdam", 24, 52_000},
	{"Marketing", "London", 17, 59_000},
	{"Finance", "London", 11, 68_000},
	{"People", "Berlin", 7, 56_000},
}

type level struct {
	name       string
	share, pay float64
}

var (
	levels = []level{{"junior", 3, 0.75}, {"regular", 5, 1}, {"senior", 2, 1.3}}
	head   = level{name: "head", pay: 1.8}
)

// companyTables gives each department a head, to whom its other employees report.
func companyTables(today time.Time) []table {
	const longestServiceDays = 9 * 365
	random := rand.New(rand.NewPCG(11, 42))
	names := shuffledNames(random)
	var units, employees []row
	for i, d := range departments {
		headID, payroll := len(employees)+1, 0
		for range d.staff {
			id, rank, manager := len(employees)+1, head, any(nil)
			if id != headID {
				rank, manager = levels[pick(random, levels, func(l level) float64 { return l.share })], headID
			}
			salary := int(float64(d.salary)*rank.pay*(0.9+0.2*random.Float64())) / 100 * 100
			hired := today.AddDate(0, 0, -int(longestServiceDays*random.Float64()*min(rank.pay/1.3, 1)))
			employees = append(employees,
				row{id, names[id], i + 1, manager, rank.name, salary, hired.Format(time.DateOnly)})
			payroll += salary
		}
		units = append(units, row{i + 1, d.name, d.city, payroll * (115 + random.IntN(30)) / 100 / 10_000 * 10_000})
	}
	return []table{{"departments", units}, {"employees", employees}}
}
