// Package server holds what the database servers share: their addresses, and a
// source.Source over a few connections. Each engine's package supplies the rest.
package server

import (
	"cmp"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sqlqueryagent/backend/internal/base/problem"
)

// Kind is a kind of server, and the scheme of its URLs.
type Kind string

// The kinds of server that can be opened.
const (
	Postgres Kind = "postgresql"
	MySQL    Kind = "mysql"
	Trino    Kind = "trino"
)

var (
	schemes = map[string]Kind{
		"postgresql": Postgres, "postgres": Postgres, "mysql": MySQL, "mariadb": MySQL, "trino": Trino,
	}
	defaultPorts = map[Kind]int{Postgres: 5432, MySQL: 3306, Trino: 8080}
	// urlParts splits a URL into its scheme and the rest. It also accepts SQLAlchemy's engine+driver://rest.
	urlParts = regexp.MustCompile(`(?is)^\s*(?:jdbc:)?([a-z]+)(?:\+\w+)?://(.*?)\s*$`)
)

// Address is where a database is, and who signs in. It holds no password.
type Address struct {
	Kind Kind `json:"kind"`
	// Host may be the path of a socket.
	Host string `json:"host"`
	// Port is zero for the engine's default port.
	Port int `json:"port"`
	// Database names the database or, for Trino, the catalogue.
	Database   string     `json:"database"`
	Schema     string     `json:"schema"`
	User       string     `json:"user"`
	Encryption Encryption `json:"encryption"`
	// Authority is a file of certificates to trust. Certificate and Key are files that prove who the user is.
	Authority   string `json:"authority"`
	Certificate string `json:"certificate"`
	Key         string `json:"key"`
	TimeZone    string `json:"time_zone"`
}

// IsURL reports whether a location names a server of a known kind, rather than a file.
func IsURL(location string) bool {
	parts := urlParts.FindStringSubmatch(location)
	return parts != nil && schemes[strings.ToLower(parts[1])] != ""
}

// errURL does not quote the URL, which may hold a password.
var errURL = problem.New(problem.BadSetting,
	"That is not a database address. Write one such as postgresql://user@host:5432/database, "+
		"mysql://user@host/database or trino://user@host/catalogue/schema.")

var searchPath = regexp.MustCompile(`search_path=(\S+)`)

// Parse reads a URL as libpq, SQLAlchemy or JDBC spells it. Parameters that it does not know are ignored.
func Parse(location string) (address Address, password string, err error) {
	if !IsURL(location) {
		return address, "", errURL
	}
	parts := urlParts.FindStringSubmatch(location)
	account, place := splitAccount(parts[2])
	parsed, err := url.Parse("//" + place)
	if err != nil {
		return address, "", errURL
	}
	given := map[string]string{}
	for name, values := range parsed.Query() {
		given[strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(name))] = values[0]
	}
	user, password, _ := strings.Cut(account, ":")
	database, schema, _ := strings.Cut(strings.Trim(parsed.Path, "/"), "/")
	address = Address{
		Kind: schemes[strings.ToLower(parts[1])], Host: cmp.Or(given["host"], given["unixsocket"], parsed.Hostname()),
		Database: cmp.Or(database, given["dbname"], given["catalog"]), User: cmp.Or(unescaped(user), given["user"]),
		Schema: cmp.Or(schema, given["schema"], given["currentschema"], given["searchpath"],
			append(searchPath.FindStringSubmatch(given["options"]), "", "")[1]),
		Authority: cmp.Or(given["sslrootcert"], given["sslca"]), Certificate: given["sslcert"], Key: given["sslkey"],
		TimeZone: given["timezone"],
	}
	if address.Port, err = strconv.Atoi(cmp.Or(parsed.Port(), given["port"], "0")); err != nil {
		return Address{}, "", errURL
	}
	mode := cmp.Or(given["sslmode"], given["ssl"], given["tls"], given["usessl"], given["httpscheme"])
	if address.Encryption, err = encryptionNamed(mode, address.Authority != ""); err != nil {
		return Address{}, "", err
	}
	address, err = address.Checked()
	return address, cmp.Or(unescaped(password), given["password"]), err
}

var accountParameter = regexp.MustCompile(`(?i)[?&](?:user|password)=`)

// splitAccount splits user:password from the rest of a URL. It allows for a password whose @, / or # was not escaped.
func splitAccount(rest string) (account, place string) {
	head := rest
	if found := accountParameter.FindStringIndex(rest); found != nil {
		head = rest[:found[0]]
	}
	at := strings.LastIndex(head, "@")
	return rest[:max(at, 0)], rest[at+1:]
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

var hostName = regexp.MustCompile(`^[\pL\pM\pN._-]+$`)

// Checked returns the address with its defaults filled in, or an error that says what is wrong with it.
func (a Address) Checked() (Address, error) {
	for _, text := range []*string{&a.Host, &a.Database, &a.Schema, &a.User, &a.Authority} {
		*text = strings.TrimSpace(*text)
	}
	host, port, err := net.SplitHostPort(a.Host)
	if err == nil && a.Port == 0 && strings.Trim(port, "0123456789") == "" {
		a.Host = host
		a.Port, _ = strconv.Atoi(port)
	}
	a.Host, a.Encryption = cmp.Or(strings.Trim(a.Host, "[]"), "localhost"), cmp.Or(a.Encryption, IfOffered)
	if a.Port == 0 && a.Kind == Trino && a.Encryption != IfOffered && a.Encryption != Never {
		a.Port = 443
	}
	switch a.Port = cmp.Or(a.Port, defaultPorts[a.Kind]); {
	case defaultPorts[a.Kind] == 0, !slices.Contains(encryptions, a.Encryption):
		return Address{}, errURL
	case a.Port < 0 || a.Port > 65535:
		return Address{}, problem.New(problem.BadSetting, "The port must be a number from 1 to 65535.")
	case !a.IsSocket() && !hostName.MatchString(a.Host) && net.ParseIP(a.Host) == nil:
		return Address{}, problem.New(problem.BadSetting,
			"The server must be one name or address, such as db.example.com.")
	}
	return a, nil
}

// IsSocket reports whether Host is a path on this computer.
func (a Address) IsSocket() bool { return strings.HasPrefix(a.Host, "/") }

// HostPort is the address to dial.
func (a Address) HostPort() string { return net.JoinHostPort(a.Host, strconv.Itoa(a.Port)) }

// String returns a URL that Parse reads as the same address. It is the key under
// which conversations and passwords are stored.
func (a Address) String() string {
	link := url.URL{Scheme: string(a.Kind), Host: strings.ToLower(a.HostPort()), Path: "/" + a.Database}
	given := map[string]string{
		"schema": a.Schema, "sslrootcert": a.Authority, "sslcert": a.Certificate, "sslkey": a.Key,
		"timezone": a.TimeZone,
	}
	if a.IsSocket() {
		link.Host, given["host"], given["port"] = "", a.Host, strconv.Itoa(a.Port)
	}
	if a.Encryption != IfOffered || a.Authority != "" {
		given["sslmode"] = string(a.Encryption)
	}
	if a.User != "" {
		link.User = url.User(a.User)
	}
	query := url.Values{}
	for name, value := range given {
		if value != "" {
			query.Set(name, value)
		}
	}
	link.RawQuery, link.RawPath = query.Encode(), "/"+strings.ReplaceAll(url.PathEscape(a.Database), "@", "%40")
	return link.String()
}

// Title returns the name of the database as it is shown to the user.
func (a Address) Title() string {
	if name := strings.Trim(a.Database+"."+a.Schema, "."); name != "" {
		return name + " on " + a.Host
	}
	return a.Host
}
