package mysql

import (
	"errors"
	"regexp"

	"github.com/go-sql-driver/mysql"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/guard"
)

// faults maps the error numbers that MySQL and MariaDB share to faults. Number 1142
// is what an account gets for a table that it may not see.
var faults = map[uint16]source.Fault{
	1146: source.UnknownTable, 1109: source.UnknownTable, 1142: source.UnknownTable,
	1054: source.UnknownColumn, 1052: source.AmbiguousColumn,
	1305: source.UnknownFunction, 1370: source.UnknownFunction,
	1630: source.UnknownFunction, 1582: source.UnknownFunction,
	1064: source.Syntax, 1055: source.Ungrouped, 1140: source.Ungrouped,
}

var symptoms = []source.Symptom{
	{Pattern: regexp.MustCompile(`^(?:Table|Unknown column|Column) '(.*?)' `)},
	{Pattern: regexp.MustCompile("for table .*[`'](.+)[`']$")},
}

// explain turns the server's error into a *source.QueryError, unless it is one that ended the connection.
func explain(err error) error {
	const readOnly, killed, shuttingDown = 1792, 1927, 1053
	cause, ok := errors.AsType[*mysql.MySQLError](err)
	switch {
	case !ok:
		return err
	case cause.Number == killed || cause.Number == shuttingDown:
		return errors.New(cause.Message)
	case cause.Number == readOnly:
		return guard.Would(guard.DoesOther)
	}
	failure := source.Diagnose(cause.Message, symptoms)
	if failure.Fault = faults[cause.Number]; failure.Fault == "" {
		failure.Fault, failure.QuotesData = source.Failed, true
	}
	return failure
}

func (e engine) SignInFailure(err error) error {
	switch cause, ok := errors.AsType[*mysql.MySQLError](err); {
	case errors.Is(err, mysql.ErrCleartextPassword):
		return problem.New(problem.NoConnection,
			"%s asks for the password itself, which is sent only to a server that has proved who it is. "+
				"Under Encryption, choose “Always, and check the server’s name” (sslmode=verify-full).", e.address.Host)
	case !ok:
		return nil
	case cause.Number == 1045 || cause.Number == 1698:
		return e.address.WrongPassword()
	case cause.Number == 1044 || cause.Number == 1049:
		return e.address.NoSuchDatabase()
	default:
		return problem.New(problem.NoConnection,
			"%s refused the connection: %s. Ask its administrator, or try again later.", e.address.Host, cause.Message)
	}
}
