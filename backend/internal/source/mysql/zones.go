package mysql

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // Windows has no zone files.

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/guard"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

// A server knows time zones by name only if its administrator has loaded the tables for them, and many have not.

// isUnknownZone returns a condition that holds if the server does not know the zone that a SQL expression names.
func isUnknownZone(zone string) string {
	return fmt.Sprintf("CONVERT_TZ('2000-01-01', '+00:00', %s) IS NULL", zone)
}

// text spells a string so that it reads the same in every sql_mode.
func text(value string) string { return fmt.Sprintf("CONVERT(x'%x' USING utf8mb4)", value) }

// zoneOrOffset returns an expression for a zone's name if the server knows it, and else for its offset today.
func zoneOrOffset(name string) string {
	zone, err := time.LoadLocation(name)
	if err != nil {
		return text(name)
	}
	return fmt.Sprintf("IF(%s, %s, %s)", isUnknownZone(text(name)), text(offset(zone, time.Now())), text(name))
}

func offset(zone *time.Location, moment time.Time) string { return moment.In(zone).Format("-07:00") }

// zoneCaveat says what is lost if the session uses an offset in place of the zone that was asked for. Nothing is
// lost for a zone whose clocks have not changed since 1970, which is as far back as a TIMESTAMP goes.
func zoneCaveat(wanted, used string) string {
	zone, err := time.LoadLocation(wanted)
	if wanted == "" || err != nil || strings.EqualFold(wanted, used) {
		return ""
	}
	for moment, end := time.Unix(0, 0), time.Now().AddDate(1, 0, 0); moment.Before(end); {
		if offset(zone, moment) != used {
			return fmt.Sprintf("This server does not know the time zone %s, so all times use today’s offset, %s. "+
				"A time from the other side of a change of the clocks is shifted, and may fall on the wrong day. "+
				"Ask your administrator to load the time zone tables.", wanted, used)
		}
		moment = moment.AddDate(0, 1, 0)
	}
	return ""
}

// checkZones fails a statement that gives CONVERT_TZ a zone that the server does not know. The server itself
// would make every such time NULL, with no warning.
func checkZones(ctx context.Context, conn *sql.Conn, statement guard.Statement) error {
	for _, zone := range zonesNamed(statement.Tokens) {
		var unknown bool
		if err := conn.QueryRowContext(ctx, "SELECT "+isUnknownZone(zone)).Scan(&unknown); err != nil {
			return explain(err)
		}
		if unknown {
			return &source.QueryError{Fault: source.Failed, Message: "This server does not know the time zone " + zone +
				". Give CONVERT_TZ an offset such as '+02:00', and say that it ignores changes of the clocks."}
		}
	}
	return nil
}

// zonesNamed returns the literals that stand as the second or third argument of a call of CONVERT_TZ.
func zonesNamed(tokens []sqltoken.Token) (zones []string) {
	// inCall holds, for each open parenthesis, whether it belongs to CONVERT_TZ.
	inCall := []bool{false}
	for i := 1; i < len(tokens)-1; i++ {
		switch t, depth := tokens[i], len(inCall)-1; {
		case t.Is("("):
			inCall = append(inCall, tokens[i-1].Is("CONVERT_TZ"))
		case t.Is(")") && depth > 0:
			inCall = inCall[:depth]
		case inCall[depth] && strings.HasPrefix(t.Text, "'") && tokens[i-1].Is(",") && tokens[i+1].Is(",", ")"):
			zones = append(zones, t.Text)
		}
	}
	return zones
}
