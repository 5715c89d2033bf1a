package privacy_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/answer/privacy"
	"sqlqueryagent/backend/internal/source"
)

// part outlines a source. Each table is written as "name: a, b", or as "name=key: a, b". A name that ends in .csv
// makes a spreadsheet, and one with @ a connection to the server that follows it.
func part(name string, tables ...string) privacy.Part {
	_, server, _ := strings.Cut(name, "@")
	p := privacy.Part{
		Source: privacy.Source{Name: name, Server: server, Spreadsheet: strings.HasSuffix(name, ".csv")}, Folder: name,
	}
	for _, table := range tables {
		head, columns, _ := strings.Cut(table, ": ")
		name, key, _ := strings.Cut(head, "=")
		if !p.Spreadsheet {
			key = cmp.Or(key, name)
		}
		p.Tables = append(p.Tables, privacy.Table{Name: name, Key: key, Columns: strings.Split(columns, ", ")})
	}
	return p
}

func policy(share privacy.Level, hidden ...string) privacy.Policy {
	p := privacy.Policy{Share: share}
	for _, name := range hidden {
		dot := strings.LastIndex(name, ".")
		p.Hidden = append(p.Hidden, source.ColumnName{Table: name[:dot], Column: name[dot+1:]})
	}
	return p.With(p)
}

// decide returns all the records as they are after a choice.
func decide(records []privacy.Record, chosen privacy.Policy, parts ...privacy.Part) []privacy.Record {
	all := privacy.Decide(parts, records, chosen)
	for _, old := range records {
		if !slices.ContainsFunc(all, func(r privacy.Record) bool { return r.Folder == old.Folder }) {
			all = append(all, old)
		}
	}
	return all
}

func want(t *testing.T, got privacy.Standing, inDoubt bool, wanted privacy.Policy) {
	t.Helper()
	if !got.Equal(wanted) || len(got.Doubts) > 0 != inDoubt {
		t.Errorf("got %+v, want %+v with doubts: %v", got, wanted, inDoubt)
	}
	if inDoubt && got.Enforced().Share != privacy.Schema || !inDoubt && !got.Enforced().Equal(wanted) {
		t.Errorf("%+v is enforced", got.Enforced())
	}
}

func parts(all ...privacy.Part) []privacy.Part { return all }

var (
	staff = part("staff.csv", "staff: Name, Dept, Hired, Salary, Diagnosis")
	depts = part("depts.csv", "depts: Dept, Floor")
)

func TestAChoiceReachesItsColumnOrRaisesADoubt(t *testing.T) {
	records := decide(nil, policy(privacy.Results, "staff.Salary", "staff.Diagnosis"), staff)
	for name, c := range map[string]struct {
		open    []privacy.Part
		inDoubt bool
		hidden  string
	}{
		"the same file":         {parts(staff), false, "staff.Salary staff.Diagnosis"},
		"added to another file": {parts(depts, staff), false, "staff.Salary staff.Diagnosis"},
		"under another table name": {
			parts(part("staff.csv", "staff_2: Name, Dept, Hired, SALARY, Diagnosis")), false,
			"staff_2.SALARY staff_2.Diagnosis",
		},
		"with one more column": {
			parts(part("staff.csv", "staff: Name, Dept, Hired, Salary, Diagnosis, Desk")), false,
			"staff.Salary staff.Diagnosis",
		},
		"with a longer heading": {
			parts(part("staff.csv", "staff: Name, Dept, Hired, Desk, Salary_(EUR), Diagnosis")), true,
			"staff.Salary staff.Salary_(EUR) staff.Diagnosis",
		},
		"with another heading": {
			parts(part("staff.csv", "staff: Name, Dept, Hired, Pay, Diagnosis")), true,
			"staff.Salary staff.Pay staff.Diagnosis",
		},
		"with its first row taken for headings": {
			parts(part("staff.csv", "staff: Ann, 5000")), true, "staff.Salary staff.Diagnosis staff.Ann staff.5000",
		},
		"with a twin of a hidden column": {
			parts(part("staff.csv", "staff: Name, Dept, Hired, Salary, OldSalary, Diagnosis")), true,
			"staff.Salary staff.OldSalary staff.Diagnosis",
		},
		"next month's file": {
			parts(part("june.csv", "june: Name, Dept, Hired, Salary, Diagnosis")), true, "june.Salary june.Diagnosis",
		},
		"next month's file with new headings": {
			parts(part("june.csv", "june: Name, Dept, Hired, Pay, Illness")), true, "june.Pay june.Illness",
		},
		"an extract": {parts(part("export.csv", "export: Name, salary")), true, "export.salary"},
		"a copy in a database": {
			parts(part("hr.db", "people: id, name, dept, salary")), true, "people.id people.salary",
		},
		"a namesake beside it": {
			parts(staff, part("bands.csv", "bands: Grade, From, To, Salary")), true,
			"staff.Salary staff.Diagnosis bands.Salary",
		},
		"an unrelated file":               {parts(depts), false, ""},
		"an unrelated file with a name":   {parts(part("items.csv", "items: Name, Dept, Price")), false, ""},
		"an unrelated namesake":           {parts(part("jobs.db", "adverts: id, title, town, salary")), false, ""},
		"an extract with nothing to hide": {parts(part("staff_list.csv", "staff_list: Name, Dept, Hired")), false, ""},
	} {
		t.Run(name, func(t *testing.T) {
			suggested := policy(privacy.Results, strings.Fields(c.hidden)...)
			want(t, privacy.Assess(c.open, records), c.inDoubt, suggested)
			// Whatever the user then chooses holds, and nothing more is asked.
			for _, chosen := range []privacy.Policy{suggested, policy(privacy.Samples)} {
				want(t, privacy.Assess(c.open, decide(records, chosen, c.open...)), false, chosen)
			}
		})
	}
}

func TestAChoiceMadeAmongJoinedFilesTravelsWithItsFile(t *testing.T) {
	records := decide(nil, policy(privacy.Results, "staff.Salary"), depts, staff)
	want(t, privacy.Assess(parts(staff), records), false, policy(privacy.Results, "staff.Salary"))
	want(t, privacy.Assess(parts(depts), records), false, policy(privacy.Results))
}

func TestJoinedFilesTakeTheStrictestLevel(t *testing.T) {
	records := decide(decide(nil, policy(privacy.Results), depts), policy(privacy.Schema), staff)
	want(t, privacy.Assess(parts(depts, staff), records), false, policy(privacy.Schema))
	want(t, privacy.Assess(parts(depts), records), false, policy(privacy.Results))
}

func TestALevelRaisesADoubtOnlyForALikeSource(t *testing.T) {
	shop := part("shop.db", "orders: id, day, total", "migrations: version", "people: id, name")
	records := decide(decide(nil, policy(privacy.Samples), staff), policy(privacy.Schema), shop)
	for _, c := range []struct {
		open  privacy.Part
		share privacy.Level
	}{
		{part("june.csv", "june: Name, Dept, Hired, Salary"), privacy.Samples},
		{part("copy.db", "orders: id, day, total, tax", "migrations: version", "people: id, name"), privacy.Schema},
		{depts, privacy.Results},
		{part("zoo.db", "migrations: version", "animals: id, name", "cages: id, size"), privacy.Results},
	} {
		want(t, privacy.Assess(parts(c.open), records), c.share != privacy.Results, policy(c.share))
	}
}

func TestEveryConnectionToAServerSharesItsChoices(t *testing.T) {
	first := part("plain@db", "staff=hr.staff: id, pay")
	second := part("encrypted@db", "hr.staff=hr.staff: id, pay", "staff=old.staff: id, town")
	records := decide(decide(nil, policy(privacy.Results), second), policy(privacy.Samples, "staff.pay"), first)
	want(t, privacy.Assess(parts(second), records), false, policy(privacy.Samples, "hr.staff.pay"))

	// A connection that does not list the table may still reach it through a view.
	want(t, privacy.Assess(parts(part("reports@db", "costs=reports.costs: total")), records), true,
		policy(privacy.Samples, "staff.pay"))
	want(t, privacy.Assess(parts(part("plain@other", "sales: id, pay")), records), false, policy(privacy.Results))

	records = decide(records, policy(privacy.Results), second)
	want(t, privacy.Assess(parts(first), records), false, policy(privacy.Results))
}

func TestARecordFromTheFirstReleaseBindsAndRaisesDoubts(t *testing.T) {
	records := []privacy.Record{{Policy: policy(privacy.Results, "staff.Salary"), Folder: depts.Folder}}
	want(t, privacy.Assess(parts(depts, staff), records), false, records[0].Policy)
	want(t, privacy.Assess(parts(staff), records), true, records[0].Policy)
	want(t, privacy.Assess(parts(part("items.csv", "items: Name, Price")), records), false, policy(privacy.Results))

	records[0].Folder = staff.Folder
	want(t, privacy.Assess(parts(part("staff.csv", "staff: Name, Salary_EUR")), records), true,
		policy(privacy.Results, "staff.Salary", "staff.Salary_EUR"))
	want(t, privacy.Assess(parts(part("staff.csv", "staff_2: Name, Salary")), records), false,
		policy(privacy.Results, "staff_2.Salary"))
}

func TestPersonalColumnsAreGuessedByName(t *testing.T) {
	const personal = "FirstName, e-mail, WORK_EMAIL, Telefon, date_of_birth, Salary (EUR), Gehalt, IBAN, ssn, Prénom"
	const others = "name, product_name, email_verified, address_id, is_email, phone_type, headphones, rebirths, mobile"
	var got []string
	for _, name := range part("a.db", "t: "+personal+", "+others).Personal() {
		got = append(got, name.Column)
	}
	if strings.Join(got, ", ") != personal {
		t.Errorf("got %q", got)
	}
}
