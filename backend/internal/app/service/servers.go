package service

import (
	"context"
	"fmt"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source/mysql"
	"sqlqueryagent/backend/internal/source/postgres"
	"sqlqueryagent/backend/internal/source/server"
	"sqlqueryagent/backend/internal/source/trino"
)

func connect(ctx context.Context, address server.Address, password string) (*server.Source, error) {
	open := map[server.Kind]func(context.Context, server.Address, string) (*server.Source, error){
		server.Postgres: postgres.Open, server.MySQL: mysql.Open, server.Trino: trino.Open,
	}[address.Kind]
	return open(ctx, address, password)
}

func caution(account server.Account) string {
	if account.Power == "" {
		return account.Caveat
	}
	return strings.TrimSpace("This account " + account.Power +
		". The app runs only queries that read, but the surest guard is an account that can do nothing else. " +
		"Ask your administrator for one. " + account.Caveat)
}

// Connection is what the form for a server holds.
type Connection struct {
	server.Address `tstype:",extends"`
	// Password is empty to use the one that is saved for this address, if any.
	Password string `json:"password"`
}

// ReadConnection fills the form for a server from a URL.
func ReadConnection(link string) (Connection, error) {
	address, password, err := server.Parse(link)
	return Connection{address, password}, err
}

// ConnectionTest is what trying a connection showed.
type ConnectionTest struct {
	Message string `json:"message"`
	// Caution says that the account could write or that times may be off, or is empty.
	Caution string `json:"caution"`
	// Location is the server's URL without its password, to be passed to Open.
	Location string `json:"location"`
	// Notice says that the password could not be saved, or is empty.
	Notice string `json:"notice"`
}

// TestConnection signs in, and lists the tables. With save, a password that works goes into the keyring.
func (s *Service) TestConnection(
	ctx context.Context, connection Connection, save bool,
) (test ConnectionTest, err error) {
	address, err := connection.Checked()
	if err != nil {
		return test, err
	}
	password := connection.Password
	test.Location = address.String()
	if password == "" {
		password = s.config.Password(ctx, test.Location)
	}
	src, err := connect(ctx, address, password)
	if err != nil {
		return test, err
	}
	defer src.Close()
	catalog, err := src.Catalog(ctx)
	if err != nil {
		return test, err
	}
	encryption := "not encrypted"
	if src.Account.Encrypted {
		encryption = "encrypted"
	}
	test.Message = fmt.Sprintf("Connected to %s, which shows this account %s. The connection is %s.",
		src.Account.Product, words.Count(len(catalog.Tables), "table"), encryption)
	test.Caution = caution(src.Account)
	if save && connection.Password != "" && !s.config.SavePassword(ctx, test.Location, password) {
		test.Notice = "The system keyring is locked or not available, " +
			"so the password is held only until the app closes."
	}
	return test, nil
}
