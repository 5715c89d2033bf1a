package joins_test

import (
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/catalog/joins"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/testing/testkit"
)

const shop = `
CREATE TABLE countries(iso TEXT PRIMARY KEY, name TEXT);
CREATE TABLE customers(id INTEGER PRIMARY KEY, country TEXT REFERENCES countries, referrer REFERENCES customers);
CREATE TABLE orders(id INTEGER PRIMARY KEY, buyer REFERENCES customers, lost REFERENCES dropped(id));
CREATE TABLE lines(sale REFERENCES orders, line, item, PRIMARY KEY (sale, line));
CREATE TABLE returns(sale, line, FOREIGN KEY (sale, line) REFERENCES lines);
CREATE TABLE products(ProductID, paid REAL);
CREATE TABLE leads(id, customer_id, BillingCustomerID, productid, iso, customer_count, lead_id);
CREATE TABLE hens(id INTEGER PRIMARY KEY REFERENCES eggs);
CREATE TABLE eggs(id INTEGER PRIMARY KEY REFERENCES hens);
CREATE VIEW recent AS SELECT id FROM orders;`

type database struct {
	*source.Catalog
	*joins.Map
}

// open reads the shop, and adds one join as if the profiler had found it in the data.
func open(t *testing.T) database {
	t.Helper()
	src, err := sqlite.Open(t.Context(), testkit.Database(t, shop), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer src.Close()
	catalog, err := src.Catalog(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return database{catalog, joins.New(catalog, map[string][]source.ForeignKey{"lines": {
		{Columns: []string{"item"}, Table: "products", References: []string{"ProductID"}},
		{Columns: []string{"since_dropped"}, Table: "leads", References: []string{"id"}},
	}})}
}

func (d database) field(name string) source.Field {
	table, column, _ := strings.Cut(name, ".")
	return source.Field{Table: d.Table(table), Column: d.Table(table).Column(column)}
}

func name(field source.Field, found bool) string {
	if !found {
		return ""
	}
	return field.Table.Name + "." + field.Column.Name
}

func TestAPathTakesTheFewestLinks(t *testing.T) {
	d := open(t)
	for _, c := range []struct{ from, goal, want string }{
		{"orders", "orders", ""},
		{"orders", "countries", "orders.buyer=customers.id customers.country=countries.iso"},
		{"countries", "orders", "customers.country=countries.iso orders.buyer=customers.id"},
		{"countries orders", "products", "lines.sale=orders.id lines.item=products.ProductID"},
		{"returns", "lines", "returns.sale=lines.sale returns.line=lines.line"},
		// Neither a likely name nor a key whose column has gone makes a link.
		{"leads", "customers", "none"},
	} {
		var from []*source.Table
		for table := range strings.FieldsSeq(c.from) {
			from = append(from, d.Table(table))
		}
		path, found := d.Path(from, d.Table(c.goal))
		var steps []string
		for _, link := range path {
			for i := range link.Child {
				steps = append(steps, name(link.Child[i], true)+"="+name(link.Parent[i], true))
			}
		}
		if !found {
			steps = append(steps, "none")
		}
		if got := strings.Join(steps, " "); got != c.want {
			t.Errorf("from %s to %s: got %q, want %q", c.from, c.goal, got, c.want)
		}
	}
}

func TestWhichColumnIdentifiesATablesRows(t *testing.T) {
	d := open(t)
	for table, want := range map[string]string{
		"countries": "countries.iso", "products": "products.ProductID", "leads": "leads.id",
		"lines": "", "returns": "", "recent": "",
	} {
		if got := name(joins.Of(d.Table(table))); got != want {
			t.Errorf("%s: got %q, want %q", table, got, want)
		}
	}
}

func TestANameSuggestsAKey(t *testing.T) {
	d := open(t)
	for column, want := range map[string]string{
		"leads.customer_id":       "customers.id",
		"leads.BillingCustomerID": "customers.id",
		"leads.productid":         "products.ProductID",
		"leads.iso":               "countries.iso",
		"leads.customer_count":    "",
		"leads.lead_id":           "",
		"leads.id":                "",
	} {
		if got := name(d.Guess(d.field(column))); got != want {
			t.Errorf("%s: got %q, want %q", column, got, want)
		}
	}
}

func TestAnIdentifierIsToldFromAnAmount(t *testing.T) {
	d := open(t)
	for column, want := range map[string]bool{
		"orders.buyer": true, "lines.line": true, "leads.customer_id": true,
		"products.paid": false, "leads.customer_count": false,
	} {
		if got := d.IsIdentifier(d.field(column)); got != want {
			t.Errorf("%s: got %t", column, got)
		}
	}
}

func TestRootFollowsLinksToTheirEnd(t *testing.T) {
	d := open(t)
	for column, want := range map[string]string{
		"returns.sale": "orders.id", "customers.referrer": "customers.id", "orders.lost": "orders.lost",
	} {
		if got := name(d.Root(d.field(column)), true); got != want {
			t.Errorf("%s: got %q, want %q", column, got, want)
		}
	}
	if got := name(d.Root(d.field("hens.id")), true); got != "hens.id" && got != "eggs.id" {
		t.Errorf("a circle of links led to %s", got)
	}
}
