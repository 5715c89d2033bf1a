package schedule

import (
	"cmp"
	"context"
	"fmt"
	"net"
	netmail "net/mail"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/wneessen/go-mail"

	"sqlqueryagent/backend/internal/base/problem"
)

// Mail is the user's mail server, and whom to write to.
type Mail struct {
	Host string `json:"host"`
	Port int    `json:"port"`
	// Encryption is never given up for another, whatever the server offers.
	Encryption string `json:"encryption" tstype:"'starttls' | 'tls' | 'none'"`
	// User is empty for a server that needs no signing in.
	User string `json:"user"`
	From string `json:"from"`
	// To has commas or semicolons between the addresses.
	To string `json:"to"`
}

// Link names the password in the keyring. It changes with the server, so that the password goes to no other.
func (m Mail) Link() string {
	address := net.JoinHostPort(m.Host, strconv.Itoa(m.Port))
	return (&url.URL{Scheme: "smtp", User: url.User(m.User), Host: address, RawQuery: m.Encryption}).String()
}

// Letter is a message in plain text. Attachment is a file's path, or is empty.
type Letter struct{ Subject, Body, Attachment string }

const mailTime = time.Minute

func (m Mail) client(password string) (*mail.Client, error) {
	options := []mail.Option{mail.WithTimeout(mailTime)}
	switch m.Encryption {
	case "tls":
		options = append(options, mail.WithSSL())
	case "none":
		options = append(options, mail.WithTLSPolicy(mail.NoTLS))
	}
	if m.User != "" {
		method := mail.SMTPAuthAutoDiscover
		if m.Encryption == "none" {
			// The library sends a password in the clear only to this computer.
			method = mail.SMTPAuthPlain
		}
		options = append(options, mail.WithSMTPAuth(method), mail.WithUsername(m.User), mail.WithPassword(password))
	}
	return mail.NewClient(m.Host, append(options, mail.WithPort(m.Port))...)
}

func (m Mail) message(letter Letter) (*mail.Msg, error) {
	message := mail.NewMsg()
	recipients, err := netmail.ParseAddressList(strings.Trim(strings.ReplaceAll(m.To, ";", ","), ", "))
	for _, recipient := range recipients {
		err = cmp.Or(err, message.AddTo(recipient.String()))
	}
	if cmp.Or(err, message.From(m.From)) != nil {
		return nil, problem.New(problem.BadInput,
			"An address cannot be read. Write each as name@example.com, with commas between them.")
	}
	message.Subject(brief(letter.Subject))
	message.SetBodyString(mail.TypeTextPlain, letter.Body)
	if letter.Attachment != "" {
		message.AttachFile(letter.Attachment)
	}
	return message, nil
}

// Check signs in to the server, and sends nothing.
func (m Mail) Check(ctx context.Context, password string) error {
	if _, err := m.message(Letter{}); err != nil {
		return err
	}
	client, err := m.client(password)
	if err == nil {
		if err = client.DialWithContext(ctx); err == nil {
			err = client.Close()
		}
	}
	return m.explain(err)
}

// Send sends a letter to everyone.
func (m Mail) Send(ctx context.Context, password string, letter Letter) error {
	message, err := m.message(letter)
	if err != nil {
		return err
	}
	client, err := m.client(password)
	if err == nil {
		err = client.DialAndSendWithContext(ctx, message)
	}
	return m.explain(err)
}

func (m Mail) explain(err error) error {
	if err == nil {
		return nil
	}
	return problem.New(problem.BadInput, "The mail server %s could not be used (%s). Check its address, port, "+
		"encryption and password.", fmt.Sprintf("“%s”", m.Host), brief(err.Error()))
}
