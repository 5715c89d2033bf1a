package config

import (
	"net/url"
	"strings"

	"sqlqueryagent/backend/internal/base/problem"
)

// checkAddress accepts a web address, or none. Its error does not quote the address, which may hold a
// password.
func checkAddress(address value) error {
	parsed, err := url.Parse(address.text)
	if address.text == "" ||
		err == nil && parsed.Hostname() != "" && (parsed.Scheme == "http" || parsed.Scheme == "https") {
		return nil
	}
	return problem.New(problem.BadSetting,
		"%s must be a web address that starts with http:// or https://, such as http://localhost:11434/v1.",
		address.source)
}

// checkKey refuses the characters that pasting can bring along, and that a header cannot carry.
func checkKey(key value) error {
	if strings.ContainsFunc(key.text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return problem.New(problem.BadSetting,
			"%s has a line break or another character that no API key has. Copy the key again.", key.source)
	}
	return nil
}

// PublicAddress is the form in which an address is shown, saved and compared: without
// credentials or a query, and without differences that do not change where it leads.
func PublicAddress(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return ""
	}
	host := strings.ToLower(parsed.Host)
	if parsed.Scheme == "https" {
		host = strings.TrimSuffix(host, ":443")
	} else {
		host = strings.TrimSuffix(host, ":80")
	}
	return parsed.Scheme + "://" + host + strings.TrimRight(parsed.EscapedPath(), "/")
}

func holdsSecrets(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (parsed.User != nil || parsed.RawQuery != "")
}
