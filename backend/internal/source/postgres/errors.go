package postgres

import (
	"errors"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/guard"
	"sqlqueryagent/backend/internal/source/server"
)

// faults maps SQLSTATE codes to faults. Codes are used because a server may word its messages in any language.
var faults = map[string]source.Fault{
	"42P01": source.UnknownTable, "42703": source.UnknownColumn, "42702": source.AmbiguousColumn,
	"42883": source.UnknownFunction, "42601": source.Syntax, "42803": source.Ungrouped,
	"53200": source.TooLarge, "53400": source.TooLarge, "54000": source.TooLarge,
}

var (
	symptoms = []source.Symptom{
		{
			Pattern: regexp.MustCompile(
				`^(?:column reference|column|relation) "?(.*?)"? (?:does not exist|is ambiguous)`),
		},
		{Pattern: regexp.MustCompile(`^division by zero`), Advice: "Divide by NULLIF(x, 0)."},
	}
	writes = regexp.MustCompile(
		`data-modifying|cannot specify INTO|INTO is not allowed|"(?i:insert|update|delete|merge)"$`)
)

// explain turns the server's error into a *source.QueryError, unless it is one that ended the
// connection. running says whether the statement had begun to read rows.
func explain(err error, running bool) error {
	if _, ok := errors.AsType[*pgproto3.ExceededMaxBodyLenErr](err); ok {
		return server.ErrRowTooLarge
	}
	cause, ok := errors.AsType[*pgconn.PgError](err)
	switch {
	case !ok || cause.SeverityUnlocalized == "FATAL":
		return err
	case cause.Code == "25006", !running && writes.MatchString(cause.Message):
		return guard.Would(guard.DoesOther)
	}
	failure := source.Diagnose(cause.Message, symptoms)
	if failure.Fault, failure.QuotesData = faults[cause.Code], running; failure.Fault == "" {
		failure.Fault = source.Failed
	}
	return failure
}

func (e engine) SignInFailure(err error) error {
	switch cause, ok := errors.AsType[*pgconn.PgError](err); {
	case !ok || strings.HasPrefix(cause.Code, "57P01"):
		return nil
	case cause.Code == "28P01":
		return e.address.WrongPassword()
	case cause.Code == "3D000":
		return e.address.NoSuchDatabase()
	default:
		return problem.New(problem.NoConnection,
			"%s refused the connection: %s. Ask its administrator, or try again later.", e.address.Host, cause.Message)
	}
}
