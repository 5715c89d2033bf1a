package server

import (
	"strings"
	"testing"
)

var links = map[string][2]string{
	"postgresql+psycopg2://ann:p%40ss@DB.example.com/shop": {
		"postgresql://ann@db.example.com:5432/shop", "p@ss",
	},
	"\tpostgres://ann:12/a#b?c@d@[::1]:6543/shop?sslmode=require\n": {
		"postgresql://ann@[::1]:6543/shop?sslmode=require", "12/a#b?c@d",
	},
	"jdbc:postgresql://h/shop?user=a@b&password=c@d&ssl=true": {
		"postgresql://a%40b@h:5432/shop?sslmode=verify-full", "c@d",
	},
	"postgresql:///shop?host=/run/pg&options=-csearch_path%3Dsales": {
		"postgresql:///shop?host=%2Frun%2Fpg&port=5432&schema=sales", "",
	},
	"mariadb://root:100%@h?ssl-mode=DISABLED&charset=utf8": {"mysql://root@h:3306/?sslmode=disable", "100%"},
	"trino:///tpch?host=:8081":                             {"trino://localhost:8081/tpch", ""},
	"trino://ann@h/tpch/tiny?http_scheme=https": {
		"trino://ann@h:443/tpch?schema=tiny&sslmode=verify-full", "",
	},
}

func TestParse(t *testing.T) {
	for link, want := range links {
		if address, password, err := Parse(link); err != nil || address.String() != want[0] || password != want[1] {
			t.Errorf("%s: %s, %s, %v", link, address, password, err)
		}
	}
	for _, link := range []string{
		"oracle://a:secret@h", "mysql://a:secret@h:port", "mysql://a:secret", "mysql://a:secret@h:99999",
		"mysql://a:secret@?host=a%00", "mysql://a:secret@h?sslmode=secret",
	} {
		if _, _, err := Parse(link); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", link, err)
		}
	}
}

// FuzzParse checks that an address's String, which is what gets stored, parses
// back to the same address and holds no password.
func FuzzParse(f *testing.F) {
	for link := range links {
		f.Add(link)
	}
	f.Fuzz(func(t *testing.T, link string) {
		address, _, err := Parse(link)
		if err != nil {
			return
		}
		again, password, err := Parse(address.String())
		if err != nil || password != "" || again.String() != address.String() {
			t.Fatalf("%s became %s: %v", address, again, err)
		}
	})
}
