package postgres

import (
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"

	"sqlqueryagent/backend/internal/source"
)

const moneyOID = 790

// dollars is how the server writes money unless it is set to another country's way, which stays text.
var dollars = regexp.MustCompile(`^-?\$[\d,]+\.\d\d$`)

// valueOf keeps the server's own text for dates, arrays and JSON, which is exact and which a query can quote back.
func valueOf(oid uint32, raw []byte) source.Value {
	switch {
	case raw == nil:
		return source.Value{}
	case oid == pgtype.ByteaOID:
		return source.BlobValue((len(raw) - len(`\x`)) / 2)
	}
	switch text := string(raw); oid {
	case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.OIDOID, pgtype.NumericOID:
		return source.ExactValue(text)
	case pgtype.Float4OID, pgtype.Float8OID:
		return source.ApproximateValue(text)
	case pgtype.BoolOID:
		return source.BooleanValue(text == "t")
	case pgtype.BPCharOID: // padded to its length with spaces that do not count
		return source.TextValue(strings.TrimRight(text, " "))
	default:
		if oid == moneyOID && dollars.MatchString(text) {
			return source.ExactValue(strings.NewReplacer("$", "", ",", "").Replace(text))
		}
		return source.TextValue(text)
	}
}
