package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

// ErrRowTooLarge is the error for a row past MaxRowSize.
var ErrRowTooLarge = &source.QueryError{
	Fault:   source.TooLarge,
	Message: fmt.Sprintf("One row of the result is larger than the %d MB allowed.", MaxRowSize>>20),
}

// WrongPassword is the error for an account that the server does not accept.
func (a Address) WrongPassword() error {
	return problem.New(problem.WrongPassword,
		"%s did not accept the user “%s” with that password. Check both, and try again.", a.Host, a.User)
}

// NoSuchDatabase is the error for a database that is absent, or closed to the account.
func (a Address) NoSuchDatabase() error {
	return problem.New(problem.NoConnection,
		"%s has no database “%s” that this account may use. Check its name, with its capitals.", a.Host, a.Database)
}

// MustHave fails unless each wanted name is among those that a query lists. thing says what they are names of.
func (a Address) MustHave(run func(string) ([][]source.Value, error), thing, listing string, wanted ...string) error {
	rows, err := run(listing)
	if err != nil {
		return err
	}
	var names []string
	for _, row := range rows {
		names = append(names, row[0].Text)
	}
	for _, name := range wanted {
		if slices.Contains(names, name) {
			continue
		}
		choices := words.Clip(words.List(names, "or"), 400)
		if name == "" {
			return problem.New(problem.NoConnection, "Name a %s that %s has: %s.", thing, a.Host, choices)
		}
		return problem.New(problem.NoConnection,
			"%s has no %s “%s” that this account may use. Name one of these: %s.", a.Host, thing, name, choices)
	}
	return nil
}

func (s *Source) notSignedIn(err error) error {
	if refusal := s.engine.SignInFailure(err); refusal != nil {
		return refusal
	}
	return s.unreachable(err)
}

func (s *Source) explain(err error) error {
	if failure, ok := errors.AsType[*source.QueryError](err); ok {
		return failure
	}
	if known, ok := errors.AsType[*problem.Problem](err); ok {
		return known
	}
	dial, isNetwork := errors.AsType[*net.OpError](err)
	if isNetwork && dial.Op == "dial" || isAboutTLS(err) || s.engine.SignInFailure(err) != nil {
		return s.notSignedIn(err)
	}
	return problem.New(problem.NoConnection, "The connection to %s was lost (%s). Ask again, which reconnects.",
		s.address.Host, s.cause(err))
}

func isAboutTLS(err error) bool {
	text := strings.ToLower(err.Error())
	return strings.Contains(text, "tls") || strings.Contains(text, "x509") || strings.Contains(text, "https client")
}

func (s *Source) unreachable(err error) error {
	place := s.address.HostPort()
	if s.address.IsSocket() {
		place = s.address.Host
	}
	_, isUnknown := errors.AsType[*net.DNSError](err)
	dial, isNetwork := errors.AsType[*net.OpError](err)
	var message string
	switch {
	case isUnknown:
		message = fmt.Sprintf("No server called %s was found. "+
			"Check its name, and whether you need your organisation’s network or VPN.", s.address.Host)
	case errors.Is(err, context.DeadlineExceeded) || errors.Is(err, os.ErrDeadlineExceeded):
		message = fmt.Sprintf("%s did not answer in time. "+
			"Check the port, and whether you need your organisation’s network or VPN.", place)
	case isNetwork && dial.Op == "dial":
		message = fmt.Sprintf("Nothing answers at %s. Check the server’s name and port, and that it is running.", place)
	case strings.Contains(err.Error(), "x509"):
		message = fmt.Sprintf("%s could not prove who it is (%s). "+
			"Ask its administrator for its certificate file, and name that.", s.address.Host, s.cause(err))
	case isAboutTLS(err):
		message = fmt.Sprintf("No encrypted connection to %s could be made (%s). "+
			"Check the port, and whether the server offers encryption.", place, s.cause(err))
	default:
		message = fmt.Sprintf("%s could not be used (%s). Check the port and the kind of server.", place, s.cause(err))
	}
	return problem.New(problem.NoConnection, "%s", message)
}

// cause returns a driver's error message, shortened to one line and without the password.
func (s *Source) cause(err error) string {
	const maxLength = 300
	text := err.Error()
	if s.password != "" {
		text = strings.ReplaceAll(text, s.password, "…")
	}
	if at := strings.LastIndex(text, "x509: "); at >= 0 {
		text = text[at+len("x509: "):]
	}
	runes := []rune(strings.Join(strings.Fields(text), " "))
	return string(runes[:min(len(runes), maxLength)])
}
