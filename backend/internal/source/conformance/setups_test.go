//go:build unix

package conformance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/testing/servers"
)

// pooler checks that "encrypted" is said of our own connection, whatever the pooler does behind it.
func (c connections) pooler(t *testing.T) {
	for encrypts, want := range map[bool]string{true: "is encrypted", false: "is not encrypted"} {
		link := servers.PgBouncer(t, c.Server, encrypts).URL("postgresql", "reader")
		wantOutcomes(t, map[string]string{link: want})
	}
}

func (c connections) namedSchema(t *testing.T) {
	wantOutcomes(t, map[string]string{
		c.admin + "?schema=other":            "Connected",
		c.admin + "?search_path=$user,other": "Connected",
		c.admin + "?schema=Other":            "has no schema “Other” that this account may use",
		c.admin + "?schema=other,gone":       "has no schema “gone”",
		c.reader + "?schema=other": "has no schema “other” that this account may use. " +
			"Name one of these: public",
	})
}

func (c connections) cleartext(t *testing.T) {
	gate := c.CleartextGate()
	link := strings.Replace(c.reader, fmt.Sprint(c.Port), fmt.Sprint(gate.Port), 1) + "?sslmode="
	const refusal = "sent only to a server that has proved who it is"
	wantOutcomes(t, map[string]string{
		link + "disable": refusal, link + "prefer": refusal, link + "require": refusal,
		link + "prefer&sslrootcert=" + c.Authority: refusal, link + "verify-full": "could not prove who it is",
	})
	if sent := gate.TakePasswords(); len(sent) > 0 {
		t.Errorf("an unverified server was sent %q", sent)
	}
	// The server sees no encryption behind the gate, but our own connection has it.
	wantOutcomes(t, map[string]string{
		link + "verify-full&sslrootcert=" + c.Authority: "is encrypted",
		link + "verify-ca&sslrootcert=" + c.Authority:   "is encrypted",
	})
	if sent := gate.TakePasswords(); !slices.Contains(sent, servers.Password) {
		t.Errorf("a verified server was sent %q", sent)
	}
}

// zones checks named time zones on a MySQL server, first without its time zone tables and then with one zone in them.
func (c connections) zones(t *testing.T) {
	in := func(zone string) *suite {
		s := &suite{subject: subject{location: c.reader + "?timezone=" + zone}}
		s.db = s.open(t, config.Overrides{})
		return s
	}
	for zone, want := range map[string]string{"UTC": "00:00:00", "Asia/Kolkata": "05:30:00"} {
		s := in(zone)
		if got := s.rows(t, "SELECT FROM_UNIXTIME(86400)")[0][0].Text; got != "1970-01-02 "+want || s.db.Caution != "" {
			t.Errorf("in %s: %s %s", zone, got, s.db.Caution)
		}
	}
	const converted = "SELECT CONVERT_TZ('2024-01-05 10:00', '+00:00', 'Europe/Paris')"
	s := in("Europe/Paris")
	if !strings.Contains(s.db.Caution, "does not know the time zone Europe/Paris, so all times use today’s offset") {
		t.Errorf("the caution is %q", s.db.Caution)
	}
	if got := s.try(t, converted); !strings.Contains(got.Error, "does not know the time zone 'Europe/Paris'") {
		t.Errorf("without the tables: %v %s", got.Rows, got.Error)
	}
	wantOutcomes(t, map[string]string{c.reader + "?timezone=Europe/Pariss": "time zone: 'Europe/Pariss'"})

	must(t, c.Exec(`INSERT INTO mysql.time_zone VALUES (1, 'N');
		INSERT INTO mysql.time_zone_name VALUES ('Europe/Paris', 1);
		INSERT INTO mysql.time_zone_transition_type VALUES (1, 0, 3600, 0, 'CET'), (1, 1, 7200, 1, 'CEST');
		INSERT INTO mysql.time_zone_transition VALUES (1, 1698541200, 0), (1, 1711846800, 1), (1, 1729990800, 0)`))
	s = in("Europe/Paris")
	got := fmt.Sprint(s.rows(t, converted+", FROM_UNIXTIME(1704067200), FROM_UNIXTIME(1719792000)"))
	if !strings.Contains(got, "11:00:00") || !strings.Contains(got, "2024-01-01 01:00:00 2024-07-01 02:00:00") ||
		s.db.Caution != "" {
		t.Errorf("with the tables: %s %s", got, s.db.Caution)
	}
}

func TestATestOfASilentServerCanBeCancelled(t *testing.T) {
	isolate(t)
	for _, scheme := range []string{"postgresql", "mysql", "trino"} {
		port, called := servers.Silent(t)
		connection, err := service.ReadConnection(fmt.Sprintf("%s://reader@127.0.0.1:%d/shop", scheme, port))
		must(t, err)
		ctx, cancel := context.WithCancel(t.Context())
		go func() { <-called; cancel() }()
		_, err = newService(t, config.Overrides{}).TestConnection(ctx, connection, false)
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", scheme, err)
		}
	}
}
