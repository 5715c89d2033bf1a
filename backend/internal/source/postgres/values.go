package postgres

import (
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"

	"sqlqueryagent/backend/internal/source"
)

const moneyOID = 790

// dollars matches money as the server writes it by default. Money in another country's format stays text.
var dollars = regexp.MustCompile(`^-?\$[\d,]+\.\d\d$`)

// valueOf converts a cell from the server's text format. Dates, arrays and JSON keep
// that text, because it is exact and can be quoted in a later query.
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
	case pgtype.BPCharOID:
		// A char(n) value is padded to its length with spaces that mean nothing.
		return source.TextValue(strings.TrimRight(text, " "))
	default:
		if oid == moneyOID && dollars.MatchString(text) {
			return source.ExactValue(strings.NewReplacer("$", "", ",", "").Replace(text))
		}
		return source.TextValue(text)
	}
}
